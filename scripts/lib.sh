# shellcheck shell=bash
# Sourced by the other scripts, from the top of the repository.

# shellcheck disable=SC2034  # used by the scripts that source this one
OPENCV_TAGS=opencv,gocv_specific_modules,gocv_videoio,gocv_calib3d

say() { printf '\n== %s\n' "$*" >&2; }

fail() {
	echo "$(basename "$0"): $*" >&2
	exit 1
}

# The comment at the top of each script is its help.
show_help() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

bad_usage() {
	echo "$(basename "$0"): $*" >&2
	echo "See $0 --help." >&2
	exit 2
}

need_value() { [ -n "${2:-}" ] || bad_usage "$1 needs a value"; }

# tracked lists the repository's files that match, with new ones but without ignored ones.
tracked() { git ls-files --cached --others --exclude-standard "$@"; }

# exits STATUS PATTERN COMMAND... is for checks: it fails unless the command exits with that
# status and its output matches. The output is left in $said.
exits() {
	local status=0
	said=$("${@:3}" 2>&1) || status=$?
	[[ $status = "$1" && $said =~ $2 ]] || { echo "${*:3}: want exit $1 and '$2', got $status" && false; }
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

need_go() {
	if ! command -v go >/dev/null; then
		echo "Go is not installed: get 1.26 or later from https://go.dev/dl/" >&2
		exit 1
	fi
}

# need_debian installs those of the named packages that are missing, and says so first.
need_debian() {
	local package missing=()
	if ! command -v dpkg-query >/dev/null; then
		echo "This is not a Debian-family system, so make sure yourself that it has: $*" >&2
		return
	fi
	for package in "$@"; do
		if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
			missing+=("$package")
		fi
	done
	[ ${#missing[@]} -gt 0 ] || return 0
	say "Installing with apt-get: ${missing[*]}"
	if [ -z "${apt_updated:-}" ]; then
		as_root apt-get update -qq
		apt_updated=1
	fi
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_opencv() {
	need_debian g++ pkg-config libopencv-dev libavformat-dev libswscale-dev libapriltag-dev gstreamer1.0-plugins-base gstreamer1.0-plugins-good
}

# need_npm FOLDER [OPTION...] installs a folder's packages, unless these same ones are there.
need_npm() {
	local folder=$1 wanted stamp=$1/node_modules/.installed
	shift
	wanted=$({ cat "$folder"/package{,-lock}.json && node --version && echo "$*"; } | sha256sum)
	[ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
	npm ci --prefix "$folder" --no-audit --no-fund "$@" || return
	echo "$wanted" >"$stamp"
}

# go_tool prints the path of a Go program at a version, after building it if need be.
go_tool() {
	local package=$1 version=$2
	local folder="${XDG_CACHE_HOME:-$HOME/.cache}/cognet/${package##*/}-$version"
	if [ ! -x "$folder/${package##*/}" ]; then
		say "Building ${package##*/} $version"
		GOBIN=$folder go install "$package@$version" >&2 || return
	fi
	echo "$folder/${package##*/}"
}

# conda_tool is go_tool for conda-forge's build, which saves minutes. It fails without micromamba.
conda_tool() {
	local name=$1 version=$2
	local folder="${XDG_CACHE_HOME:-$HOME/.cache}/cognet/conda-$name-$version"
	if [ ! -x "$folder/bin/$name" ]; then
		command -v micromamba >/dev/null || return
		say "Installing with micromamba: $name $version"
		micromamba create -qy --no-deps -p "$folder" -c conda-forge "$name=$version" >&2 || return
	fi
	echo "$folder/bin/$name"
}
