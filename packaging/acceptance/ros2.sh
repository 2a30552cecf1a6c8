# shellcheck shell=bash disable=SC2154 # the variables are those of scripts/check-release
# The check of scripts/check-release on the package cognet-ros2. Every run of it has a network of its own.

check_ros2() {
	local root=$work/root cpu newest
	as_root cp -a "$(guest_root)" "$root"
	as_root cp "$(package cognet amd64)" "$(package cognet-ros2 amd64)" "$top/configs/demo.yaml" "$top/configs/rover.yaml" "$root/tmp"
	inside "$root" 'dpkg -i /tmp/cognet*.deb && systemctl --quiet preset cognet-ros2'
	says '^disabled$' inside "$root" 'systemctl is-enabled cognet-ros2 || true'
	says '^$' inside "$root" 'systemd-analyze verify --man=no cognet-ros2.service'
	says 'attached robot=rover' inside "$root" 'cd /tmp; cognet run demo.yaml --sim >robot.log 2>&1 & cognet-ros2 2>bridge.log &
		timeout 120 sh -c "until grep -s attached bridge.log; do kill -0 $! || exit; sleep 0.2; done" || cat robot.log bridge.log'
	passed "cognet-ros2 installs in a Debian 12 root that has no DDS, leaves its service off, and attaches to a robot"

	for cpu in amd64 arm64; do
		dpkg-deb -x "$(package cognet-ros2 $cpu)" "$work/$cpu"
		# The newest of each that Ubuntu 22.04 has.
		for newest in GLIBC_2.35 GLIBCXX_3.4.30 CXXABI_1.3.13; do
			test "$({ readelf -V "$work/$cpu"/usr/{bin,lib/cognet-ros2}/* | grep -oE "${newest%_*}_[0-9.]+" && echo $newest; } | sort -V | tail -1)" = $newest
		done
	done
	# shellcheck disable=SC2016 # the inner shell expands them
	says 'attached robot=rover' as_root unshare --net --pid --fork --mount-proc sh -c 'ip link set lo up
		"$1" run "$2" --sim --set state_dir="$PWD/state" >robot.log 2>&1 & qemu-aarch64-static -L "$3" "$4" 2>bridge.log &
		timeout 120 sh -c "until grep -s attached bridge.log; do kill -0 $! || exit; sleep 0.2; done" || cat robot.log bridge.log' \
		- "$(static amd64)" "$top/configs/demo.yaml" "$(dds_sysroot arm64)" "$work/arm64/usr/bin/cognet-ros2"
	passed "the arm64 one does so under qemu-user, and neither needs a newer C or C++ library than Ubuntu 22.04's"
}
