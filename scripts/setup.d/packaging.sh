# shellcheck shell=bash
# Small images are provisioned, and fakeroot plays a block device.
need_debian e2fsprogs fakeroot fdisk mtools pkg-config tzdata xz-utils
# NetworkManager's library reads the Wi-Fi profile, strace looks for the password, and udev runs the rules on made-up devices.
need_debian gir1.2-nm-1.0 python3-gi strace udev umockdev
