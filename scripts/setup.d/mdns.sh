# shellcheck shell=bash
# Names in .local are tested against Avahi. It is unpacked and not installed, since
# installing it would announce this machine on its network and change how it looks names up.
need_debian iproute2 libavahi-core7 libdaemon0 libdbus-1-3 libexpat1
avahi=${XDG_CACHE_HOME:-$HOME/.cache}/cognet/avahi
if [ ! -x "$avahi/usr/sbin/avahi-daemon" ]; then
	mkdir -p "$avahi"
	[ -n "${apt_updated:-}" ] || as_root apt-get update -qq
	(cd "$avahi" && apt-get download -qq libnss-mdns avahi-daemon && dpkg -x libnss-mdns_*.deb . && dpkg -x avahi-daemon_*.deb .)
fi
