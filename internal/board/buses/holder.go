package buses

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// BusyError is the error for a port, a pin or a reservation that another process has.
type BusyError struct {
	Path string
	// Holders have it open, as far as we may look.
	Holders []Holder

	part string // what is busy, if it is not the whole of Path
}

func (e *BusyError) Error() string {
	if len(e.Holders) == 0 && e.part != "" {
		return e.part + " is in use by another user's process, such as the cognet service: stop that first"
	}
	if len(e.Holders) == 0 {
		return fmt.Sprintf("%s is in use by another user's process, such as ModemManager or a login console: sudo fuser -v %[1]s names it", e.Path)
	}
	var names []string
	for _, h := range e.Holders {
		names = append(names, h.String())
	}
	return fmt.Sprintf("%s is in use by %s: stop that first", cmp.Or(e.part, e.Path), strings.Join(names, " and "))
}

// Holder is a process that has a device open, by its folder under /proc.
type Holder struct {
	folder, name string
	files        []string
}

func (h Holder) String() string { return fmt.Sprintf("%s (pid %s)", h.name, filepath.Base(h.folder)) }

// Dir returns the process's working directory.
func (h Holder) Dir() string {
	dir, _ := os.Readlink(filepath.Join(h.folder, "cwd")) // empty is our own
	return dir
}

func holders(path string) []Holder {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil
	}
	return holdersOf(func(_, _, opened string) bool { return opened == target })
}

// holdersOf returns the processes with a descriptor that matches. It is given as
// the process's folder, its number there and what it has open.
func holdersOf(matches func(folder, fd, opened string) bool) (all []Holder) {
	for _, folder := range glob("/proc", "[0-9]*") {
		h, holds := Holder{folder: folder}, false
		for _, fd := range glob(folder, "fd/*") {
			opened, _ := os.Readlink(fd)
			h.files = append(h.files, opened)
			holds = holds || matches(folder, filepath.Base(fd), opened)
		}
		if holds {
			command, _ := os.ReadFile(filepath.Join(folder, "comm"))
			h.name = strings.TrimSpace(string(command))
			all = append(all, h)
		}
	}
	return all
}

// Listens returns the TCP addresses at which this process, and no other, is reached.
func (h Holder) Listens() (addresses []netip.AddrPort) {
	for _, table := range []string{"tcp", "tcp6"} {
		// Our own table, because a process in another network namespace cannot be reached.
		text, _ := os.ReadFile("/proc/self/net/" + table) // a kernel may lack IPv6
		for line := range strings.Lines(string(text)) {
			if address, inode, ok := parseListener(line); ok && slices.Contains(h.files, "socket:["+inode+"]") {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

// parseListener reads a line of the kernel's table of TCP sockets, if it is a listener's.
func parseListener(line string) (address netip.AddrPort, inode string, ok bool) {
	const listening = "0A"
	fields := strings.Fields(line)
	if len(fields) < 10 || fields[3] != listening {
		return address, "", false
	}
	host, portText, _ := strings.Cut(fields[1], ":")
	port, portErr := strconv.ParseUint(portText, 16, 16)
	raw, hostErr := hex.DecodeString(host)
	for i := 0; i+4 <= len(raw); i += 4 { // each word is printed as a number
		binary.NativeEndian.PutUint32(raw[i:], binary.BigEndian.Uint32(raw[i:]))
	}
	ip, ok := netip.AddrFromSlice(raw)
	return netip.AddrPortFrom(ip.Unmap(), uint16(port)), fields[9], ok && portErr == nil && hostErr == nil
}
