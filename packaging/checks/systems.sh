# shellcheck shell=bash disable=SC2154 # the variables are those of scripts/checks.d/packaging.sh
# Checks that each system gets its own camera package. The libraries are empty packages in a folder.

# A checkout of its own, for the sake of its dist.
mkdir -p checkout/dist archive/t234
cp -r "$top"/{scripts,packaging} checkout
cp cognet.deb "checkout/dist/cognet_1_$arch.deb"

# make_package FOLDER FILE NAME VERSION [FIELD...]
make_package() {
	mkdir -p "$1/DEBIAN"
	printf '%s\n' "Package: $3" "Version: $4" "Architecture: $arch" 'Maintainer: none' 'Description: none' "${@:5}" >"$1/DEBIAN/control"
	dpkg-deb -Znone --root-owner-group -b "$1" "$2" >/dev/null
}

# offer NAME VERSION adds a package to the archive.
offer() {
	local file=archive/t234/$1.deb
	make_package empty "$file" "$1" "$2"
	printf '%s\nFilename: %s\nSize: %s\nSHA256: %s\n\n' "$(<empty/DEBIAN/control)" "$1.deb" "$(stat -c %s "$file")" \
		"$(sha256sum <"$file" | cut -c-64)" >>archive/t234/Packages
}
for name in libopencv-videoio4{06,10} gstreamer1.0-{plugins-base,plugins-good,libcamera} nvidia-l4t-gstreamer; do offer "$name" 2; done
offer libopencv 4.8.0-1-g6371ee1

# The one for Debian 12 is as they were before packages named their system.
make_package package "checkout/dist/cognet-opencv_1_$arch.deb" cognet-opencv 1 'Depends: libopencv-videoio406'
make_package package "checkout/dist/cognet-opencv-debian13_1_$arch.deb" cognet-opencv 1 'Depends: libopencv-videoio410' 'Built-For-System: debian13'
make_package package "checkout/dist/cognet-opencv-jetpack6_1_$arch.deb" cognet-opencv 1 'Depends: libopencv (>= 4.8)' 'Built-For-System: jetpack6'
echo 'cameras: {front: {source: "csi:pi"}}' >eye.yaml
echo 'name: blind' >blind.yaml

# make_system BOARD ID VERSION writes the folder "system", with os-release behind a link as in a real one.
make_system() {
	rm -rf system && cp -a base system && mkdir -p system/{usr/lib,etc/apt}
	printf 'NAME="Linux"\nVERSION_ID="%s"\nID=%s\nID_LIKE=debian\n' "$3" "$2" >system/usr/lib/os-release
	ln -s ../usr/lib/os-release system/etc/os-release
	echo "deb [trusted=yes] copy:$work/archive/<SOC> ./" >system/etc/apt/sources.list
	printf '\nPackage: gstreamer1.0-plugins-base\nStatus: install ok installed\nVersion: 1\nArchitecture: %s\nMaintainer: none\nDescription: none\n' \
		"$arch" >>system/var/lib/dpkg/status
	case $1 in
	pi) mkdir system/boot && touch system/boot/config.txt ;;
	jetson) touch system/etc/nv_tegra_release ;;
	esac
}
choose=(checkout/scripts/provision system eye.yaml --name r1 --in-place)
waiting() { find system/var/cache/cognet-first-boot -type f -printf '%f\n' | sed 's/[_].*//' | LC_ALL=C sort | xargs; }

make_system pi debian 12
exits 0 'with cognet-opencv_1' "${choose[@]}"
exits 0 '^cognet.deb gstreamer1.0-libcamera gstreamer1.0-plugins-good libopencv-videoio406$' waiting
make_system pi debian 13
exits 1 'needs the OpenCV of debian12, and the robot has debian13.*release .*-opencv-debian13' \
	"${choose[@]}" --package "checkout/dist/cognet-opencv_1_$arch.deb"
