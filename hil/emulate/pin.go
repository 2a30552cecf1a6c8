package emulate

import (
	"errors"
	"sync"
	"time"

	"periph.io/x/conn/v3/gpio"
)

// Pin is a GPIO input wired to 3.3 V through a normally closed stop button. It
// is pulled up at boot, as some of a Pi's pins are, so an open circuit reads low
// only once a driver has pulled it down. Any goroutine may work the switches.
type Pin struct {
	name string

	mu                   sync.Mutex
	pull                 gpio.Pull
	pressed, cut, broken bool
}

// NewPin returns a pin whose button is released.
func NewPin(name string) *Pin { return &Pin{name: name, pull: gpio.PullUp} }

// Press opens the button's contact, or lets it close again.
func (p *Pin) Press(on bool) { p.set(&p.pressed, on) }

// Cut breaks the wire, or mends it.
func (p *Pin) Cut(on bool) { p.set(&p.cut, on) }

// Fail makes the pin unreadable. As with a real pin, In then fails and
// Read, which has no error to return, says low.
func (p *Pin) Fail(on bool) { p.set(&p.broken, on) }

func (p *Pin) set(fault *bool, on bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	*fault = on
}

// In implements gpio.PinIn.
func (p *Pin) In(pull gpio.Pull, _ gpio.Edge) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.broken {
		return errors.New("input/output error")
	}
	if pull != gpio.PullNoChange {
		p.pull = pull
	}
	return nil
}

// Read implements gpio.PinIn.
func (p *Pin) Read() gpio.Level {
	p.mu.Lock()
	defer p.mu.Unlock()
	open := p.pressed || p.cut
	return gpio.Level(!p.broken && (!open || p.pull != gpio.PullDown))
}

// Pull implements gpio.PinIn.
func (p *Pin) Pull() gpio.Pull {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pull
}

// DefaultPull implements gpio.PinIn.
func (*Pin) DefaultPull() gpio.Pull { return gpio.PullUp }

// WaitForEdge implements gpio.PinIn. The pin has no edge detection.
func (*Pin) WaitForEdge(time.Duration) bool { return false }

// Name implements gpio.PinIn.
func (p *Pin) Name() string { return p.name }

// String implements gpio.PinIn.
func (p *Pin) String() string { return p.name }

// Number implements gpio.PinIn.
func (*Pin) Number() int { return -1 }

// Function implements gpio.PinIn.
func (*Pin) Function() string { return "In" }

// Halt implements gpio.PinIn.
func (*Pin) Halt() error { return nil }
