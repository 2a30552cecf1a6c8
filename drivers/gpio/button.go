// Package gpio reads physical stop buttons and writes them as safety/button.
//
// A button is a normally closed contact between 3.3 V and a pin that is pulled
// down, so only a high pin lets the robot move. It cannot be the other way
// round: a pin that fails to be read is reported as low.
package gpio

import (
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/internal/pace"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

const (
	pollEvery    = 5 * time.Millisecond
	lateAfter    = 2 * pollEvery          // readings further apart may have a whole press between them
	releaseAfter = 50 * time.Millisecond  // longer than a contact bounces
	staleAfter   = 500 * time.Millisecond // an older reading says nothing
	firstReading = time.Second            // a pin that takes longer to open counts as pressed
	recheckEvery = 500 * time.Millisecond
)

const (
	missingPin = "it is missing: name the button's pin, such as GPIO17"
	pulledUp   = " has a fixed pull-up on a Raspberry Pi, so a button on it would never read as pressed: move it to another pin, such as GPIO17"
)

// Config is one entry under `buttons:`.
type Config struct {
	Pin  string `yaml:"pin" doc:"The pin's name, such as GPIO17, wired to 3.3 V through a normally closed contact."`
	Pull string `yaml:"pull" enum:"internal,external" doc:"What pulls the pin down: the board (internal, the default) or your own resistor (external, which a Jetson needs)."`
}

// Check reports each bad value.
func (c *Config) Check(report func(key, problem string)) {
	if c.Pin == "" {
		report("pin", missingPin)
	} else if devname.MayBePulledUp("", c.Pin) {
		report("pin", c.Pin+pulledUp+" (on another board, write its position, such as gpiochip0:2)")
	}
}

// button is one stop button as the supervisor sees it.
type button struct {
	pace.Pacer
	key    string
	config Config
	env    drivers.Env

	pin       gpio.PinIn
	complete  bool
	edge      gpio.Edge
	polledAt  time.Duration
	lowAt     time.Duration
	everLow   bool
	recheckAt time.Duration

	// Shared with the tick.
	clearUntil atomic.Int64 // the button counts as released before this time
	unseen     atomic.Bool  // a press that no tick has seen yet
	knownFrom  atomic.Int64 // there is no verdict before this time, or every start would latch a stop
}

// Open implements drivers.Device.
func (b *button) Open() (err error) {
	b.knownFrom.CompareAndSwap(math.MaxInt64, int64(b.env.Clock.Now()+firstReading))
	b.edge, b.complete = gpio.NoEdge, false
	if b.pin, err = b.env.Buses.Pin(b.config.Pin); err != nil {
		return fmt.Errorf("buttons.%s: %w", b.key, err)
	}
	b.complete = isComplete(b.pin)
	// This comes before In, which would take such a pin away from its I2C bus.
	if b.complete && devname.PiPullsUp(b.pin.Number()) && b.pin.Pull() == gpio.PullUp {
		return fmt.Errorf("buttons.%s: %s%s", b.key, b.config.Pin, pulledUp)
	}
	if b.complete {
		if b.edge = gpio.BothEdges; b.configure() == nil {
			return nil
		}
		b.edge = gpio.NoEdge // not every pin reports edges
	}
	return b.configure()
}

// isComplete reports whether a pin has more than In and Read. Those two are all
// that a button needs, and a user's own pin may embed a nil interface for the rest.
func isComplete(pin gpio.PinIn) (complete bool) {
	defer func() { complete = recover() == nil }()
	_, _ = pin.Number(), pin.Pull()
	return
}

func (b *button) configure() error {
	pull := gpio.PullDown
	if b.config.Pull == "external" {
		pull = gpio.PullNoChange
	}
	err := b.pin.In(pull, b.edge)
	switch {
	case errors.Is(err, errors.ErrUnsupported) && pull == gpio.PullDown:
		return fmt.Errorf("buttons.%s: %s cannot be pulled down, so it counts as pressed: %w: fit 1 kΩ from the pin to ground, with at most 100 Ω in series with the contact, and set pull: external",
			b.key, b.config.Pin, err)
	case err != nil:
		return fmt.Errorf("buttons.%s: %s cannot be read, so it counts as pressed: %w", b.key, b.config.Pin, err)
	}
	b.polledAt = b.env.Clock.Now()
	b.recheckAt = b.polledAt + recheckEvery
	return nil
}

// Poll implements drivers.Device.
func (b *button) Poll() (time.Duration, error) {
	defer b.knownFrom.Store(0)
	now := b.env.Clock.Now()
	// The edge is taken before the level, so that a press which begins after this reading is left for the next.
	changed := b.edge != gpio.NoEdge && b.pin.WaitForEdge(time.Nanosecond) // some pins take zero for no timeout
	high := b.pin.Read() == gpio.High
	// Between punctual readings, an edge that left the pin high is a motor's noise.
	pressedMeanwhile := changed && b.env.Clock.Now()-b.polledAt > lateAfter
	b.polledAt = now
	next := b.NextPoll(now, pollEvery)
	if high && !pressedMeanwhile {
		if !b.everLow || now-b.lowAt >= releaseAfter {
			b.clearUntil.Store(int64(now + staleAfter))
		}
		return next, nil
	}
	b.lowAt, b.everLow = now, true
	b.press()
	if now >= b.recheckAt { // only In can tell a pressed button from a pin that failed
		return next, b.configure()
	}
	return next, nil
}

// Close implements drivers.Device.
func (b *button) Close() error {
	b.press()
	b.knownFrom.Store(0)
	if !b.complete {
		return nil
	}
	return b.pin.Halt()
}

func (b *button) press() {
	b.clearUntil.Store(0)
	b.unseen.Store(true)
}

// pressed is the verdict for a tick. Every press is seen by at least one.
func (b *button) pressed(now time.Duration) bool {
	return b.unseen.Swap(false) || int64(now) >= b.clearUntil.Load()
}
