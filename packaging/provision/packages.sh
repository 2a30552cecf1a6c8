# shellcheck shell=bash disable=SC2154 # work and overlay are the caller's
# The packages that a provisioned system installs at its first boot.

# camera_plugins BOARD prints the GStreamer packages for a robot with cameras. A board always gets the one
# for its CSI connector, so that such a camera can be added without a network.
camera_plugins() {
	echo gstreamer1.0-plugins-{base,good}
	if [ "$1" = jetson ]; then
		echo nvidia-l4t-gstreamer
	elif [ "$1" = raspberry-pi ] || grep -rqE '^[^#]*(csi:pi|libcamerasrc)' --include='*.y*ml' --include=environment "$overlay/etc/cognet"; then
		echo gstreamer1.0-libcamera
	fi
}

# stage_packages PACKAGE ARCH BOARD
stage_packages() {
	local waiting=$overlay/var/cache/cognet-first-boot units=/usr/lib/systemd/system plugins
	mkdir -p "$waiting"
	cp "$1" "$waiting/cognet.deb"
	if [ -n "$(package_system "$1")" ]; then
		read -rd '' -a plugins < <(camera_plugins "$3") || true
		fetch_dependencies "$1" "$2" "$waiting" "${plugins[@]}"
	fi
	# The service and its rules must be there when the boot begins. dpkg then takes these files over.
	dpkg-deb --fsys-tarfile "$1" | tar -C "$overlay" --no-same-owner -x ./usr/bin ./usr/lib
	put /etc/systemd/system/cognet-first-boot.service 644 <"$top/packaging/files/cognet-first-boot.service"
	unit_link multi-user.target.wants/cognet-first-boot.service ../cognet-first-boot.service
	unit_link multi-user.target.wants/cognet.service $units/cognet.service
}

# copy_apt_state FOLDER copies the system's list of packages, its sources and their keys, for this machine's apt.
copy_apt_state() {
	local apt=$1 folder file
	mkdir -p "$apt"/{var/lib/dpkg,var/lib/apt/lists/partial,var/cache/apt/archives/partial}
	root_read /var/lib/dpkg/status >"$apt/var/lib/dpkg/status"
	for folder in /etc/apt/{sources.list.d,preferences.d,trusted.gpg.d,keyrings} /usr/share/keyrings; do
		mkdir -p "$apt$folder"
		while read -r file; do root_read "$folder/$file" >"$apt$folder/$file"; done < <(root_list "$folder")
	done
	for file in /etc/apt/{sources.list,trusted.gpg}; do root_read "$file" >"$apt$file"; done
	for file in "$apt"/usr/share/keyrings/*.gpg; do # these are often links
		if [[ ! -s $file && -s ${file%.gpg}.pgp ]]; then cp "${file%.gpg}.pgp" "$file"; fi
	done
	find "$apt/etc" -type f -empty -delete
	# Until a Jetson has booted, NVIDIA's source has <SOC> for its chip. All that run JetPack 6 have the t234.
	find "$apt/etc/apt" -type f -path '*/sources.list*' -exec sed -i -E -e "s#(signed-by[=:] *)/#\1$apt/#I" -e 's/<SOC>/t234/' {} +
}

# fetch_dependencies PACKAGE ARCH FOLDER [NAME...] downloads what a package needs and the system lacks,
# and the named packages, from the system's own apt sources, so that its first boot needs no network.
fetch_dependencies() {
	local apt=$work/apt
	copy_apt_state "$apt"
	cp "$1" "$apt/package.deb"
	local options=(-qq -y -o "Dir=$apt" -o "Dir::State::status=$apt/var/lib/dpkg/status" -o "APT::Architecture=$2" -o "APT::Architectures=$2"
		-o APT::Sandbox::User=root -o Acquire::Languages=none -o APT::Update::Error-Mode=any)
	say "Fetching what $(basename "$1") needs"
	apt-get "${options[@]}" update || fail "the system's apt sources cannot be read from here: check this machine's network and clock"
	# What is installed stays as it is, above all the board's own camera stack.
	local name wanted=()
	for name in "${@:4}"; do
		if [ "$(dpkg-query --admindir="$apt/var/lib/dpkg" -W -f '${db:Status-Status}' "$name" 2>/dev/null)" != installed ]; then wanted+=("$name"); fi
	done
	apt-get "${options[@]}" install --download-only --no-install-recommends "$apt/package.deb" "${wanted[@]}" >&2 ||
		fail "the system's apt sources lack what its cameras need, as apt says above: repair them, or give the static package with --package, and run scripts/build-opencv on the board"
	find "$apt/var/cache/apt/archives" -name '*.deb' -exec mv -t "$3" {} +
}
