# shellcheck shell=bash
# Builds the package cognet-ros2. Sourced after packaging/lib.sh.
#
# Each system has another Cyclone DDS under another name, and ROS puts its own on the library
# path. So the package carries Debian 12's, and needs only what Ubuntu 22.04 and all later have.

DDS_PACKAGES=(libddsc0debian libiceoryx-binding-c2 libiceoryx-hoofs2 libiceoryx-platform2 libiceoryx-posh2)

# dds_sysroot ARCH prints a folder with Cyclone DDS's headers and libraries, and all that those load.
dds_sysroot() {
	local folder=$CACHE/sysroot-dds-$1-v1 # count up when what it holds changes
	if [ ! -d "$folder" ]; then
		say "Fetching Cyclone DDS for $1"
		need_debian mmdebstrap debian-archive-keyring
		mkdir -p "$CACHE"
		rm -rf "$folder.part"
		mmdebstrap --quiet --mode=chrootless --variant=extract --architectures="$1" --include=cyclonedds-dev bookworm "$folder.part" >&2 ||
			fail "Cyclone DDS cannot be fetched: see the message above"
		mv "$folder.part" "$folder"
	fi
	echo "$folder"
}

# stage_ros2 PREFIX ARCH VERSION fills a prefix, such as /usr, with the bridge.
stage_ros2() (
	local prefix=$1 arch=$2 root libraries carried package
	root=$(dds_sysroot "$arch") || return
	libraries=$root$(library_folder "$arch")
	carried=("$libraries"/{libddsc.so.0debian,libiceoryx_{binding_c,hoofs,platform,posh}.so.2})
	install -Dm644 -t "$prefix/lib/cognet-ros2" "${carried[@]}"
	install -Dm644 -t "$prefix/lib/systemd/system" packaging/files/ros2/cognet-ros2.service
	# A system's first boot enables every unit that no preset disables.
	install -Dm644 <(echo 'disable cognet-ros2.service') "$prefix/lib/systemd/system-preset/50-cognet-ros2.preset"
	install -Dm644 -t "$prefix/share/doc/cognet-ros2" docs/ros2.md
	cat LICENSE <(echo) drivers/ranging/vl53l1x/NOTICE >"$prefix/share/doc/cognet-ros2/copyright"
	for package in "${DDS_PACKAGES[@]}"; do
		install -m644 "$root/usr/share/doc/$package/copyright" "$prefix/share/doc/cognet-ros2/copyright.$package"
	done

	if [ "$arch" = "$(host_arch)" ]; then
		need_debian gcc
	else
		need_debian g++-aarch64-linux-gnu
		export GOARCH=arm64 CC=aarch64-linux-gnu-gcc
	fi
	# The linker is shown only this one of the folder's libraries, so that the compiler's own C library is used.
	mkdir -p "$root/link" && ln -sfn "$libraries/libddsc.so.0debian" "$root/link/libddsc.so"
	# An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH. It holds only for what the
	# program itself names, so that names them all.
	CGO_ENABLED=1 CGO_CPPFLAGS="-idirafter $root/usr/include -idirafter $root/usr/include/${libraries##*/}" \
		CGO_LDFLAGS="-L$root/link -Wl,--no-as-needed ${carried[*]} -Wl,--allow-shlib-undefined,--disable-new-dtags,-rpath,\$ORIGIN/../lib/cognet-ros2" \
		PACKAGE=./cmd/cognet-ros2 build_program "$prefix/bin/cognet-ros2" "$3" -tags ros2
)
