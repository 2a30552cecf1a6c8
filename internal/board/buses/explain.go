package buses

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// serialPorts lists the ports that a controller may be on, under their stable
// names where they have one. It opens none.
func serialPorts(dev string) (ports []string) {
	var seen []string
	for _, path := range glob(dev, "serial/by-id/*", "serial[0-9]", "ttyACM*", "ttyUSB*", "ttyAMA*", "ttyTHS*") {
		if target, err := filepath.EvalSymlinks(path); err == nil && !slices.Contains(seen, target) {
			ports, seen = append(ports, path), append(seen, target)
		}
	}
	return ports
}

func (b *board) explain(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s does not exist (%s): plug the controller in, or correct the port", path, present("serial ports", serialPorts(b.dev)))
	case errors.Is(err, unix.EBUSY), errors.Is(err, unix.EWOULDBLOCK):
		return &BusyError{Path: path, Holders: holders(path)}
	case errors.Is(err, fs.ErrPermission):
		return forbidden(path)
	case errors.Is(err, unix.ENOTTY), errors.Is(err, unix.EISDIR):
		return fmt.Errorf("%s is not a serial port (%s): correct the port", path, present("serial ports", serialPorts(b.dev)))
	}
	return fmt.Errorf("opening %s: %w: check its cable", path, err)
}

// accessDenied returns nil if this process may read and write a device.
func accessDenied(path string) error {
	if errors.Is(unix.Access(path, unix.R_OK|unix.W_OK), fs.ErrPermission) {
		return forbidden(path)
	}
	return nil
}

func forbidden(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("%s may not be opened: %w", path, err)
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || stat.Gid == 0 || info.Mode().Perm()&0o060 != 0o060 {
		return fmt.Errorf("%s may be opened only by its owner (mode %04o): give it to a group of yours with a udev rule; if it is a UART, turn off its login console", path, info.Mode().Perm())
	}
	group := strconv.FormatUint(uint64(stat.Gid), 10)
	if g, err := user.LookupGroupId(group); err == nil {
		group = g.Name
	}
	return fmt.Errorf("%s may be opened only by the group %s: run sudo usermod -aG %s $USER, then log in again", path, group, group)
}
