# shellcheck shell=bash
# The dashboard is driven in Chromium, and the metrics are checked by promtool.
need_debian chromium-headless-shell
need_npm internal/coordinator/dashboard

# Installing Debian's package would start a Prometheus server, so it is only unpacked.
if ! command -v promtool >/dev/null && [ ! -x .cache/promtool/usr/bin/promtool ]; then
	say "Unpacking promtool from Debian"
	mkdir -p .cache/promtool
	apt-cache show prometheus >/dev/null 2>&1 || as_root apt-get update -qq
	(
		cd .cache/promtool || exit
		package=prometheus
		if apt-cache show promtool 2>/dev/null | grep -q '^Filename:'; then package=promtool; fi
		apt-get download -qq "$package" || { as_root apt-get update -qq && apt-get download -qq "$package"; }
		dpkg-deb --fsys-tarfile ./*.deb | tar -x ./usr/bin/promtool
		rm ./*.deb
	)
fi
