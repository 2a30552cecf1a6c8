// Package gamepad emulates a gamepad, its radio, and the input devices that
// Linux makes of it. The kernel's part has its vices: it sends only changes, says
// nothing when the radio is lost, and drops the events of a slow reader.
package gamepad

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/board/evdev"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

const (
	reportEvery      = 4 * time.Millisecond
	bluetoothTimeout = 20 * time.Second
)

// wiring is what the simulator has for an input device.
type wiring interface {
	Clock() drivers.Clock
	ConnectInputDevices(devices evdev.Opener, faults map[string]func(on bool, amount float64))
}

// Attach connects the first of Models whose name has the sensor's "name" in it,
// or else the first of all under that name.
func Attach(w emulate.Wiring) error {
	sim, ok := w.(wiring)
	if !ok {
		return errors.New("this wiring has no input devices")
	}
	var settings map[string]*yamlfile.Node
	if err := w.Settings(&settings); err != nil {
		return err
	}
	model := Models[0]
	if name := settings["name"]; name != nil {
		i := slices.IndexFunc(Models, func(m Model) bool { return strings.Contains(strings.ToLower(m.Name), strings.ToLower(name.Text)) })
		if model = Models[max(i, 0)]; i < 0 {
			model.Name = name.Text
		}
	}
	p := New(sim.Clock(), model, 24)
	button := func(code uint16) func(bool, float64) {
		return func(on bool, _ float64) { p.Press(code, on) }
	}
	stick := func(code uint16) func(bool, float64) {
		return func(on bool, position float64) {
			if !on {
				position = 0
			}
			p.Push(code, position)
		}
	}
	sim.ConnectInputDevices(p, map[string]func(bool, float64){
		"dead_man": button(model.LeftBumper), "press": button(model.Face[1]),
		"stick_forward": stick(LeftY), "stick_turn": stick(LeftX), "stick_sideways": stick(model.RightX),
		"silence": func(on bool, _ float64) { p.OutOfRange(on) },
		"unplug":  func(on bool, _ float64) { p.Unplug(on) },
	})
	return nil
}

// Pad is a pad in somebody's hands, and an evdev.Opener. It is safe for concurrent use.
type Pad struct {
	clock     drivers.Clock
	model     Model
	eventSize int

	mu         sync.Mutex
	hands      []change // where each of its controls truly is
	unplugged  bool
	outOfRange bool
	heardAt    time.Duration // the last report that reached the kernel
	nextReport time.Duration
	nodes      []*node // none while it is not connected
	nextNumber int
}

// New returns a pad that has just connected, and has made no report yet. The
// event size is 24, or 16 as a 32-bit program sees it.
func New(clock drivers.Clock, model Model, eventSize int) *Pad {
	p := &Pad{clock: clock, model: model, eventSize: eventSize}
	for _, a := range model.axes {
		p.hands = append(p.hands, change{typeAxis, a.code, a.at(0)})
	}
	for _, code := range model.buttons {
		p.hands = append(p.hands, change{typeKey, code, 0})
	}
	p.connect(clock.Now())
	return p
}

// Press presses a button, or lets it go.
func (p *Pad) Press(code uint16, down bool) {
	c := change{typeKey, code, 0}
	if down {
		c.value = 1
	}
	p.move(c)
}

// Push moves a stick from its centre, to 1 for fully up or left and -1 for the other way.
func (p *Pad) Push(code uint16, position float64) {
	for _, a := range p.model.axes {
		if a.code == code {
			p.move(change{typeAxis, code, a.at(position)})
		}
	}
}

// move is reported at once, so that no two moves are merged.
func (p *Pad) move(to change) {
	defer p.mu.Unlock()
	now := p.lock()
	for i, c := range p.hands {
		if c.kind == to.kind && c.code == to.code {
			p.hands[i] = to
		}
	}
	p.report(now)
}

// OutOfRange cuts the radio, or brings it back. A pad on Bluetooth keeps its
// frozen nodes for 20 s, and one on a dongle for ever.
func (p *Pad) OutOfRange(on bool) { p.setLink(&p.outOfRange, on) }

// Unplug removes the pad's nodes at once, or makes new ones under other numbers.
func (p *Pad) Unplug(on bool) { p.setLink(&p.unplugged, on) }

func (p *Pad) setLink(fault *bool, on bool) {
	defer p.mu.Unlock()
	now := p.lock()
	*fault = on
	switch {
	case p.unplugged:
		p.disconnect()
	case p.nodes == nil && (!p.outOfRange || !p.model.bluetooth):
		p.connect(now)
	}
}

// lock takes the lock, and brings the pad up to the clock.
func (p *Pad) lock() (now time.Duration) {
	p.mu.Lock()
	now = p.clock.Now()
	if p.outOfRange && p.model.bluetooth && now-p.heardAt >= bluetoothTimeout {
		p.disconnect()
	}
	p.nextReport = max(p.nextReport, now-time.Second) // older ones would only be dropped
	for ; p.nextReport <= now; p.nextReport += reportEvery {
		p.report(p.nextReport)
	}
	return now
}

func (p *Pad) report(at time.Duration) {
	if p.nodes == nil || p.outOfRange {
		return
	}
	p.heardAt = at
	p.nodes[0].report(at, p.hands...)
	if p.model.hasMotion {
		p.nodes[1].report(at, change{typeMisc, miscTimestamp, int32(at.Microseconds())})
	}
}

func (p *Pad) connect(now time.Duration) {
	p.heardAt, p.nextReport = now, now+reportEvery
	p.nodes = p.model.nodes(p.nextNumber)
	p.nextNumber += len(p.nodes)
}

func (p *Pad) disconnect() {
	for _, n := range p.nodes {
		n.gone = true
	}
	p.nodes = nil
}
