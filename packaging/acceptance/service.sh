# shellcheck shell=bash disable=SC2154 # the variables are those of scripts/check-release
# The checks of scripts/check-release on a provisioned guest. Each builds on the one before.

config=$top/packaging/acceptance/robot.yaml

unit() { guest systemctl show --value -p "$1" cognet; }
journal() { guest journalctl -u cognet -o cat --after-cursor "'$cursor'"; }
mark_journal() { cursor=$(guest journalctl -n0 --show-cursor | sed -n 's/^-- cursor: //p'); }

# repackage VERSION PROGRAM prints a package of another version.
repackage() {
	local tree=$work/package-$1
	dpkg-deb -R "$(package cognet amd64)" "$tree"
	sed -i "s/^Version:.*/Version: $1/" "$tree/DEBIAN/control"
	install "$2" "$tree/usr/bin/cognet"
	dpkg-deb -Znone --root-owner-group -b "$tree" "$tree.deb" >/dev/null
	echo "$tree.deb"
}

first_boot() {
	local before render
	make_image "$work/base.img"
	before=$(cksum "$work/base.img")
	ssh-keygen -q -t ed25519 -N '' -f "$work/key"
	echo 'MQTT_PASSWORD="two words"' >"$work/environment"
	"$top/scripts/provision" "$work/base.img" "$config" --name field-1 --output "$work/robot.img" \
		--package "$(package cognet amd64)" --environment "$work/environment" --ssh-key "$work/key.pub"
	test "$before" = "$(cksum "$work/base.img")"
	e2fsck -fn "$work/robot.img?offset=$((67584 * 512))"
	says 'dtparam=i2c_arm=on' mtype -i "$work/robot.img@@1M" ::config.txt

	boot "$work/robot.img"
	eventually says '^online$' retained status
	eventually says '^field-1$' guest cat /proc/sys/kernel/hostname
	says '^active$' unit ActiveState
	says '"state":"lost"' retained base/device/health
	passed "a provisioned image boots, with no network and no motor controller, into a service that answers over MQTT"

	says '^cognet$' guest stat -c %U "/proc/$(unit MainPID)"
	render=$(guest getent group render | cut -d: -f3)
	says "[[:space:]]${render:?}[[:space:]]" guest grep Groups: "/proc/$(unit MainPID)/status"
	says 'Status: install ok installed' guest dpkg-query -s cognet
	guest "useradd -m owner && su - owner -c 'cognet new rover && cognet run rover/robot.yaml --sim --for 5s --set mqtt.listen=127.0.0.1:0 --set api.listen=off'"
	passed "the amd64 package is installed there, and an ordinary user runs cognet new and cognet run --sim"
}

stop_after_kill() {
	guest ln -s /dev/ttyS1 /dev/robot-base
	eventually says '"state":"(ok|degraded)"' retained base/device/health
	mark_journal
	guest systemctl kill --signal=KILL cognet
	eventually says 'stopped left, right' journal
	guest rm /dev/robot-base
	eventually says '^active$' unit ActiveState
	passed "a serial device that appears later joins, and after SIGKILL cognet stop reaches it and the service restarts"
	guest systemctl restart cognet
}

# The emulated wheels run inside the guest, and the config is put back afterwards.
guardian() {
	local signal links=/var/lib/cognet/links
	guest 'mv /etc/cognet/robot.yaml /root/robot.yaml'
	guest "echo '{name: field-1, tick: 50ms, state_dir: /var/lib/cognet/state, inputs: [drive/teleop],
		motors: {base: {protocol: feetech, port: $links/base, allow_no_watchdog: true, reply_timeout: 200ms,
			joints: {left: {id: 1, mode: velocity}, right: {id: 2, mode: velocity}}}},
		drive: {left: left, right: right, wheel_radius: 0.05, track: 0.2, max_speed: 0.2, max_duration: 1m}}' | tr -d '\t' >/etc/cognet/robot.yaml"
	guest "systemd-run --unit wheels --uid cognet cognet hil serve /etc/cognet/robot.yaml --links $links && systemctl restart cognet"
	for signal in KILL STOP; do
		eventually says '"driven":true' guest "cognet set self drive/teleop linear=0.2 duration=60 --config /etc/cognet/robot.yaml && sleep 1 && cat $links/truth.json"
		mark_journal
		guest systemctl kill --kill-whom=main --signal=$signal cognet
		eventually says 'the guardian stopped the motors.*stopped left, right.*the guardian is watching' journal
		says '^0$' guest "grep -c '\"driven\":true' $links/truth.json || true"
		says '^1$' guest 'cat /proc/[0-9]*/comm | grep -cx guardian'
	done
	guest 'mv /root/robot.yaml /etc/cognet/robot.yaml && systemctl restart cognet && systemctl stop wheels'
	passed "after SIGKILL and SIGSTOP the guardian stops wheels that have no watchdog, before cognet stop runs and the service restarts"
}

