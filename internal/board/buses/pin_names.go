package buses

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/host/devname"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// noSuchPin is the error for a name that means no line.
type noSuchPin struct{ error }

// findLine returns the one line that a pin's name means.
func findLine(chips []*chip, pin string) (line, error) {
	found := candidates(chips, pin)
	if len(found) == 0 {
		return line{}, noSuchPin{unknownPin(chips, pin)}
	} else if len(found) == 1 {
		return found[0], nil
	}
	var positions []string
	for _, l := range found {
		positions = append(positions, l.position())
	}
	return line{}, fmt.Errorf("several pins are called %s: write %s", pin, strings.Join(positions, " or "))
}

// candidates tries the kinds of name in periph's order, so that a name means
// the same pin here as there.
func candidates(chips []*chip, pin string) []line {
	number, isNumber := devname.PinNumber(pin)
	if isNumber {
		pin = fmt.Sprint("GPIO", number)
	}
	piOffset, isPiName := devname.PiLine(pin)
	onPi := linesWhere(chips, func(l line) bool { return isPiName && l.chip.isPi() && l.offset == piOffset })
	if isNumber && len(onPi) > 0 {
		return onPi
	}
	named := linesCalled(chips, func(name string) bool { return name == pin })
	if len(named) == 0 {
		named = linesCalled(chips, func(name string) bool { return strings.EqualFold(name, pin) })
	}
	numbered := linesWhere(chips, func(l line) bool { return isNumber && l.chip.base >= 0 && l.chip.base+l.offset == number })
	switch {
	case len(named) == 1 && len(numbered) == 1 && named[0] != numbered[0] && numbered[0].chip.isJetson():
		// A Jetson Nano's GPIO12 is header pin 15 by its name and pin 37 by its number, and guides use both.
		return append(named, numbered...)
	case len(named) > 0:
		return named
	}
	return append(onPi, numbered...)
}

// linesCalled prefers a pin controller's line to those of the same name on other chips.
func linesCalled(chips []*chip, matches func(name string) bool) []line {
	found := linesWhere(chips, func(l line) bool {
		return l.hasName() && matches(l.name) || slices.ContainsFunc(l.chip.nodes, func(node string) bool {
			return matches(fmt.Sprintf("%s:%d", node, l.offset)) || l.hasName() && matches(node+"-"+l.name)
		})
	})
	preferred := slices.DeleteFunc(slices.Clone(found), func(l line) bool { return !strings.HasPrefix(l.chip.label, "pinctrl-") })
	if len(preferred) > 0 {
		return preferred
	}
	return found
}

// hasName is false too for what device trees write in place of a name.
func (l line) hasName() bool { return l.name != "" && l.name != "-" && l.name != "_" }

func linesWhere(chips []*chip, wanted func(line) bool) (found []line) {
	for _, c := range chips {
		for _, l := range c.lines {
			if wanted(l) {
				found = append(found, l)
			}
		}
	}
	return found
}

func unknownPin(chips []*chip, pin string) error {
	if len(chips) == 0 {
		return fmt.Errorf("there is no pin %s, because no /dev/gpiochip* can be read: run on the robot's board, or use --sim", pin)
	}
	var names, ranges []string
	for _, l := range linesWhere(chips, line.hasName) {
		names = append(names, l.name)
	}
	for _, c := range chips {
		last := len(c.lines) - 1
		switch {
		case c.isPi():
			ranges = append(ranges, "GPIO0 to GPIO27 or a place on the header such as P1_11")
		case c.base >= 0:
			ranges = append(ranges, fmt.Sprintf("GPIO%d to GPIO%d", c.base, c.base+last))
		default:
			ranges = append(ranges, fmt.Sprintf("%s:0 to %[1]s:%d", c.name, last))
		}
	}
	return fmt.Errorf("there is no pin %s (%s; %s): gpioinfo lists them all%s",
		pin, present("named pins", names), present("numbered pins", ranges), suggest.Hint(pin, names))
}
