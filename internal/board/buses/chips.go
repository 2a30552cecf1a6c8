package buses

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/internal/host/devname"
)

// chip is a GPIO chip, as it was when it was listed.
type chip struct {
	path  string   // its device node
	name  string   // the kernel's, such as gpiochip0
	nodes []string // its names under /dev: a Pi 5 has a link from its chip's old number
	label string   // its driver's name for it, such as pinctrl-rp1
	base  int      // the kernel's number for its first line, or -1
	abi   gpioABI
	lines []line
}

// line is a pin of a GPIO chip.
type line struct {
	chip     *chip
	offset   int
	name     string // it may be empty
	consumer string
	used     bool
}

// position is a name that every line has, such as gpiochip0:17.
func (l line) position() string { return fmt.Sprintf("%s:%d", l.chip.name, l.offset) }

func (c *chip) isPi() bool     { return devname.IsPiChip(c.label) }
func (c *chip) isJetson() bool { return strings.HasPrefix(c.label, "tegra") }

// chips lists every chip that can be read, the board's own first, and why the others cannot be.
func (b *board) chips() (all []*chip, unread error) {
	for _, path := range glob(b.dev, "gpiochip*") {
		c, err := b.readChip(path)
		if err != nil {
			if unread == nil {
				unread = err
			}
			continue
		}
		if i := slices.IndexFunc(all, func(other *chip) bool { return other.name == c.name }); i >= 0 {
			all[i].nodes = append(all[i].nodes, c.nodes...)
		} else if c.isPi() {
			all = slices.Insert(all, 0, c)
		} else {
			all = append(all, c)
		}
	}
	numbered := devname.NumberedChips(filepath.Join(b.class, "gpio"))
	for _, c := range all {
		c.base = c.baseAmong(numbered)
	}
	return all, unread
}

func (b *board) readChip(path string) (*chip, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrPermission) {
		return nil, forbidden(path)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	var info unix.GPIOChipInfo
	if err := b.gpio.ioctl(file.Fd(), unix.GPIO_GET_CHIPINFO_IOCTL, unsafe.Pointer(&info)); err != nil {
		return nil, fmt.Errorf("%s is not a GPIO chip: %w", path, err)
	}
	c := &chip{path: path, name: unix.ByteSliceToString(info.Name[:]), label: unix.ByteSliceToString(info.Label[:]), abi: gpioV2{b.gpio}}
	c.nodes = []string{c.name, filepath.Base(path)}
	if _, err := c.abi.line(file.Fd(), 0); errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOTTY) {
		c.abi = gpioV1{b.gpio}
	}
	for offset := range int(info.Lines) {
		l, err := c.abi.line(file.Fd(), offset)
		if err != nil {
			return nil, fmt.Errorf("%s does not list its lines: %w", path, err)
		}
		l.chip, l.offset = c, offset
		c.lines = append(c.lines, l)
	}
	return c, nil
}

// baseAmong finds the chip by its label and size and, among twins, by its device.
func (c *chip) baseAmong(numbered []devname.NumberedChip) int {
	const longestLabel = 31 // the device node cuts off the rest
	alike := slices.DeleteFunc(slices.Clone(numbered), func(n devname.NumberedChip) bool {
		return n.Label[:min(len(n.Label), longestLabel)] != c.label || n.Lines != len(c.lines)
	})
	if len(alike) > 1 {
		alike = slices.DeleteFunc(alike, func(n devname.NumberedChip) bool { return !n.SharesDeviceWith(c.name) })
	}
	if len(alike) != 1 {
		return -1
	}
	return alike[0].Base
}
