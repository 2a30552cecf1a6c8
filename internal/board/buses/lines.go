package buses

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/warthog618/go-gpiocdev/uapi"
	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/internal/host/devname"
)

// consumerPrefix and a process's id label the lines that it has, for gpioinfo and for BusyError.
const consumerPrefix = "cognet-"

// line is a pin of a GPIO chip.
type line struct {
	chip     string // its device node
	offset   int
	name     string // it may be empty
	consumer string
	used     bool
}

// position is a name that every line has, such as gpiochip0:17.
func (l line) position() string { return fmt.Sprintf("%s:%d", filepath.Base(l.chip), l.offset) }

// lines lists the lines of every chip that can be read, and why the others cannot.
func (b *board) lines() (all []line, unread error) {
	var seen []string
	for _, path := range glob(b.dev, "gpiochip*") {
		chip, err := filepath.EvalSymlinks(path) // a Pi 5 has a link from its chip's old number
		if err != nil || slices.Contains(seen, chip) {
			continue
		}
		seen = append(seen, chip)
		lines, err := linesOf(chip)
		if all = append(all, lines...); unread == nil {
			unread = err
		}
	}
	return all, unread
}

func linesOf(chip string) (lines []line, err error) {
	file, err := os.OpenFile(chip, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrPermission) {
		return nil, forbidden(chip)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := uapi.GetChipInfo(file.Fd())
	if err != nil {
		return nil, fmt.Errorf("%s is not a GPIO chip: %w", chip, err)
	}
	for offset := range int(info.Lines) {
		l, err := uapi.GetLineInfo(file.Fd(), offset)
		if err != nil {
			return nil, fmt.Errorf("%s does not list its lines (%w): output pins and edges need Linux 5.10 or later", chip, err)
		}
		lines = append(lines, line{chip, offset, uapi.BytesToString(l.Name[:]), uapi.BytesToString(l.Consumer[:]), l.Flags.IsUsed()})
	}
	return lines, nil
}

// findLine returns the one line that a pin's name means.
func findLine(all []line, pin string) (line, error) {
	var found line
	var positions, names []string
	for _, l := range all {
		if l.name != "" {
			names = append(names, l.name)
		}
		if strings.EqualFold(l.position(), pin) || l.name != "" && strings.EqualFold(l.name, devname.Pin(pin)) {
			found, positions = l, append(positions, l.position())
		}
	}
	switch {
	case len(positions) == 1:
		return found, nil
	case len(positions) > 1:
		return line{}, fmt.Errorf("several pins are called %s: write %s", pin, strings.Join(positions, " or "))
	case len(all) == 0:
		return line{}, fmt.Errorf("there is no pin %s, because no /dev/gpiochip* can be read: run on the robot's board, or use --sim", pin)
	}
	return line{}, fmt.Errorf("there is no pin %s (%s): gpioinfo lists them all, and one without a name is written like gpiochip0:17", pin, present("named pins", names))
}

// request takes pins of one chip for this process alone. It uses the library's
// system calls and not its Line, whose reader never reports a chip that is gone.
func (b *board) request(pins []string, r uapi.LineRequest) (taken descriptor, offsets []uint32, err error) {
	all, unread := b.lines()
	var chip string
	for i, pin := range pins {
		l, err := findLine(all, pin)
		switch {
		case err != nil:
			return taken, nil, errors.Join(unread, err)
		case l.used:
			return taken, nil, busyLine(pin, l)
		case i > 0 && l.chip != chip:
			return taken, nil, fmt.Errorf("%s is on %s and %s on %s: choose pins of one chip", pins[0], chip, pin, l.chip)
		case slices.Contains(offsets, uint32(l.offset)):
			return taken, nil, fmt.Errorf("%s is named twice: give each signal a pin of its own", pin)
		}
		chip, offsets = l.chip, append(offsets, uint32(l.offset))
	}
	r.Lines = uint32(copy(r.Offsets[:], offsets))
	copy(r.Consumer[:], fmt.Sprint(consumerPrefix, os.Getpid()))
	name := strings.Join(pins, " and ")
	file, err := os.OpenFile(chip, os.O_RDWR, 0)
	if err != nil {
		return taken, nil, err
	}
	defer file.Close()
	if err := uapi.GetLine(file.Fd(), &r); errors.Is(err, unix.EBUSY) {
		return taken, nil, &BusyError{Path: chip, part: name}
	} else if err != nil {
		return taken, nil, fmt.Errorf("%s refuses %s (%w): not every pin can be an output or report edges, so try another", chip, name, err)
	}
	taken, err = newDescriptor(int(r.Fd), name)
	return taken, offsets, err
}

func busyLine(pin string, l line) error {
	pid, ours := strings.CutPrefix(l.consumer, consumerPrefix)
	if !ours {
		return fmt.Errorf("%s is in use by %q, which is a driver of the kernel or another program: free it, or choose another pin", pin, l.consumer)
	}
	return &BusyError{Path: l.chip, part: pin, Holders: holdersOf(func(folder, _, opened string) bool {
		return filepath.Base(folder) == pid && opened == "anon_inode:gpio-line"
	})}
}