updates() {
	local next
	PACKAGE=./cmd/cognet build_in_checkout "$work/next" 0.0.2
	next=$(repackage 0.0.2 "$work/next")
	guest 'echo kept >/var/lib/cognet/state/kept'
	sed 's/tick: 50ms/tick: 40ms/' "$config" >"$work/good.yaml"
	deploy "$work/good.yaml" --package "$next" --settle 5
	eventually says '"v0\.0\.2"' retained info
	says 'tick: 40ms' guest cat /etc/cognet/project/robot.yaml
	passed "deploy updates the package and the config, and the robot keeps its name"

	local run
	run=$(unit InvocationID)
	sed 's/track:/trak:/' "$config" >"$work/mistake.yaml"
	refused 'trak.*nothing was changed' deploy "$work/mistake.yaml" --package "$next"
	test "$run" = "$(unit InvocationID)"
	passed "deploy refuses a config with a mistake, and the robot runs on undisturbed"
}

rollbacks() {
	PACKAGE=./packaging/acceptance/hang build_in_checkout "$work/hang" 0.0.3
	{ cat "$config" && echo 'systems: {hang: {after: 8s}}'; } >"$work/hang.yaml"
	refused 'earlier program and config again' deploy "$work/hang.yaml" --package "$(repackage 0.0.3 "$work/hang")"
	says '^0\.0\.2$' guest "dpkg-query -W -f '\${Version}' cognet"
	eventually says '"v0\.0\.2"' retained info
	says 'tick: 40ms' guest cat /etc/cognet/project/robot.yaml
	passed "deploy rolls back the package and the config of a version whose tick hangs"

	{ cat "$config" && echo 'imus: {imu: {chip: mpu6050, bus: "1"}}'; } >"$work/absent.yaml"
	refused 'newly not working: imu.*config again' deploy "$work/absent.yaml" --keep-package --settle 3 --timeout 3
	passed "deploy rolls back a config under which a device does not work"
}

hung_tick() {
	deploy --keep-package --program "$work/hang" --settle 3
	mark_journal
	# The flag holds for one start only.
	guest 'echo COGNET_FLAGS=--set systems.hang.after=8s >>/etc/cognet/environment && systemctl restart cognet && sed -i /COGNET_FLAGS/d /etc/cognet/environment'
	eventually says 'system=hang.*Watchdog timeout.*Started cognet' journal
	eventually says '"v0\.0\.3"' retained info
	says '^1$' unit NRestarts
	passed "deploy installs a program of one's own, and systemd restarts it after a hung tick"
}

removal() {
	guest 'systemctl stop cognet && ls /var/lib/cognet/state/recordings >/root/recordings && test -s /root/recordings && systemctl start cognet'
	guest dpkg --purge cognet
	says '^inactive$' unit ActiveState
	guest 'test ! -e /usr/bin/cognet && test -f /etc/cognet/project/robot.yaml && cd /var/lib/cognet/state && test -f kept && cd recordings && xargs ls </root/recordings'
	passed "the config, the state and the recordings outlive three changes of version and a purge"
}

check_service() {
	first_boot
	stop_after_kill
	guardian
	updates
	rollbacks
	hung_tick
	removal
}
