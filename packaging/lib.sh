# shellcheck shell=bash
# Sourced by the scripts that build, provision and deploy, after scripts/lib.sh.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/cognet
PATH=$PATH:/usr/sbin:/sbin

# shellcheck source=packaging/systems.sh
. "$(dirname "${BASH_SOURCE[0]}")/systems.sh"

# elf_arch prints the CPU that a program is for, by Debian's name.
elf_arch() {
	case $(od -An -tx1 -N20 "$1" | tr -d ' \n') in
	7f454c46*3e00) echo amd64 ;;
	7f454c46*b700) echo arm64 ;;
	7f454c46*2800) echo armhf ;;
	*) echo unknown ;;
	esac
}

host_arch() { elf_arch "$BASH"; }

# checkout_version is the tag, or else sorts after the last tag and by date.
checkout_version() {
	local tag date
	if tag=$(git describe --tags --exact-match --match 'v[0-9]*' 2>/dev/null) && git diff --quiet HEAD; then
		echo "${tag#v}"
		return
	fi
	tag=$(git describe --tags --abbrev=0 --match 'v[0-9]*' 2>/dev/null) || tag=v0.0.0
	date=$(TZ=UTC git log -1 --date=format-local:%Y%m%d%H%M%S --format=%cd.%h 2>/dev/null) || date=unknown
	echo "${tag#v}+$date"
}

# build_program OUTPUT VERSION [FLAG...] builds the main package in this folder, or in $PACKAGE.
build_program() {
	go build -trimpath -ldflags "-s -w -X github.com/cognet-robot/cognet/internal/host/version.release=v$2" \
		-o "$1" "${@:3}" "${PACKAGE:-.}"
}

# newest_package FOLDER ARCH [SYSTEM] prints the package that scripts/release built last: the
# static one, or the one with cameras for that system.
newest_package() {
	local file newest='' suffix=${3:+$(camera_suffix "$3")}
	for file in "$1/cognet$suffix"_*_"$2".deb; do
		if [ -f "$file" ] && [[ -z $newest || $file -nt $newest ]]; then newest=$file; fi
	done
	[ -n "$newest" ] || fail "$1 has no cognet$suffix package for $2: run scripts/release ${2/armhf/armv7}$suffix, or give one with --package"
	echo "$newest"
}

# package_system FILE prints the system that a camera package is for, and nothing for a static one.
package_system() {
	local system
	[ "$(dpkg-deb -f "$1" Package)" = cognet-opencv ] || return 0
	system=$(dpkg-deb -f "$1" Built-For-System)
	echo "${system:-debian12}" # whose packages may lack the field
}

# check_package FILE ARCH SYSTEM
check_package() {
	local arch system advice="the static package"
	[[ $(dpkg-deb -f "$1" Package 2>/dev/null) =~ ^cognet(-opencv)?$ ]] || fail "$1 is not the package cognet or cognet-opencv: give one from scripts/release"
	arch=$(dpkg-deb -f "$1" Architecture) system=$(package_system "$1")
	[ "$arch" = "$2" ] || fail "$1 is for $arch, and the robot is $2: give the $2 package"
	if has_camera_package "$3"; then advice="the package from scripts/release $2$(camera_suffix "$3")"; fi
	[[ -z $system || $system = "$3" ]] || fail "$1 needs the OpenCV of $system, and the robot has ${3:-an unknown system}: give $advice"
}

# check_program FILE ARCH
check_program() {
	[ "$(elf_arch "$1")" = "$2" ] || fail "$1 is not a program for the robot's $2: build it with CGO_ENABLED=0 GOARCH=${2/armhf/arm} go build"
}

# warn_without_opencv PROGRAM is for a robot that has cameras.
warn_without_opencv() {
	grep -qaE 'libopencv_core\.so\.[0-9]' "$1" ||
		echo "$1 was built without OpenCV, so the robot starts without its cameras: build it with scripts/build-opencv --project" >&2
}

check_config_path() {
	[ -f "$1" ] || [ -f "$1/robot.yaml" ] || bad_usage "$1 is neither a config file nor a folder with a robot.yaml"
}

# copy_project CONFIG FOLDER copies a config file, or a project without its
# history and the state of this machine, to where it is FOLDER/robot.yaml.
copy_project() {
	mkdir -p "$2"
	if [ -f "$1" ]; then
		cp "$1" "$2/robot.yaml"
	else
		local skip=(--exclude=./state --exclude=.git --exclude=__pycache__) size
		size=$(cd "$1" && du -smL "${skip[@]}" . | cut -f1)
		[ "$size" -le 500 ] || fail "$1 holds $size MB, and a project may have 500: move images and recordings out of it"
		tar -C "$1" --dereference --hard-dereference "${skip[@]}" -c . | tar -C "$2" --no-same-owner -x
	fi
	chmod -R u=rwX,go=rX "$2"
}

# machine_config NAME prints /etc/cognet/robot.yaml. Without a name, the project's stands.
machine_config() {
	echo "# What is this machine's own. An update replaces the project and leaves this file alone."
	echo "extends: project/robot.yaml"
	if [ -n "$1" ]; then echo "name: \"$1\""; fi
	echo "state_dir: /var/lib/cognet/state"
}

# plain_text prints a file as an editor on Windows may have saved it, in UTF-8 with Unix line ends.
plain_text() {
	case $(od -An -tx1 -N2 "$1" | tr -d ' ') in
	fffe | feff) iconv -f UTF-16 -t UTF-8 "$1" ;;
	*) cat "$1" ;;
	esac | LC_ALL=C sed -e '1s/^\xef\xbb\xbf//' -e 's/\r$//' | tr '\r' '\n'
}
