package emulate

import (
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

// mostPlanned bounds the changes that devices have planned for the future.
const mostPlanned = 4096

// GPIO is a GPIO chip that has a pin for every name. A driver opens pins with
// Output, Edges and Pin; an emulated device hears them with Watch and moves them
// with Drive. An output keeps its level when it is closed, as a Raspberry Pi's
// does. It is safe for concurrent use.
type GPIO struct {
	clock drivers.Clock

	mu      sync.Mutex
	pins    map[string]*gpioPin
	planned []pinChange // in order of time
}

type gpioPin struct {
	name     string
	open     bool
	watchers []func(now time.Duration, high bool)
	output   bool // the level that the host last set

	pull        gpio.Pull
	driven, cut bool
	input       bool // the level that a device last drove
	edges       *gpioEdges
}

type pinChange struct {
	pin  *gpioPin
	at   time.Duration
	high bool
}

// NewGPIO returns a chip whose pins are all low.
func NewGPIO(clock drivers.Clock) *GPIO {
	return &GPIO{clock: clock, pins: map[string]*gpioPin{}}
}

// Watch has changed called whenever the host changes a pin's level.
func (g *GPIO) Watch(pin string, changed func(now time.Duration, high bool)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	p := g.pin(pin)
	p.watchers = append(p.watchers, changed)
}

// Drive sets the level that the host reads from a pin, as of a time that becomes
// the edge's stamp. The time may be a little past, as for an encoder that has
// turned since its last Advance, or still to come, as for the end of an echo.
// A change beyond 4096 that are still to come is dropped.
func (g *GPIO) Drive(pin string, at time.Duration, high bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	i := len(g.planned)
	for i > 0 && g.planned[i-1].at > at {
		i--
	}
	if len(g.planned) < mostPlanned || at <= g.clock.Now() {
		g.planned = slices.Insert(g.planned, i, pinChange{g.pin(pin), at, high})
	}
	g.catchUp()
}

// Cut breaks the wire from a device to a pin, or mends it. A pin that nothing
// drives is high only if it is pulled up.
func (g *GPIO) Cut(pin string, on bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.catchUp()
	p := g.pin(pin)
	before := p.high()
	p.cut = on
	p.report(before, g.clock.Now())
}

// pin needs the lock.
func (g *GPIO) pin(name string) *gpioPin {
	name = devname.Pin(name)
	if g.pins[name] == nil {
		g.pins[name] = &gpioPin{name: name}
	}
	return g.pins[name]
}

// catchUp makes the planned changes whose time has come. It needs the lock.
func (g *GPIO) catchUp() {
	now, done := g.clock.Now(), 0
	for _, change := range g.planned {
		if change.at > now {
			break
		}
		p := change.pin
		before := p.high()
		p.driven, p.input = true, change.high
		p.report(before, change.at)
		done++
	}
	g.planned = slices.Delete(g.planned, 0, done)
}

func (p *gpioPin) high() bool {
	if p.cut || !p.driven {
		return p.pull == gpio.PullUp
	}
	return p.input
}

func (p *gpioPin) setPull(pull gpio.Pull) {
	if pull != gpio.PullNoChange {
		p.pull = pull
	}
}

// report queues an edge if the level is not what it was before.
func (p *gpioPin) report(before bool, at time.Duration) {
	if p.edges != nil && p.high() != before {
		p.edges.add(drivers.Edge{Pin: slices.Index(p.edges.pins, p), Rising: !before, At: at})
	}
}

func (p *gpioPin) busy() error { return fmt.Errorf("%s is busy: it is already open", p.name) }

// Output implements drivers.OutputOpener.
func (g *GPIO) Output(pin string, high bool) (drivers.Output, error) {
	g.mu.Lock()
	p := g.pin(pin)
	wasOpen := p.open
	p.open = true
	g.mu.Unlock()
	if wasOpen {
		return nil, p.busy()
	}
	out := &gpioOutput{chip: g, pin: p}
	return out, out.Set(high)
}

type gpioOutput struct {
	chip   *GPIO
	pin    *gpioPin
	closed bool
}

func (o *gpioOutput) Set(high bool) error {
	o.chip.mu.Lock()
	if o.closed {
		o.chip.mu.Unlock()
		return fs.ErrClosed
	}
	changed, watchers := o.pin.output != high, o.pin.watchers
	o.pin.output = high
	o.chip.mu.Unlock() // a watcher may call Drive
	if changed {
		for _, watcher := range watchers {
			watcher(o.chip.clock.Now(), high)
		}
	}
	return nil
}

func (o *gpioOutput) Close() error {
	o.chip.mu.Lock()
	defer o.chip.mu.Unlock()
	if !o.closed {
		o.closed, o.pin.open = true, false
	}
	return nil
}

// Pin returns a pin as a plain input, as drivers.Buses does.
func (g *GPIO) Pin(name string) (gpio.PinIn, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	p := g.pin(name)
	if p.open {
		return nil, p.busy()
	}
	return gpioInput{NewPin(name), g, p}, nil
}

// gpioInput takes its names from a Pin, and its level from the chip.
type gpioInput struct {
	*Pin
	chip *GPIO
	pin  *gpioPin
}

func (in gpioInput) In(pull gpio.Pull, edge gpio.Edge) error {
	in.chip.mu.Lock()
	defer in.chip.mu.Unlock()
	in.pin.setPull(pull)
	return in.Pin.In(pull, edge)
}

func (in gpioInput) Read() gpio.Level {
	in.chip.mu.Lock()
	defer in.chip.mu.Unlock()
	in.chip.catchUp()
	return gpio.Level(in.pin.high())
}
