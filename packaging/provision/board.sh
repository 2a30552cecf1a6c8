# shellcheck shell=bash disable=SC2154 # work and overlay are the caller's
# What provision changes in the operating system.

board_kind() {
	if [ -n "$boot_image" ] || boot_folder >/dev/null; then
		echo raspberry-pi
	elif root_has /etc/nv_tegra_release; then
		echo jetson
	elif root_has /etc/rpi-issue; then
		fail "this Raspberry Pi system lacks its boot partition: give the whole image, or mount that partition on boot/firmware"
	else
		echo other
	fi
}

# root_arch is the architecture of dpkg itself, since a system may hold packages of several.
root_arch() { root_read /var/lib/dpkg/status | awk '/^Package:/ {name = $2} /^Architecture:/ && name == "dpkg" {print $2}'; }

# root_system BOARD prints the system's name, such as debian13. /etc/os-release is most often a link to the other file.
root_system() {
	local release
	release=$(root_read /etc/os-release)
	[ -n "$release" ] || release=$(root_read /usr/lib/os-release)
	if [ "$1" = jetson ]; then system_name jetson; else system_name; fi <<<"$release"
}

# put PATH MODE writes standard input to the overlay.
put() {
	mkdir -p "$(dirname "$overlay$1")"
	cat >"$overlay$1"
	chmod "$2" "$overlay$1"
}

# unit_link NAME TARGET
unit_link() {
	mkdir -p "$(dirname "$overlay/etc/systemd/system/$1")"
	ln -s "$2" "$overlay/etc/systemd/system/$1"
}

set_host_name() {
	local host=${1//_/-}
	echo "$host" | put /etc/hostname 644
	{ root_read /etc/hosts | sed '/^127\.0\.1\.1[[:space:]]/d' && printf '127.0.1.1\t%s\n' "$host"; } | put /etc/hosts 644
}

allow_ssh() {
	root_has /usr/sbin/sshd || fail "--ssh-key: this system has no SSH server: install openssh-server in it first"
	{ root_read /root/.ssh/authorized_keys && echo && plain_text "$1"; } | awk 'NF && !seen[$0]++' | put /root/.ssh/authorized_keys 600
	chmod 700 "$overlay/root" "$overlay/root/.ssh"
	unit_link multi-user.target.wants/ssh.service /lib/systemd/system/ssh.service
}

# set_up_pi turns on the header's I2C bus and UART, and takes the console off the UART.
# Its arguments are the bus's speed, and Wi-Fi's country if there is one.
set_up_pi() {
	local config line
	config=$(boot_read config.txt | tr -d '\r' | sed '/^# cognet: begin$/,/^# cognet: end$/d')
	line=$(boot_read cmdline.txt | tr -d '\r' | sed -E 's/(^| )(console|kgdboc)=(serial0|ttyAMA0|ttyS0)(,[^ ]*)?//g; s/^ +//')
	# Here raspi-config keeps the country, and looks for it.
	if [[ -n $line && -n $2 ]]; then line=$(sed -E -e 's/ *cfg80211\.ieee80211_regdom=[^ ]*//g' -e "1s/ *\$/ cfg80211.ieee80211_regdom=$2/" <<<"$line"); fi
	boot_write config.txt "$config
# cognet: begin
[pi5]
dtparam=uart0=on
[all]
dtparam=i2c_arm=on
dtparam=i2c_arm_baudrate=$1
enable_uart=1
# cognet: end"
	if [ -n "$line" ]; then boot_write cmdline.txt "$line"; fi
}

# set_up_jetson takes the console off the header's UART. Its I2C buses are always on.
set_up_jetson() {
	unit_link nvgetty.service /dev/null
	echo "A Jetson starts no services until it has a user: before flashing, run Linux_for_Tegra/tools/l4t_create_default_user.sh, or else answer its questions at first boot." >&2
}
