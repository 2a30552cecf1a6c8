# shellcheck shell=bash disable=SC2154 # the variables are those of scripts/checks.d/packaging.sh
# Checks provision's Wi-Fi, on a root file system whose radio is off in each of the ways that Raspberry Pi OS has.

profile=/etc/NetworkManager/system-connections/cognet-wifi.nmconnection
cp -a base radio
mkdir -p radio/{boot/firmware,var/lib/{NetworkManager,systemd/rfkill},etc/systemd/system/multi-user.target.wants}
touch radio/usr/sbin/NetworkManager radio/boot/firmware/config.txt
ln -s /lib/systemd/system/NetworkManager.service radio/etc/systemd/system/multi-user.target.wants
echo 'console=tty1 rootwait resize' >radio/boot/firmware/cmdline.txt
printf '[main]\nWirelessEnabled=false\nWWANEnabled=false\n' >radio/var/lib/NetworkManager/NetworkManager.state
echo 1 | tee radio/var/lib/systemd/rfkill/platform-{fe300000.mmcnr:wlan,soc:bluetooth} >/dev/null
wifi=(provision radio rover "${options[@]}" --in-place --wifi-country gb)

# reads_as FILE NAME HIDDEN PASSWORD
reads_as() {
	said=$(/usr/bin/python3 "$top/packaging/checks/read_profile.py" "$1" 2>&1)
	[ "$said" = "$2"$'\n'"hidden=$3"$'\n'"$4" ]
}

# Each refusal names its cause, does not repeat the password, and comes before any change.
refuses_password() {
	printf %b "$2" >password
	exits 2 "$1" "${wifi[@]}" --wifi home <password
	[[ $said != *sesame* ]]
}
refuses_password 'is empty.*--wifi-open' '\r\n'
refuses_password '8 to 63.*has 7' 'sesame1\r\n'
refuses_password '8 to 63.*has 64' "sesame$(printf '%058d' 0)"
refuses_password '8 to 63.*has 66' "sesame$(printf 'é%.0s' {1..30})"
refuses_password 'more than one line' 'home\nopen sesame\n'
refuses_password 'not UTF-8' 'open sesame \xe9'
refuses_password 'control character' 'open\tsesame'
refuses_password 'control character' 'o\0p\0e\0n\0 \0sesame'
for mistake in '--wifi-password sesame12' --wifi-password=sesame12 --psk=sesame12 '--wifi-password-file sesame12'; do
	# shellcheck disable=SC2086 # one word or two
	exits 2 'wifi-password-file|unknown option --psk' "${wifi[@]}" --wifi home $mistake
	[[ $said != *sesame* ]]
done
exits 2 'at most 32 bytes.*has 33' "${wifi[@]}" --wifi-open --wifi "a$(printf 'é%.0s' {1..16})"
for network in $'home\r' $'\xef\xbb\xbfhome'; do exits 2 'line end or a byte order mark' "${wifi[@]}" --wifi-open --wifi "$network"; done
exits 2 'needs --wifi-country' provision radio rover "${options[@]}" --wifi home --wifi-open
for country in UK USA 'G.'; do exits 2 'not a country' "${wifi[@]}" --wifi home --wifi-open --wifi-country "$country"; done
exits 2 'name the network' "${wifi[@]}"
exits 2 'not both' "${wifi[@]}" --wifi home --wifi-open --wifi-password-file password
echo 'open sesame' | tee password >rover/password
exits 2 'copied to the robot' "${wifi[@]}" --wifi home --wifi-password-file rover/password
rm rover/password
exits 1 'no NetworkManager' provision base rover "${options[@]}" --in-place --wifi home --wifi-country GB --wifi-open
test ! -e radio/etc/cognet -a ! -e base/etc/cognet

# Text stays text, and the password is in no argument, environment, trace or file but the profile.
# shellcheck disable=SC2016 # not to be expanded
network=' Jo'\''s "café" #1; $(x) \s ' password=' sesame "é" '\''#;$(x)`y` \n\\ %s& '
printf '%s\n' "$password" >password
exits 0 'first boot' strace -f --seccomp-bpf -e trace=execve -v -s 9999 -o started bash -ax "$top/scripts/provision" "${wifi[@]:1}" \
	--wifi "$network" --wifi-password-file password
[[ $said != *sesame* ]]
grep -q 'execve.*"sed"' started
exits 0 "^radio$profile\$" grep -rl 'sesame.*#;' radio started
reads_as "radio$profile" "$network" False "$password"
exits 0 '^600$' stat -c %a "radio$profile"
exits 0 '^.main..WirelessEnabled=true.WWANEnabled=false$' cat radio/var/lib/NetworkManager/NetworkManager.state
exits 0 '^0.1$' cat radio/var/lib/systemd/rfkill/*{wlan,bluetooth}
exits 0 '^options cfg80211 ieee80211_regdom=GB$' cat radio/etc/modprobe.d/cognet-wifi.conf

# The same password from standard input, as editors on Windows save it.
for save in "sed -e 1s/^/\xef\xbb\xbf/ -e s/$/\r\n\x20\r/" 'iconv -f UTF-8 -t UTF-16'; do
	$save password >saved
	rm "radio$profile"
	exits 0 'ends with a space, which is kept.*first boot' "${wifi[@]}" --wifi '1;2;3;' --wifi-hidden <saved
	reads_as "radio$profile" '1;2;3;' True "$password"
done

# At the prompt, it is not shown. It is typed once the prompt is there, when the terminal no longer echoes.
key=$(printf 'aB%.0s' {1..32})
: >terminal
{ timeout 60 sh -c 'until grep -q password: terminal; do sleep 0.05; done' && echo "$key"; } |
	SHELL=$BASH script -qefc "$(printf '%q ' bash -x "$top/scripts/provision" "${wifi[@]:1}" --wifi home)" /dev/null >terminal
exits 1 '^$' grep aBaB terminal
reads_as "radio$profile" home False "$key"

echo '# The firmware reads only the first line.' >>radio/boot/firmware/cmdline.txt
exits 0 'first boot' "${wifi[@]}" --wifi "$(printf 'é%.0s' {1..16})" --wifi-open --wifi-country US
reads_as "radio$profile" éééééééééééééééé False '(open)'
exits 0 '^console=tty1 rootwait resize cfg80211.ieee80211_regdom=US$' head -1 radio/boot/firmware/cmdline.txt

# In an image the profile is root's alone, the FAT partition has only the country, and the file becomes private.
rm -r radio/{boot,usr/bin,var/cache}
make_image 200 radio
mv pi.img r1.img && chmod 644 r1.img
exits 0 'first boot' provision r1.img rover "${options[@]}" --in-place --wifi home --wifi-country DE --wifi-password-file <(printf %s "$password")
exits 0 'Mode: +0600.*User: +0 ' in_image "stat $profile"
in_image "cat $profile" >written
reads_as written home False "$password"
exits 0 '^console=tty1 rootwait cfg80211.ieee80211_regdom=DE$' mtype -i r1.img@@1M ::cmdline.txt
exits 1 '^$' grep -a sesame <(head -c 5M r1.img)
exits 0 '^600$' stat -c %a r1.img
