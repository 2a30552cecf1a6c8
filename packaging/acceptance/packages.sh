# shellcheck shell=bash disable=SC2154 # the variables are those of scripts/check-release
# The checks of scripts/check-release that need no guest.

static() { echo "$dist/cognet_${version}_linux_$1"; }
package() { echo "$dist/$1_${version}_$2.deb"; }

check_build() {
	rm -rf "$dist"
	"$top/scripts/release" --version "$version" --output "$dist"
	(cd "$dist" && sha256sum --quiet --check SHA256SUMS)
	test "$(wc -l <"$dist/SHA256SUMS")" = 23
	passed "ten packages, ten tarballs and three programs match their checksums"

	local cpu size sizes=''
	for cpu in amd64 arm64 armv7; do
		size=$(stat -c %s "$(static $cpu)")
		test "$size" -lt 40000000
		says 'no dynamic section' readelf -d "$(static $cpu)"
		sizes+=" $cpu $((size / 1000000)).$((size / 100000 % 10))"
	done
	passed "the programs are static, and under 40 MB:$sizes"

	for cpu in amd64 arm64; do
		says 'libc6 \(>=.*libopencv-videoio406 \(>=.*libapriltag3$' dpkg-deb -f "$(package cognet-opencv $cpu)" Depends
		says 'libc6 \(>=.*libopencv-videoio410 \(>=.*libapriltag3t64$' dpkg-deb -f "$(package cognet-opencv-debian13 $cpu)" Depends
	done
	tar -C "$work" -xf "$(static amd64).tar.gz"
	local share=$work/cognet_${version}_linux_amd64/share
	test -z "$(man --warnings -l "$share/man/man1/cognet.1.gz" 2>&1 >/dev/null)"
	says 'cognet hil run' man -l "$share/man/man1/cognet.1.gz"
	says __start_cognet bash -c ". '$share/bash-completion/completions/cognet' && complete -p cognet"
	passed "the manual page has no warnings, and the completion loads"
}

# new_project PROGRAM makes a project in the current folder, and runs it with and without its own system.
new_project() {
	"$1" new .
	says 'stopped after [1-9]' "$1" run robot.yaml --sim --for 1s --set mqtt.listen=127.0.0.1:0 --set api.listen=127.0.0.1:0
	[ -f go.sum ] || go mod tidy
	go run . hil run scenarios --strict
}

# inside ROOT COMMAND runs a shell command in a root file system, with its own processes and ptys, and no network but loopback.
inside() {
	# shellcheck disable=SC2016 # the inner shell expands them
	as_root unshare --net --pid --fork --mount-proc="$1/proc" env DEBIAN_FRONTEND=noninteractive LC_ALL=C \
		sh -ec 'ip link set lo up
			mount -t tmpfs dev "$1/dev" && mkdir "$1/dev/pts"
			mount -t devpts -o newinstance,ptmxmode=666 pts "$1/dev/pts" && ln -s pts/ptmx "$1/dev/ptmx"
			for node in null zero urandom; do touch "$1/dev/$node" && mount --bind "/dev/$node" "$1/dev/$node"; done
			exec chroot "$1" sh -ec "$2"' - "$@"
}

check_project() {
	local root=$work/root kind
	as_root cp -a "$(guest_root)" "$root"
	as_root cp "$(package cognet amd64)" "$root/tmp/cognet.deb"
	inside "$root" 'apt-get install -y -qq /tmp/cognet.deb; useradd -m owner'
	says '^enabled$' inside "$root" 'systemctl is-enabled cognet'
	for kind in rover arm; do
		says 'stopped after [1-9]' inside "$root" "su - owner -c 'cognet new $kind --kind $kind && cognet run $kind/robot.yaml --sim --for 2s'"
	done
	passed "apt installs the amd64 package in a Debian 12 root, where an ordinary user runs cognet new and cognet run --sim"

	dpkg-deb -x "$(package cognet amd64)" "$work/unpacked"
	mkdir "$work/from-package" && cd "$work/from-package" || return
	new_project "$work/unpacked/usr/bin/cognet"
	says unpacked/usr/share/cognet/source cat go.mod
	passed "a new project builds against the package's source, and its own system passes its scenario"
}

check_install() {
	local module=github.com/cognet-robot/cognet downloads
	git clone --quiet --bare --no-tags "$top" "$work/cognet.git"
	git -C "$work/cognet.git" tag "v$version" "$(git -C "$top" rev-parse HEAD)"
	# A module cache of its own, which the made-up tag must not outlive.
	downloads=$(go env GOMODCACHE)/cache/download
	GOPROXY=file://$downloads,$(go env GOPROXY)
	export GOPROXY GOMODCACHE=$work/modules GOBIN=$work/bin GOPRIVATE=$module GOFLAGS="$GOFLAGS -modcacherw" \
		GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/cognet.git.insteadOf" GIT_CONFIG_VALUE_0=https://$module GIT_ALLOW_PROTOCOL=file
	mkdir "$work/from-git" && cd "$work/from-git" || return
	go install "$module/cmd/cognet@v$version"
	says "^cognet v$version " "$GOBIN/cognet" version
	new_project "$GOBIN/cognet"
	passed "go install from a local git URL, then cognet new, run --sim and go run"
}

