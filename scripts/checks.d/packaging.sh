#!/usr/bin/env bash
# Checks the arguments of the release scripts, and provisions small folders and
# images. Whatever takes a cross build or a boot is in scripts/check-release.
set -Eeuo pipefail
top=$(realpath "$(dirname "$0")/../..")
# shellcheck source=scripts/lib.sh
. "$top/scripts/lib.sh"
PATH=$top/scripts:$PATH:/usr/sbin
work=$(mktemp -d) said=''
trap 'rm -rf "$work"' EXIT
trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND"; echo "last output: $said"' ERR

arch=$(dpkg --print-architecture)
mkdir -p "$work"/package/{DEBIAN,usr/bin,usr/lib/systemd/system}
cp "$(test-program)" "$work/package/usr/bin/cognet"
cd "$work"
cp "$top/packaging/files/cognet.service" package/usr/lib/systemd/system
printf 'Package: cognet\nVersion: 1\nArchitecture: %s\nMaintainer: none\nDescription: none\n' "$arch" >package/DEBIAN/control
dpkg-deb -Znone --root-owner-group -b package cognet.deb >/dev/null
package/usr/bin/cognet new rover >/dev/null
mkdir -p rover/state base/{etc,usr/sbin,var/lib/dpkg}
touch base/usr/sbin/sshd rover/state/token
printf 'Package: dpkg\nArchitecture: %s\n' "$arch" >base/var/lib/dpkg/status
printf '127.0.0.1\tlocalhost\n127.0.1.1\traspberrypi\n' >base/etc/hosts
options=(--name r1 --package cognet.deb)

exits 2 'unknown target sparc' release sparc
exits 2 'not a version' release --version latest
exits 2 'only arm64' build-opencv --arch mips
exits 2 'give a host' deploy
exits 0 'without its cameras' bash -c ". '$top/packaging/lib.sh' && warn_without_opencv package/usr/bin/cognet"
exits 2 'unknown option' deploy -oProxyCommand=x
exits 2 'neither a config file' deploy robot.invalid missing.yaml
exits 2 'needs a value' deploy robot.invalid --package
exits 2 'give --name' provision base rover
exits 2 'give --name' provision base rover --name 'a b'
exits 2 'exists' provision base rover "${options[@]}" --output rover
exits 2 'inside' provision base rover "${options[@]}" --output base/copy
exits 2 'not a public key' provision base rover "${options[@]}" --ssh-key rover/robot.yaml
for script in release build-opencv provision deploy check-release; do
	exits 0 "^Usage: scripts/$script" $script --help
done

# Under fakeroot a plain file passes for a block device.
with_card() { fakeroot sh -c 'rm -f card && mknod card b 240 0 && exec "$@"' - "$@"; }
exits 2 'card is a block device' with_card provision card rover "${options[@]}"
exits 2 'card is a block device' with_card provision card rover "${options[@]}" --in-place
exits 2 'card is a block device' with_card provision base rover "${options[@]}" --output card
test ! -s card

# A config that would fail on the robot leaves no copy behind.
echo 'extends: rover/robot.yaml' >layered.yaml
exits 1 'give their folder' provision base layered.yaml "${options[@]}"
# shellcheck disable=SC2016 # cognet expands it
echo 'mqtt: {username: owner, password: "${SECRET}"}' >secret.yaml
exits 1 'SECRET.*--environment' env SECRET=only-here provision base secret.yaml "${options[@]}"
echo 'export SECRET=x' >exported.env
exits 1 'exported.env:1: write NAME=value' provision base secret.yaml "${options[@]}" --environment exported.env
exits 1 'no ext4 partition' provision cognet.deb rover "${options[@]}"
test -z "$(find . -maxdepth 1 -name 'r1*' -o -name '.provision*')"

# A link in a root file system does not lead into this machine's files.
cp -a base linked && mkdir outside && ln -s "$work/outside" linked/etc/systemd
exits 1 'a link leads' provision linked rover "${options[@]}"
test -z "$(ls outside)"

# A Jetson's root file system, with variables saved on Windows.
cp -a base jetson && touch jetson/etc/nv_tegra_release
printf '# mine\r\nSECRET="a b"\r\n' | iconv -t UTF-16 >windows.env
exits 0 'first boot' provision jetson secret.yaml "${options[@]}" --environment windows.env
exits 0 '^/dev/null$' readlink r1-rootfs/etc/systemd/system/nvgetty.service
exits 0 $'^# mine\nSECRET="a b"$' cat r1-rootfs/etc/cognet/environment
exits 0 '^750.600$' stat -c %a r1-rootfs/etc/cognet r1-rootfs/etc/cognet/environment
exits 0 'robot r1 has' env SECRET=x r1-rootfs/usr/bin/cognet check r1-rootfs/etc/cognet/robot.yaml
test ! -e jetson/etc/cognet

# A Raspberry Pi's image, provisioned twice.
# make_image MIB [FOLDER]
make_image() {
	rm -f pi.img && truncate -s "$1M" pi.img
	printf '2048,8192,c\n10240,,L\n' | sfdisk --quiet pi.img
	mformat -i pi.img@@1M -T 8192 ::
	printf '[cm4]\notg_mode=1' | mcopy -i pi.img@@1M - ::config.txt
	echo 'console=serial0,115200 console=tty1 rootwait' | mcopy -i pi.img@@1M - ::cmdline.txt
	mke2fs -qF -t ext4 -E offset=5242880 -d "${2:-base}" pi.img "$(($1 - 5))M"
}
in_image() { debugfs -R "$1" 'r1.img?offset=5242880' 2>/dev/null; }
make_image 20
exits 1 'MiB are needed' provision pi.img rover "${options[@]}"
make_image 200
xz -0 pi.img
echo 'ssh-ed25519 AAAAC3 owner' >key.pub
exits 0 'first boot' provision pi.img.xz rover "${options[@]}" --ssh-key key.pub
exits 0 'first boot' provision r1.img rover --name r2 --package cognet.deb --ssh-key key.pub --in-place --i2c-speed 400000
exits 0 '' e2fsck -fn 'r1.img?offset=5242880'
exits 0 '^console=tty1 rootwait$' mtype -i r1.img@@1M ::cmdline.txt
exits 0 '^.cm4..otg_mode=1.# cognet: begin[^#]*.all..dtparam=i2c_arm=on.dtparam=i2c_arm_baudrate=400000.enable_uart=1.# cognet: end$' mtype -i r1.img@@1M ::config.txt
exits 0 'localhost.127.0.1.1.r2$' in_image 'cat /etc/hosts'
exits 0 'name: "r2"' in_image 'cat /etc/cognet/robot.yaml'
exits 0 '^ssh-ed25519 AAAAC3 owner$' in_image 'cat /root/.ssh/authorized_keys'
exits 0 'Mode: +0755.*User: +0 ' in_image 'stat /usr/bin/cognet'
exits 0 /usr/lib/systemd/system/cognet.service in_image 'stat /etc/systemd/system/multi-user.target.wants/cognet.service'
exits 0 main.go in_image 'ls /etc/cognet/project'
exits 0 '^$' in_image 'ls /etc/cognet/project/state'

# shellcheck source=packaging/checks/systems.sh
. "$top/packaging/checks/systems.sh"
# shellcheck source=packaging/checks/wifi.sh
. "$top/packaging/checks/wifi.sh"
# shellcheck source=packaging/checks/rights.sh
. "$top/packaging/checks/rights.sh"