test ! -e system/etc/cognet
exits 0 'with cognet-opencv-debian13_1' "${choose[@]}"
exits 0 '^cognet.deb gstreamer1.0-libcamera gstreamer1.0-plugins-good libopencv-videoio410$' waiting
# A system that is built on Debian has a name and a number of its own, and Debian's libraries.
make_system other linuxmint 6
printf 'VERSION_CODENAME=faye\nDEBIAN_CODENAME=bookworm\n' >>system/usr/lib/os-release
exits 0 'with cognet-opencv_1' "${choose[@]}"
make_system pi debian ''
echo VERSION_CODENAME=trixie >>system/usr/lib/os-release
exits 0 'with cognet-opencv-debian13_1' "${choose[@]}"
make_system jetson ubuntu 22.04
exits 0 'with cognet-opencv-jetpack6_1' "${choose[@]}"
exits 0 '^cognet.deb gstreamer1.0-plugins-good libopencv nvidia-l4t-gstreamer$' waiting
# Its package takes micromamba to build, so a Jetson does without it.
mv "checkout/dist/cognet-opencv-jetpack6_1_$arch.deb" .
make_system jetson ubuntu 22.04
exits 0 'without its cameras.*release .*-opencv-jetpack6.*with cognet_1' "${choose[@]}"
make_system jetson ubuntu 20.04
exits 0 'no OpenCV package for jetpack5.*with cognet_1' "${choose[@]}"
make_system pi debian 14
cp -a system untouched
exits 1 'system is debian14.*--package' "${choose[@]}"
diff -r system untouched
exits 0 'with cognet.deb' "${choose[@]}" --package cognet.deb

# The static package suits any release: for a robot without cameras, and on any Jetson.
for release in 'debian 11' 'ubuntu 24.04' ''; do
	make_system pi "${release% *}" "${release#* }"
	[ -n "$release" ] || rm system/{etc,usr/lib}/os-release
	exits 0 'with cognet_1' checkout/scripts/provision system blind.yaml --name r1 --in-place
done
make_system jetson ubuntu 24.04
exits 0 'no OpenCV package for ubuntu24.04.*with cognet_1' "${choose[@]}"

# deploy asks the robot, which here is an ssh that answers the first question, and then lists what it is sent.
mkdir robot
cat >robot/ssh <<SSH
#!/bin/sh
case "\$*" in
*os-release*) printf '%s\n' $arch,cognet-opencv, ID=debian "VERSION_ID=\"\$RELEASE\"" ;;
*mktemp*) tar -xO ./cognet.deb >"$work/sent.deb" ;;
esac
SSH
chmod +x robot/ssh
exits 1 'did not take the files' env PATH="$work/robot:$PATH" RELEASE=13 checkout/scripts/deploy robot.invalid
cmp sent.deb "checkout/dist/cognet-opencv-debian13_1_$arch.deb"
exits 1 "no OpenCV package for robot.invalid's debian14" env PATH="$work/robot:$PATH" RELEASE=14 checkout/scripts/deploy robot.invalid

# on_jetson UBUNTU OPENCV runs build-opencv where proot shows it a Jetson's /etc. Its libraries are missing.
on_jetson() {
	mkdir -p opencv && ln -sf libopencv_core.so.408 opencv/libopencv_core.so
	printf 'libdir=%s\nName: OpenCV\nDescription: none\nVersion: %s\n' "$work/opencv" "$2" >opencv/opencv4.pc
	printf 'ID=ubuntu\nVERSION_ID=%s\n' "$1" >os-release
	PKG_CONFIG_PATH=$work/opencv proot -b os-release:/etc/os-release -b os-release:/etc/nv_tegra_release build-opencv built
}
exits 1 '^[^=]*has OpenCV 4.1.1, and cameras need OpenCV 4.6.*JetPack 4 has none.*PKG_CONFIG_PATH' on_jetson 18.04 4.1.1
exits 1 '^[^=]*has OpenCV 4.5.4.*JetPack 5 has none' on_jetson 20.04 4.5.4
exits 1 '^[^=]*has OpenCV 4.5.4.*apt install libopencv' on_jetson 22.04 4.5.4
exits 1 '^[^=]*headers of OpenCV 4.8.0 without its libraries.*apt install libopencv' on_jetson 22.04 4.8.0
exits 1 '^[^=]*has OpenCV 5.0.0' on_jetson 24.04 5.0.0
exits 2 'unknown system debian11' build-opencv --system debian11
