# shellcheck shell=bash
# The operating systems that have a camera package, and their OpenCV. Sourced by packaging/lib.sh.

CAMERA_SYSTEMS=(debian12 debian13 jetpack6)

# Naming the five modules in use keeps the others out of a package's dependencies.
OPENCV_MODULES=(calib3d videoio imgcodecs imgproc core)

# The number that ends the name of each library, and Debian's name for the release.
declare -A OPENCV_ABI=([debian12]=406 [debian13]=410 [jetpack6]=408)
declare -A DEBIAN_SUITE=([debian12]=bookworm [debian13]=trixie)

# FFmpeg reads videos and streams. Each library is given as NAME.so.ABI, and its package is NAMEABI.
FFMPEG_MODULES=(libavformat libavcodec libswscale libavutil)
declare -A FFMPEG_LIBRARIES=(
	[debian12]='libavformat.so.59 libavcodec.so.59 libswscale.so.6 libavutil.so.57'
	[debian13]='libavformat.so.61 libavcodec.so.61 libswscale.so.8 libavutil.so.59'
	[jetpack6]='libavformat.so.58 libavcodec.so.58 libswscale.so.5 libavutil.so.56'
)

# The package of libapriltag.so.3. The program loads that only if its config has tags, so building needs none of it.
declare -A APRILTAG_PACKAGE=([debian12]=libapriltag3 [debian13]=libapriltag3t64 [jetpack6]=libapriltag3)

# system_name reads an os-release file, and prints a name such as debian13 or ubuntu22.04. With an
# argument, the system is a Jetson's, and the name is such as jetpack6. The file is never run.
system_name() {
	local key value system id='' version='' suites=''
	while IFS='=' read -r key value || [ -n "$key" ]; do
		case $key in
		ID) id=${value//[^a-z0-9._-]/} ;;
		VERSION_ID) version=${value//[^a-z0-9._-]/} ;;
		VERSION_CODENAME | DEBIAN_CODENAME) suites+=" ${value//[^a-z]/} " ;;
		esac
	done
	# A system that is built on Debian has its libraries, whatever it calls itself.
	for system in "${!DEBIAN_SUITE[@]}"; do
		if [[ $suites = *" ${DEBIAN_SUITE[$system]} "* ]]; then echo "$system" && return; fi
	done
	case ${1:+jetson-}$id$version in
	jetson-ubuntu18.04) echo jetpack4 ;;
	jetson-ubuntu20.04) echo jetpack5 ;;
	jetson-ubuntu22.04) echo jetpack6 ;;
	*) echo "${id/#raspbian/debian}$version" ;; # the 32-bit Raspberry Pi OS
	esac
}

host_system() { { cat /etc/os-release || true; } 2>/dev/null | system_name "$([ ! -e /etc/nv_tegra_release ] || echo jetson)"; }

has_camera_package() { [[ " ${CAMERA_SYSTEMS[*]} " = *" $1 "* ]]; }

# camera_suffix SYSTEM ends the name of its target, such as arm64-opencv-debian13, and of its files.
camera_suffix() { if [ "$1" = debian12 ]; then echo -opencv; else echo "-opencv-$1"; fi; }

# check_can_build SYSTEM fails unless this machine's compiler makes programs that the system's C and
# C++ libraries can run. Debian 12's does for all: scripts/check-release holds it to that.
check_can_build() {
	case $(host_system):$1 in
	debian12:* | "$1:$1" | ubuntu22.04:jetpack6) ;;
	*) fail "a camera build for $1 is made on Debian 12 or on that system, and this is $(host_system): use such a machine, or run scripts/build-opencv on the board" ;;
	esac
}

# camera_libraries SYSTEM prints the files that its camera build is linked against.
camera_libraries() {
	local module
	for module in "${OPENCV_MODULES[@]}"; do echo "libopencv_$module.so.${OPENCV_ABI[$1]}"; done
	echo "${FFMPEG_LIBRARIES[$1]}"
}

# ffmpeg_headers SYSTEM ARCH prints a folder with FFmpeg's headers and no others, since
# the rest of a sysroot's must not hide the compiler's own.
ffmpeg_headers() {
	local root module
	root=$(sysroot "$1" "$2") || return
	mkdir -p "$root/ffmpeg"
	for module in "${FFMPEG_MODULES[@]}"; do
		ln -sfn "$(find "$root/usr/include" -maxdepth 2 -name "$module")" "$root/ffmpeg/$module"
	done
	echo "$root/ffmpeg"
}

# camera_depends SYSTEM prints the packages that its camera build loads.
camera_depends() {
	local module abi=${OPENCV_ABI[$1]} list='libc6 (>= 2.35), libgcc-s1, libstdc++6 (>= 12)'
	if [ "$1" = jetpack6 ]; then
		# NVIDIA's one package, and what its libraries load. Ubuntu's libopencv-*4.5d can stay beside it.
		list+=', libopencv (>= 4.8), libopencv (<< 4.9), libtbb12, libtiff5, libgstreamer-plugins-base1.0-0'
	else
		for module in "${OPENCV_MODULES[@]}"; do list+=", libopencv-$module$abi (>= 4.$((abi - 400)))"; done
	fi
	for module in ${FFMPEG_LIBRARIES[$1]}; do list+=", ${module/.so./}"; done
	echo "$list, ${APRILTAG_PACKAGE[$1]}"
}

