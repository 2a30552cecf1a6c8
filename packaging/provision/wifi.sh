# shellcheck shell=bash disable=SC2154 # work and overlay are the caller's
# The Wi-Fi network that a provisioned robot joins. The password goes from file to file through
# pipes, inside the caller's private folder, so that no argument, variable or trace can show it.

# check_wifi_network NAME
check_wifi_network() {
	local size
	size=$(printf %s "$1" | wc -c)
	[ "$size" -le 32 ] || bad_usage "--wifi: a network's name has at most 32 bytes, and this one has $size"
	[[ $1 != *[$'\r\n']* && $1 != $'\xef\xbb\xbf'* ]] ||
		bad_usage "--wifi: the name has a line end or a byte order mark, as from a file that was saved on Windows: give the name alone"
}

# check_wifi_country CODE
check_wifi_country() {
	[ -n "$1" ] || bad_usage "--wifi needs --wifi-country, such as US, GB or DE: the law there decides which channels the radio may use"
	need_debian tzdata
	if [[ $1 != [A-Z][A-Z] ]] || ! grep -q "^$1"$'\t' /usr/share/zoneinfo/iso3166.tab; then
		bad_usage "--wifi-country $1 is not a country's two letters in ISO 3166, such as US, GB or DE"
	fi
}

# ask_wifi_password prints what is typed, in a shell that neither traces nor exports its variables.
ask_wifi_password() (
	set +ax
	unset typed
	IFS= read -rsp 'Wi-Fi password: ' typed || true
	echo >&2
	printf '%s\n' "$typed"
)

# read_wifi_password FILE CONFIG leaves the password in $work/wifi-password, as one line. FILE is - for
# standard input. No message repeats FILE, which may be the password itself, given by mistake.
read_wifi_password() {
	local file=${1/#-/./-} given=$work/wifi-given line=$work/wifi-password size
	[ "$1" != - ] || file=/dev/stdin
	[[ $1 = - || (-r $file && ! -d $file) ]] || bad_usage "--wifi-password-file names no file that can be read: write the password in a file, and give its path"
	if [[ -d $2 && -n $(find -L "$2" -samefile "$file" 2>/dev/null) ]]; then
		bad_usage "the file with the Wi-Fi password is in $2, all of which is copied to the robot: move it out"
	fi
	if [ "$1" != - ]; then
		head -c 4096 <"$file"
	elif [ -t 0 ]; then
		ask_wifi_password
	else
		head -c 4096
	fi >"$given"
	# Blank lines around it are an editor's. Spaces at its ends may be the password's own.
	if ! plain_text "$given" 2>/dev/null | LC_ALL=C sed -e '/^ *$/d' -e "\$a\\" >"$line" ||
		! iconv -f UTF-8 -t UTF-16 "$line" &>/dev/null || LC_ALL=C grep -qa '[[:cntrl:]]' "$line"; then
		bad_usage "the Wi-Fi password has a tab, a control character or text that is not UTF-8: save it as plain text in UTF-8"
	fi
	[ -s "$line" ] || bad_usage "the Wi-Fi password is empty: type it, or give --wifi-password-file; for a network that has none, give --wifi-open"
	[ "$(wc -l <"$line")" = 1 ] || bad_usage "the Wi-Fi password has more than one line: give the password alone"
	size=$(($(wc -c <"$line") - 1))
	if ((size < 8 || size > 63)) && ! LC_ALL=C grep -qxE '[0-9A-Fa-f]{64}' "$line"; then
		bad_usage "a Wi-Fi password has 8 to 63 characters, counted in bytes, or 64 hexadecimal digits, and this one has $size"
	fi
	if LC_ALL=C grep -qE '^ | $' "$line"; then echo "The Wi-Fi password begins or ends with a space, which is kept as part of it." >&2; fi
}

# wifi_profile NAME HIDDEN prints a connection for NetworkManager. The name is written as the numbers
# of its bytes, since as text a name such as "1;2;" would be read as numbers.
wifi_profile() {
	cat <<PROFILE
[connection]
id=cognet-wifi
uuid=6f0c1a52-8b7e-4d39-9c41-2e5d7a90b3c6
type=wifi
# Never give up, since nobody is there to try again.
autoconnect-retries=0
auth-retries=0

[wifi]
mode=infrastructure
ssid=$(printf %s "$1" | od -An -v -tu1 | xargs printf '%s;')
hidden=$2

[ipv4]
method=auto

[ipv6]
method=auto
PROFILE
	if [ -f "$work/wifi-password" ]; then
		printf '\n[wifi-security]\nkey-mgmt=wpa-psk\n'
		LC_ALL=C sed -e 's/\\/\\\\/g' -e 's/ /\\s/g' -e 's/^/psk=/' "$work/wifi-password"
	fi
}

check_network_manager() {
	root_has /usr/sbin/NetworkManager || fail "--wifi: this system has no NetworkManager: install network-manager in it first"
	root_has /etc/systemd/system/multi-user.target.wants/NetworkManager.service ||
		fail "--wifi: this system does not start NetworkManager: run systemctl enable NetworkManager in it first"
}

# set_up_wifi NAME HIDDEN COUNTRY. Raspberry Pi OS starts with its radios blocked, and with Wi-Fi switched
# off in NetworkManager, which would otherwise lift the block. systemd may remember a block too.
set_up_wifi() {
	local file state=/var/lib/NetworkManager/NetworkManager.state
	# NetworkManager ignores a profile that anyone but root can read.
	wifi_profile "$1" "$2" | put /etc/NetworkManager/system-connections/cognet-wifi.nmconnection 600
	echo "options cfg80211 ieee80211_regdom=$3" | put /etc/modprobe.d/cognet-wifi.conf 644
	if root_has $state; then root_read $state | sed 's/^WirelessEnabled *=.*/WirelessEnabled=true/' | put $state 644; fi
	while read -r file; do
		if [[ $file = *wlan ]]; then echo 0 | put "/var/lib/systemd/rfkill/$file" 644; fi
	done < <(root_list /var/lib/systemd/rfkill)
}

# keep_private FILE NAME is for an image that is about to hold the password.
keep_private() {
	chmod go= "$1" 2>/dev/null || true
	[[ $(stat -Lc %a "$1") = *00 ]] ||
		fail "others could read the Wi-Fi password in $2, whose mode cannot be changed: use a file of your own, on a Linux file system"
}
