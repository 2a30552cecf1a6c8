#!/usr/bin/env bash
# The static program reaches a broker and a robot by a name that only Avahi knows.
# It all happens in namespaces of its own, so nothing is announced on a real network.
set -euo pipefail
cd "$(dirname "$0")/../.."
. scripts/lib.sh

if [ $# = 0 ]; then
	cognet=$(scripts/test-program)
	exec unshare --map-root-user --net --mount --uts --pid --fork --kill-child scripts/checks.d/mdns.sh "$cognet"
fi
cognet=$1
export GODEBUG=netdns=go # the only resolver that a static build has
avahi=${XDG_CACHE_HOME:-$HOME/.cache}/cognet/avahi

# eventually COMMAND... waits for it to succeed.
eventually() {
	for _ in {1..600}; do
		"$@" &>/dev/null && return
		sleep 0.1
	done
	"$@" || { cat ./*.log && fail "this never succeeded: $*"; }
}

mount -t tmpfs none /run
cd /run
echo 'hosts: files mdns4_minimal [NOTFOUND=return] dns' >nsswitch.conf
printf '%s:x:0:0::/:\n' root avahi >passwd
printf '%s:x:0:\n' root avahi >group
touch resolv.conf
for file in nsswitch.conf passwd group resolv.conf; do mount --bind "$file" "/etc/$file"; done
LD_LIBRARY_PATH=$(dirname "$(find "$avahi" -name libnss_mdns4_minimal.so.2)")
export LD_LIBRARY_PATH

hostname kitchen
ip link set lo up
ip link add wire type veth peer name far
ip address add 192.0.2.1/24 dev wire
ip link set wire up
ip link set far up
printf '[server]\nenable-dbus=no\nuse-ipv6=no\nallow-interfaces=wire\n' >avahi.conf
"$avahi/usr/sbin/avahi-daemon" --file=/run/avahi.conf --no-drop-root --no-chroot --no-rlimits &>avahi.log &
eventually getent ahosts kitchen.local

cat >hub.yaml <<EOF
version: 1
name: hub
state_dir: hub
api: {listen: "0.0.0.0:8080"}
mqtt: {broker: embedded, listen: "0.0.0.0:1883", allow_anonymous: true}
EOF
cat >rover.yaml <<EOF
version: 1
name: rover
state_dir: rover
api: {listen: "127.0.0.1:8081"}
mqtt: {broker: "tcp://kitchen.local:1883"}
EOF
for robot in hub rover; do "$cognet" run $robot.yaml &>$robot.log & done

connected() { "$cognet" get mqtt device/health --config rover.yaml | grep -E '"state": ?"ok"'; }
eventually connected
COGNET_TOKEN=$(cat hub/token) "$cognet" get --url kitchen.local:8080 >/dev/null
echo "the broker and the API were reached as kitchen.local"