# library_folder ARCH is where a system keeps its libraries.
library_folder() { echo "/usr/lib/$(sed 's/arm64/aarch64/; s/amd64/x86_64/' <<<"$1")-linux-gnu"; }

# sysroot SYSTEM ARCH prints a folder with the headers and libraries of that system's OpenCV and FFmpeg.
# They are only unpacked, so the host's stay as they are.
sysroot() {
	local folder=$CACHE/sysroot-$1-$2-v3 # count up when what it holds changes
	if [ ! -d "$folder" ]; then
		say "Fetching the OpenCV of $1 for $2"
		mkdir -p "$CACHE"
		rm -rf "$folder.part"
		if [ "$1" = jetpack6 ]; then unpack_jetpack_opencv "$folder.part"; else unpack_debian_opencv "$1" "$2" "$folder.part"; fi >&2 ||
			fail "the OpenCV of $1 cannot be fetched: see the message above"
		mv "$folder.part" "$folder"
	fi
	echo "$folder"
}

# unpack_debian_opencv SYSTEM ARCH FOLDER unpacks the libraries with all that they load. The packages
# of headers are taken by themselves, since what they depend on is a gigabyte more.
unpack_debian_opencv() {
	need_debian mmdebstrap debian-archive-keyring
	# shellcheck disable=SC2016 # the hook's own shell expands them
	mmdebstrap --quiet --mode=chrootless --variant=extract --architectures="$2" \
		--include="libopencv-videoio${OPENCV_ABI[$1]},libopencv-calib3d${OPENCV_ABI[$1]},${APRILTAG_PACKAGE[$1]}" \
		--extract-hook='cd "$1" &&
			APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get -qq -o APT::Sandbox::User=root download "?source-package(^opencv$)?name(-dev$)" "?source-package(^ffmpeg$)?name(-dev$)" &&
			for file in *.deb; do dpkg-deb -x "$file" . || exit; done && rm *.deb' \
		"${DEBIAN_SUITE[$1]}" "$3"
}

# unpack_jetpack_opencv FOLDER takes the headers of OpenCV 4.8.0 and FFmpeg 4.4, which are JetPack 6's, from conda-forge.
# The linker needs only the names in a library, and those are the same on every 64-bit Linux, so each
# library here has the names and no code. On the board, the real ones are loaded.
unpack_jetpack_opencv() {
	local name libraries
	libraries=$1$(library_folder arm64)
	command -v micromamba >/dev/null ||
		fail "building for JetPack 6 on a PC takes OpenCV 4.8's headers from conda-forge: install micromamba, or run this on the board"
	need_debian g++-aarch64-linux-gnu
	micromamba create -qy --no-deps --platform linux-64 -p "$1/conda" -c conda-forge libopencv=4.8.0 || return
	# It goes in a folder of its own, since conda-forge's OpenCV asks for another FFmpeg.
	micromamba create -qy --no-deps --platform linux-64 -p "$1/conda-ffmpeg" -c conda-forge ffmpeg=4.4 || return
	cp -rn "$1"/conda-ffmpeg/{include,lib} "$1/conda" || return
	mkdir -p "$libraries" "$1/usr/include" && cp -r "$1/conda/include/opencv4" "${FFMPEG_MODULES[@]/#/$1/conda/include/}" "$1/usr/include" || return
	for name in $(camera_libraries jetpack6); do
		nm --dynamic --defined-only --without-symbol-versions "$1/conda/lib/$name" | awk '$3 ~ /^(_Z|av|sws_)/ {
			code = $2 ~ /[TW]/
			printf "%s\n.globl %s\n.type %s, %s\n%s: .zero 8\n", code ? ".text" : ".data", $3, $3, code ? "%function" : "%object", $3
		}' | aarch64-linux-gnu-gcc -shared -nostdlib -Wl,-soname,"$name" -o "$libraries/$name" -x assembler - || return
	done
	# The C and C++ libraries, with which a program can start here and check a config.
	cp -a /usr/aarch64-linux-gnu/lib/*.so.* "$libraries" && rm -r "$1"/conda{,-ffmpeg}
}

# loader SYSTEM ARCH prints, one a line, the words that start a program with that system's libraries.
loader() {
	local root usr unmerged
	root=$(sysroot "$1" "$2") || return
	usr=$root$(library_folder "$2") unmerged=$root$(library_folder "$2" | sed 's|^/usr||')
	find "$usr" "$unmerged" -maxdepth 1 -name 'ld-linux-*.so.[0-9]' -print -quit 2>/dev/null || true
	printf '%s\n' --library-path "$usr:$usr/blas:$usr/lapack:$unmerged:$root/usr/lib"
}