check_scenarios() {
	local cpu emulator
	cp -r --parents "$top"/{hil/scenarios,configs} "$work"
	for cpu in arm64 armv7; do
		emulator=qemu-aarch64-static
		[ $cpu = arm64 ] || emulator=qemu-arm-static
		$emulator "$(static $cpu)" hil run "$work$top/hil/scenarios" --strict | tee "$work/$cpu.log"
		passed "$cpu under qemu-user: $(tail -1 "$work/$cpu.log")"
	done
}

# ball_robot FOLDER PORT [SOURCE] writes camera.yaml, for a robot whose camera shows a red ball that
# moves. The source is the video ball.avi, or the folder pictures.
ball_robot() {
	mkdir -p "$1/pictures"
	gst-launch-1.0 -q videotestsrc pattern=ball foreground-color=0xffff0000 num-buffers=50 ! \
		video/x-raw,format=I420,width=320,height=240,framerate=5/1 ! jpegenc ! tee name=both ! queue ! avimux ! filesink location="$1/ball.avi" \
		both. ! queue ! multifilesink location="$1/pictures/%02d.jpg"
	cat >"$1/camera.yaml" <<CONFIG
name: eye
tick: 100ms
cameras: {front: {source: ${3:-ball.avi}, width: 320, height: 240, fps: 5}}
tracker: {color: red}
tags: {size: 0.1} # so that it starts only if libapriltag loads
mqtt: {listen: "127.0.0.1:$2", keep_alive: 30s}
api: {listen: off}
CONFIG
}

# count_places reads messages of vision/blobs, and prints in how many places the ball was.
count_places() { grep -o '"x":[-0-9.]*' | sort -u | wc -l; }

# sees_ball SOURCE COMMAND...
sees_ball() {
	local port
	port=$(free_port)
	ball_robot "$work" "$port" "$1"
	background "${@:2}" run "$work/camera.yaml"
	# shellcheck disable=SC2317 # called through eventually
	places() { timeout 30 mosquitto_sub -h 127.0.0.1 -p "$port" -C 5 -t cognet/eye/front/vision/blobs | count_places; }
	eventually says '^[3-9]' places
	kill $!
	wait $!
}

check_video() {
	local system start
	for system in debian12 debian13; do
		dpkg-deb -x "$(package "cognet$(camera_suffix $system)" arm64)" "$work/$system"
		mapfile -t start < <(loader $system arm64)
		sees_ball ball.avi qemu-aarch64-static "${start[@]}" "$work/$system/usr/bin/cognet"
		passed "the arm64 OpenCV build for $system follows a ball through a video file under qemu-user"
	done
}

# install_as_first_boot ROOT runs the first boot's command in a chroot that has no network, which is far quicker than in a guest.
install_as_first_boot() {
	inside "$1" "$(sed -n 's/^ExecStart=//p' "$top/packaging/files/cognet-first-boot.service")" >/dev/null
	says '^$' inside "$1" 'dpkg --audit'
}

check_camera() {
	local root=$work/camera-root
	as_root "$top/scripts/provision" "$(guest_root)" "$top/configs/rover.yaml" --name eye --package "$(package cognet-opencv amd64)" --output "$root"
	install_as_first_boot "$root"
	says 'with OpenCV' inside "$root" 'cognet version'
	passed "a root file system provisioned for a camera installs the amd64 OpenCV package and all it needs, offline"
}

# check_jetpack does what can be done without NVIDIA's libraries.
check_jetpack() {
	local program=$work/usr/bin/cognet newest start module
	dpkg-deb -x "$(package cognet-opencv-jetpack6 arm64)" "$work"
	says 'NEEDED[^]]*libopencv_videoio\.so\.408' readelf -d "$program"
	# The newest of each that Ubuntu 22.04 has.
	for newest in GLIBC_2.35 GLIBCXX_3.4.30 CXXABI_1.3.13; do
		test "$({ readelf -V "$program" | grep -oE "${newest%_*}_[0-9.]+" && echo $newest; } | sort -V | tail -1)" = $newest
	done
	# A copied object would have the size that it has in the libraries with no code.
	test -z "$(readelf -rW "$program" | grep '_COPY.*2cv' || true)"
	mapfile -t start < <(loader jetpack6 arm64)
	says 'is fine' qemu-aarch64-static "${start[@]}" "$program" check "$top/configs/jetson.yaml"
	passed "the JetPack 6 program loads OpenCV 4.8 by name, needs no newer C or C++ library than Ubuntu 22.04's, and checks a config"

	# This shows that linking against libraries with no code gives a program that works.
	for module in "${OPENCV_MODULES[@]}"; do
		ln -s "$(sysroot debian13 arm64)$(library_folder arm64)/libopencv_$module.so.410" "libopencv_$module.so.408"
	done
	# No Debian has its FFmpeg, so that stays without code, and the ball is in pictures.
	for module in ${FFMPEG_LIBRARIES[jetpack6]}; do ln -s "$(sysroot jetpack6 arm64)$(library_folder arm64)/$module" .; done
	mapfile -t start < <(loader debian13 arm64)
	start[-1]+=:$work
	sees_ball pictures qemu-aarch64-static "${start[@]}" "$program"
	passed "it follows a ball through a folder of pictures, with Debian 13's OpenCV in place of NVIDIA's"
}
