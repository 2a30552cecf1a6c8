#!/usr/bin/env bash
# A Fast DDS program receives every topic of the simulated rover through cognet-ros2, and drives it. So, in part, does a Cyclone one.
# It all happens in namespaces of its own, so nothing is announced on a real network.
set -euo pipefail
cd "$(dirname "$0")/../.."
. scripts/lib.sh
interop=$PWD/internal/ros2/interop

if [ $# = 0 ]; then
	strict=(-Wall -Wextra -Werror)
	gcc "${strict[@]}" -fsyntax-only internal/ros2/dds/raw.c
	cppcheck --quiet --enable=warning,style,performance,portability --error-exitcode=1 internal/ros2/dds/raw.c "$interop"/{peer.cpp,cyclone_peer.c}
	sdk/typescript/node_modules/.bin/oxlint --deny-warnings "$interop"/*.mjs

	COGNET=$(scripts/test-program) BRIDGE=$(GOFLAGS="$(go env GOFLAGS) -tags=ros2" scripts/test-program cmd/cognet-ros2)
	built=$(dirname "$BRIDGE")
	PEER=$built/peer CYCLONE_PEER=$built/cyclone_peer
	[ "$PEER" -nt "$interop/peer.cpp" ] || g++ -std=c++17 "${strict[@]}" -o "$PEER" "$interop/peer.cpp" -lfastrtps -lfastcdr
	(cd "$built" && idlc -t "$interop/ros.idl" && gcc "${strict[@]}" -I. -o "$CYCLONE_PEER" "$interop/cyclone_peer.c" ros.c -lddsc)
	export COGNET BRIDGE PEER CYCLONE_PEER
	for suite in "$interop"/*.test.mjs; do
		unshare --map-root-user --net --mount --pid --fork --kill-child --mount-proc scripts/checks.d/ros2.sh "$suite"
	done
	exit
fi

# Fast DDS finds its like through /dev/shm too.
mount -t tmpfs none /dev/shm
mount -t tmpfs none /run
cd /run
unset COGNET_URL COGNET_TOKEN ROS_DOMAIN_ID FASTRTPS_DEFAULT_PROFILES_FILE ROS_DISCOVERY_SERVER

# This machine is 192.0.2.1, and a second one is 192.0.2.2.
PATH=$PATH:/usr/sbin
ip link set lo up
ip netns add far
ip link add wire type veth peer name far netns far
ip address add 192.0.2.1/24 dev wire
ip link set wire up
ip -n far link set lo up
ip -n far address add 192.0.2.2/24 dev far
ip -n far link set far up
node --test-reporter=spec "$1"
