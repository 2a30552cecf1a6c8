package drivers

import (
	"errors"
	"fmt"
	"time"

	"periph.io/x/conn/v3/gpio"
)

const (
	// EdgeQueue is how many edges wait to be read. One more pushes the oldest out.
	EdgeQueue = 1024
	// mostEdgePins is how many lines the kernel takes in one request.
	mostEdgePins = 64
)

// Output is a GPIO line that a driver drives. It is no dead man's switch: on
// most boards the line keeps its level after Close, and after the process dies.
type Output interface {
	Set(high bool) error
	// Close lets others open the line. Set a safe level first.
	Close() error
}

// OutputOpener is implemented by Buses that have output pins.
type OutputOpener interface {
	Output(pin string, high bool) (Output, error)
}

// Output opens a pin, such as GPIO17, and drives it to its first level. Nobody
// else can open the pin until the caller closes it.
func (e Env) Output(pin string, high bool) (Output, error) {
	opener, ok := e.Buses.(OutputOpener)
	if !ok {
		return nil, e.lacks("output pin "+pin, "OutputOpener")
	}
	return opener.Output(pin, high)
}

// Edge is a change of an input pin's level.
type Edge struct {
	// Pin is the pin's index among those given to Env.Edges.
	Pin    int
	Rising bool
	// At is when the kernel saw the change, however much later it is read. It
	// is not on the Clock's scale: use only the difference between two edges.
	At time.Duration
	// Lost says that edges before this one are missing, so a count or a pulse
	// that spans the gap is wrong.
	Lost bool
}

// Edges is the queue of the rising and falling edges of some pins, oldest first.
type Edges interface {
	// Read waits until there is an edge, and moves as many as fit. It returns 0
	// and no error when the timeout passes. A timeout of zero does not wait.
	Read(into []Edge, timeout time.Duration) (int, error)
	// High reads a pin's level now, by its index.
	High(pin int) (bool, error)
	Close() error
}

// EdgeOpener is implemented by Buses that report edges.
type EdgeOpener interface {
	Edges(pull gpio.Pull, pins ...string) (Edges, error)
}

// Edges opens up to 64 pins of one GPIO chip as inputs, without debouncing.
// Open an encoder's two pins together, so that their edges come in order.
// Nobody else can open the pins until the caller closes them. A pull that the
// board is known to lack is an error that wraps errors.ErrUnsupported.
func (e Env) Edges(pull gpio.Pull, pins ...string) (Edges, error) {
	if len(pins) == 0 || len(pins) > mostEdgePins {
		return nil, fmt.Errorf("the edges of %d pins cannot be watched together: name from 1 to %d", len(pins), mostEdgePins)
	}
	opener, ok := e.Buses.(EdgeOpener)
	if !ok {
		return nil, e.lacks("the edges of "+pins[0], "EdgeOpener")
	}
	return opener.Edges(pull, pins...)
}

// lacks is the error for Buses that do not implement an optional interface.
func (e Env) lacks(what, opener string) error {
	return fmt.Errorf("these buses (%T) cannot open %s: make them implement drivers.%s: %w", e.Buses, what, opener, errors.ErrUnsupported)
}
