package bringup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// process is a running program other than this one.
type process struct {
	pid, name string
	args      []string
	files     []string // those that it has open; another user's are hidden from all but root
}

func (p process) String() string { return fmt.Sprintf("%s (pid %s)", p.name, p.pid) }

func (b Board) processes() (all []process) {
	self, _ := os.Readlink(b.Root + "/proc/self")
	for _, folder := range b.list("/proc", "[0-9]*") {
		p := process{pid: filepath.Base(folder), name: b.text(folder + "/comm"), args: strings.Split(b.text(folder+"/cmdline"), "\x00")}
		if p.pid == self {
			continue
		}
		for _, fd := range b.list(folder+"/fd", "*") {
			if target, err := os.Readlink(b.Root + fd); err == nil {
				p.files = append(p.files, target)
			}
		}
		all = append(all, p)
	}
	return all
}

// names reports whether a program was started with a port among its arguments.
func (b Board) names(p process, node string) bool {
	return slices.ContainsFunc(p.args[1:], func(arg string) bool { return b.node(arg) == node || b.node("/dev/"+arg) == node })
}

// console says how a serial port serves as a console, and how to end that.
func (b Board) console(node string, running []process) (what, fix string) {
	name := filepath.Base(node)
	fix = "sudo systemctl mask --now serial-getty@" + name
	if b.isJetson() {
		fix = "sudo systemctl disable --now nvgetty, and " + fix
	}
	isKernels := b.field("/proc/consoles", name+" ") != nil
	for word := range strings.FieldsSeq(b.text("/proc/cmdline")) {
		if value, ok := strings.CutPrefix(word, "console="); ok {
			device, _, _ := strings.Cut(value, ",")
			isKernels = isKernels || b.node("/dev/"+device) == node
		}
	}
	switch {
	case isKernels && b.isPi():
		return "the kernel's console", "remove its console= word from /boot/firmware/cmdline.txt, and reboot"
	case isKernels:
		return "the kernel's console", "remove its console= word from the kernel's command line, then " + fix + ", and reboot"
	}
	for _, p := range running {
		if strings.HasSuffix(p.name, "getty") && b.names(p, node) {
			return "a login console, run by " + p.String(), fix
		}
	}
	return "", ""
}

// portDaemons run as other users, so only their arguments show which port they have.
var portDaemons = []string{"gpsd", "hciattach", "btattach", "pppd", "slcand"}

// holders names the programs that have a serial port, as far as can be seen.
func (b Board) holders(node string, running []process) (names []string) {
	locker := b.text("/run/lock/LCK.." + filepath.Base(node))
	for _, p := range running {
		// An emulator keeps its pty open, and is the device rather than another user of it.
		isFarEnd := strings.HasPrefix(node, "/dev/pts/") && slices.ContainsFunc(p.files, func(file string) bool { return filepath.Base(file) == "ptmx" })
		if slices.Contains(p.files, node) && !isFarEnd || p.pid == locker || slices.Contains(portDaemons, p.name) && b.names(p, node) {
			names = append(names, p.String())
		}
	}
	return names
}
