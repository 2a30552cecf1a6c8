package buses

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
)

// consumerPrefix and a process's id label the lines that it has, for gpioinfo and for BusyError.
const consumerPrefix = "cognet-"

func ourLabel() string { return fmt.Sprint(consumerPrefix, os.Getpid()) }

// lineRequest asks for lines of one chip, as one output or as inputs.
type lineRequest struct {
	output bool
	high   bool // an output's first level
	pull   gpio.Pull
	edge   gpio.Edge

	name    string // for errors
	offsets []uint32
}

// heldLines are lines that this process has until it closes them.
type heldLines interface {
	drivers.Output
	drivers.Edges
}

// gpioABI is a version of the kernel's interface to a chip, whose node is open as fd.
type gpioABI interface {
	line(fd uintptr, offset int) (line, error)
	request(fd uintptr, r lineRequest) (heldLines, error)
}

// Output implements drivers.OutputOpener. The kernel sets the level and the
// direction together, so the pin never shows the wrong level.
func (b *board) Output(pin string, high bool) (drivers.Output, error) {
	held, _, err := b.request([]string{pin}, lineRequest{output: true, high: high})
	return held, err
}

// Edges implements drivers.EdgeOpener.
func (b *board) Edges(pull gpio.Pull, pins ...string) (drivers.Edges, error) {
	held, _, err := b.request(pins, lineRequest{pull: pull, edge: gpio.BothEdges})
	return held, err
}

// request takes pins of one chip for this process alone. It looks their names up
// afresh, because a chip that is replugged may have another number.
func (b *board) request(pins []string, r lineRequest) (heldLines, []line, error) {
	lines, err := b.freeLines(pins)
	if err != nil {
		return nil, nil, err
	}
	c := lines[0].chip
	r.name = strings.Join(pins, " and ")
	for _, l := range lines {
		r.offsets = append(r.offsets, uint32(l.offset))
	}
	pulls := r.pull == gpio.PullUp || r.pull == gpio.PullDown
	if c.isJetson() && pulls { // a new kernel would accept the request and ignore it
		return nil, nil, fmt.Errorf("a Jetson cannot set the pull of %s (%w)", r.name, errors.ErrUnsupported)
	} else if c.isJetson() {
		r.pull = gpio.PullNoChange
	}
	file, err := os.OpenFile(c.path, os.O_RDWR, 0)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	held, err := c.abi.request(file.Fd(), r)
	switch {
	case errors.Is(err, unix.EBUSY):
		return nil, nil, &BusyError{Path: c.path, part: r.name}
	case errors.Is(err, errNoPulls):
		return nil, nil, fmt.Errorf("%s: %w", r.name, err)
	case err != nil:
		return nil, nil, fmt.Errorf("%s refuses %s (%w): not every pin can be an input, be an output or report edges, so try another", c.path, r.name, err)
	}
	for i, l := range lines {
		b.lineNames.Store(l.position(), pins[i])
	}
	return held, lines, nil
}

// freeLines finds pins that are all different, on one chip, and not in use.
func (b *board) freeLines(pins []string) (lines []line, err error) {
	chips, unread := b.chips()
	for i, pin := range pins {
		l, err := findLine(chips, pin)
		switch {
		case err != nil:
			return nil, errors.Join(unread, err)
		case l.used:
			return nil, b.busyLine(pin, l)
		case i > 0 && l.chip != lines[0].chip:
			return nil, fmt.Errorf("%s is on %s and %s on %s: choose pins of one chip", pins[0], lines[0].chip.path, pin, l.chip.path)
		case slices.Contains(lines, l):
			return nil, fmt.Errorf("%s is the same pin as %s: give each signal a pin of its own", pin, pins[slices.Index(lines, l)])
		}
		lines = append(lines, l)
	}
	return lines, nil
}

func (b *board) busyLine(pin string, l line) error {
	if first, known := b.lineNames.Load(l.position()); known && l.consumer == ourLabel() && first != pin {
		return secondName(pin, first)
	}
	pid, isCognet := strings.CutPrefix(l.consumer, consumerPrefix)
	if !isCognet {
		return fmt.Errorf("%s is in use by %q, which is a driver of the kernel or another program: free it, or choose another pin", pin, l.consumer)
	}
	return &BusyError{Path: l.chip.path, part: pin, Holders: holdersOf(func(folder, _, opened string) bool {
		return filepath.Base(folder) == pid && strings.HasPrefix(opened, "anon_inode:gpio-")
	})}
}

// secondName is for a clash that a config's check cannot see, because only the board knows both names.
func secondName(pin string, first any) error {
	return fmt.Errorf("%s is the same pin as %s, which is in use: give each device a pin of its own", pin, first)
}

func checkIndex(pin, opened int) error {
	if pin < 0 || pin >= opened {
		return fmt.Errorf("there is no pin at index %d: %d were opened", pin, opened)
	}
	return nil
}
