package emulate

import (
	"math"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/physics"
)

// Motor is one motor wired to an emulated controller.
type Motor struct {
	ID            int     // a servo's ID, or a controller's channel
	Address       int     // the controller's, where several share a port; zero means the usual one
	CountsPerTurn float64 // zero for no encoder; a servo has its own
	Shaft         *physics.Shaft
}

// MotorEmulator makes the devices of one section under "motors:". It has New
// or Attach.
type MotorEmulator struct {
	Protocol string // as written after "protocol:"
	// New makes everything that hangs on a serial port.
	New func(motors []Motor) SerialDevice
	// Attach makes a controller on any bus, and connects it at the places that
	// its driver claims. The wiring's Settings are the section's "settings".
	Attach func(w BusWiring, at []drivers.Claim, motors []Motor) error
}

// Chain is several devices on one line. Each hears every request.
type Chain []SerialDevice

func chainOf[D SerialDevice](motors []Motor, build func(Motor) D) (chain Chain) {
	for _, m := range motors {
		chain = append(chain, build(m))
	}
	return chain
}

// turnTaker is a device that shares its reply's time on the wire with others.
type turnTaker interface {
	// turn is the place of its last reply among theirs.
	turn() int
}

// Receive implements SerialDevice. Servos answer in their turn.
func (c Chain) Receive(now time.Duration, request []byte) (reply []byte) {
	type answer struct {
		turn  int
		bytes []byte
	}
	var answers []answer
	for _, d := range c {
		if a := (answer{bytes: d.Receive(now, request)}); len(a.bytes) > 0 {
			if taker, ok := d.(turnTaker); ok {
				a.turn = taker.turn()
			}
			answers = append(answers, a)
		}
	}
	slices.SortStableFunc(answers, func(a, b answer) int { return a.turn - b.turn })
	for i, a := range answers {
		if i == 0 || a.turn != answers[i-1].turn {
			reply = append(reply, a.bytes...)
			continue
		}
		// Two that speak at once garble each other.
		reply[len(reply)-1] = ^a.bytes[len(a.bytes)-1]
		reply[len(reply)/2] = 0
	}
	return reply
}

// SetSupply sets the voltage of each device that measures one.
func (c Chain) SetSupply(volts float64) {
	for _, d := range c {
		if s, ok := d.(supplied); ok {
			s.SetSupply(volts)
		}
	}
}

type supplied interface{ SetSupply(volts float64) }

// Advance implements SerialDevice.
func (c Chain) Advance(now time.Duration) {
	for _, d := range c {
		d.Advance(now)
	}
}

// Reset implements SerialDevice.
func (c Chain) Reset(now time.Duration) {
	for _, d := range c {
		d.Reset(now)
	}
}

// bootTime is how long a controller is deaf after a reset. No maker states it.
const bootTime = 100 * time.Millisecond

// encoderChannel is one side of a two-channel controller: a motor, and a
// counter that starts from zero at power-on.
type encoderChannel struct {
	shaft     *physics.Shaft
	perRadian float64
	zero      int64
}

// encoderChannels wires channels 1 and 2. One with no motor gets a spare.
func encoderChannels(motors []Motor) (channels [2]encoderChannel) {
	for i := range channels {
		channels[i].shaft = physics.NewShaft(0)
	}
	for _, m := range motors {
		if m.ID == 1 || m.ID == 2 {
			channels[m.ID-1] = encoderChannel{shaft: m.Shaft, perRadian: m.CountsPerTurn / (2 * math.Pi)}
		}
	}
	return channels
}

func (c *encoderChannel) count() int64 {
	return int64(math.Round(c.shaft.State().Sensed*c.perRadian)) - c.zero
}

func (c *encoderChannel) setCount(count int64) { c.zero += c.count() - count }

func (c *encoderChannel) driveDuty(duty float64) {
	c.shaft.Drive(physics.Drive{Kind: physics.ByDuty, Duty: max(-1, min(duty, 1))})
}

// regulate applies the power that a speed loop has chosen. The speed that the
// loop is to hold and the error that it leaves are in counts a second.
func (c *encoderChannel) regulate(speed, tolerance, duty float64) {
	if c.perRadian == 0 { // without an encoder, a speed in counts means nothing
		c.driveDuty(duty)
		return
	}
	c.shaft.Regulate(speed/c.perRadian, tolerance/c.perRadian, duty)
}
