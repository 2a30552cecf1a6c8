# shellcheck shell=bash disable=SC2154 # the variables are those of scripts/check-release
# The check of scripts/check-release in a Debian 13 root file system, laid out as Raspberry Pi OS is.

debian13_root() {
	# shellcheck disable=SC2016 # the hooks' own shell expands $1
	cached_root debian13-1 "a Debian 13 system" \
		--include=systemd,udev,passwd,network-manager,mosquitto-clients,python3-numpy,python3-websockets \
		--customize-hook='sed -i -E "s#^deb (\[[^]]*\] )?#deb [signed-by=/usr/share/keyrings/debian-archive-keyring.pgp] #" "$1/etc/apt/sources.list"' \
		--customize-hook='mkdir -p "$1/boot/firmware" && touch "$1/boot/firmware/config.txt" && echo rootwait >"$1/boot/firmware/cmdline.txt"' \
		trixie
}

# messages CONFIG TOPIC COUNT runs a robot in the root until it has sent that many messages, and prints them.
messages() {
	inside "$root" "cd /tmp/robot; cognet run $1 >log 2>&1 &
		timeout 120 sh -c 'until mosquitto_sub -C $3 -t $2 2>/dev/null; do sleep 1; done' || { cat log >&2; exit 1; }"
}

check_debian13() {
	local root=$work/root provision
	echo 'cameras: {front: {source: "csi:pi"}}' >csi.yaml
	provision=(as_root "$top/scripts/provision" "$(debian13_root)" csi.yaml --name eye --output "$root")
	refused 'needs the OpenCV of debian12' "${provision[@]}" --package "$(package cognet-opencv amd64)"
	echo ' back\slash; #é' | "${provision[@]}" --package "$(package cognet-opencv-debian13 amd64)" --wifi 'Café; #1' --wifi-country FR
	install_as_first_boot "$root"
	says 'with OpenCV' inside "$root" 'cognet version'
	says 'Source/Video' inside "$root" 'grep -ao Source/Video /usr/lib/*/gstreamer-1.0/libgstlibcamera.so'
	passed "a Debian 13 root provisioned for csi:pi installs its OpenCV package and libcamera's plugin, offline"

	mkdir -p robot/src/vision
	ball_robot robot 1883
	as_root cp -r robot "$root/tmp"
	messages camera.yaml cognet/eye/front/vision/blobs 5 >blobs
	says '^[3-9]' count_places <blobs
	passed "the Debian 13 package follows a ball through a video file there"

	cat >robot/src/vision/count.system.py <<'SYSTEM'
from cognet import Tick, system
from components import drive, vision


@system(has_all=[vision.Frame], writes=[drive.Auto])
def run(tick: Tick) -> None:
    for _, frame in tick.query(vision.Frame):
        # Only a change is published, so each value differs for the sake of a late subscriber.
        tick.set("self", drive.Auto(linear=frame.width, angular=frame.sequence))
SYSTEM
	printf 'extends: camera.yaml\nworkers: {start: [src/vision/count.system.py]}\n' >robot/worker.yaml
	as_root cp -r robot "$root/tmp"
	says '"linear":320' messages worker.yaml cognet/eye/self/drive/auto 1
	passed "a Python worker gets the frames, with Debian 13's Python, NumPy and websockets"

	says $'ssid=(67;97;102;195;169;59;32;35;49;|Café\\\\\\\\; #1)\n.*psk=\\\\sback\\\\\\\\slash; #é\n' inside "$root" \
		'nmcli --offline connection modify connection.id copy </etc/NetworkManager/system-connections/cognet-wifi.nmconnection'
	says 'Fail: +0' inside "$root" 'udevadm verify /usr/lib/udev/rules.d/70-cognet.rules'
	says render inside "$root" 'id -Gn cognet'
	passed "nmcli reads the Wi-Fi profile, udevadm verify passes the rules, and the service's user is in render"
}
