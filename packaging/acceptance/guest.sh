# shellcheck shell=bash disable=SC2154 # the variables are those of scripts/check-release
# The Debian system that scripts/check-release provisions and boots.

# cached_root NAME WHAT OPTION... SUITE prints a folder with a Debian system, which mmdebstrap builds the first time.
cached_root() {
	local folder=$CACHE/$1
	if [ ! -d "$folder" ]; then
		say "Building $2"
		mkdir -p "$CACHE"
		as_root rm -rf --one-file-system "$folder.part"
		as_root mmdebstrap --quiet --mode=unshare --variant=apt --dpkgopt=force-unsafe-io "${@:3}" "$folder.part" >&2 || return
		as_root mv "$folder.part" "$folder"
	fi
	echo "$folder"
}

# guest_root prints a folder with a minimal Debian 12: systemd, an SSH server and a kernel.
guest_root() {
	# shellcheck disable=SC2016 # the hooks' own shell expands $1
	cached_root guest-1 "a Debian 12 system to boot" \
		--include=systemd-sysv,udev,dbus,passwd,sudo,openssh-server,linux-image-cloud-amd64,initramfs-tools \
		--essential-hook='mkdir -p "$1/etc/initramfs-tools/conf.d"' \
		--essential-hook='printf "MODULES=list\nCOMPRESS=gzip\n" >"$1/etc/initramfs-tools/conf.d/small"' \
		--customize-hook='printf "virtio_pci\nvirtio_blk\n" >>"$1/etc/initramfs-tools/modules"' \
		--customize-hook='chroot "$1" update-initramfs -u' \
		bookworm
}

# make_image FILE lays the system out as Raspberry Pi OS is: a FAT partition with config.txt, then the root.
make_image() {
	local root network=$work/network
	root=$(guest_root)
	truncate -s 900M "$1"
	printf '2048,65536,c\n67584,,L\n' | sfdisk --quiet "$1"
	mformat -i "$1@@1M" -T 65536 ::
	echo arm_64bit=1 | mcopy -i "$1@@1M" - ::config.txt
	echo console=serial0,115200 console=tty1 rootwait | mcopy -i "$1@@1M" - ::cmdline.txt
	as_root mke2fs -qF -t ext4 -E offset=$((67584 * 512)) -d "$root" "$1" 860M

	# The network comes up only once the robot is ready, so any answer shows that it started without one.
	mkdir -p "$network"/etc/systemd/{network,system/{multi-user.target.wants,systemd-networkd.service.d}}
	printf '[Match]\nType=ether\n[Network]\nAddress=10.0.2.15/24\n' >"$network/etc/systemd/network/wired.network"
	printf '[Unit]\nAfter=cognet.service\n' >"$network/etc/systemd/system/systemd-networkd.service.d/late.conf"
	ln -s /lib/systemd/system/systemd-networkd.service "$network/etc/systemd/system/multi-user.target.wants"
	open_target "$1" "$1"
	root_add "$network"
}

# boot IMAGE starts a guest that can reach nothing, and can be reached on two loopback ports.
# Its second serial port leads to an emulated motor controller.
boot() {
	local root
	root=$(guest_root)
	ssh_port=$(free_port) mqtt_port=$(free_port)
	background env MQTT_PASSWORD=unused "$(static amd64)" hil serve "$top/packaging/acceptance/robot.yaml" --links "$work/links"
	eventually test -e "$work/links/base"
	background qemu-system-x86_64 -nodefaults -display none -accel tcg -m 768 -no-reboot \
		-kernel "$root/vmlinuz" -initrd "$root/initrd.img" -append "root=/dev/vda2 rw console=ttyS0 quiet no_timer_check" \
		-drive "file=$1,format=raw,if=virtio,cache=unsafe" -device virtio-rng-pci \
		-serial "file:$work/console.log" -chardev "serial,id=base,path=$(realpath "$work/links/base")" -serial chardev:base \
		-nic "user,model=virtio-net-pci,restrict=on,hostfwd=tcp:127.0.0.1:$ssh_port-:22,hostfwd=tcp:127.0.0.1:$mqtt_port-:1883"
	cat >"$work/ssh_config" <<CONFIG
Host robot
  HostName 127.0.0.1
  Port $ssh_port
  User root
  IdentityFile $work/key
  IdentitiesOnly yes
  BatchMode yes
  StrictHostKeyChecking accept-new
  UserKnownHostsFile $work/known_hosts
  LogLevel error
CONFIG
}

guest() { ssh -n -F "$work/ssh_config" -o ConnectTimeout=30 -o ControlMaster=auto -o ControlPersist=60 -o "ControlPath=$work/ssh" robot "$@"; }

# retained TOPIC prints a message of the guest's broker.
retained() { timeout 20 mosquitto_sub -h 127.0.0.1 -p "$mqtt_port" -u owner -P "two words" -C 1 -t "cognet/field-1/$1"; }

deploy() { "$top/scripts/deploy" robot --ssh-config "$work/ssh_config" "$@" </dev/null; }
