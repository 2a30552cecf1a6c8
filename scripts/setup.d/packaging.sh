# shellcheck shell=bash
# Small images are provisioned, and fakeroot plays a block device.
need_debian e2fsprogs fakeroot fdisk mtools pkg-config tzdata xz-utils
# NetworkManager's library reads the Wi-Fi profile, and strace looks for the password. udev runs the rules on
# umockdev's devices, and proot puts files into /etc for one command.
need_debian gir1.2-nm-1.0 proot python3-gi strace udev umockdev
