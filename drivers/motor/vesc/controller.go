package vesc

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// rampPasses is how long a wheel may be asked for too little before that is reported. Every ramp passes through such speeds.
const rampPasses = time.Second

// controller is the VESCs behind one port.
type controller struct {
	wire     *wire
	settings settings
	boards   []*board
	frames   []byte // reused
	tooSlow  string // the fault of a wheel that is asked for too little
}

type wheel struct {
	protocol.Joint
	index    int
	tooSlow  bool
	followed time.Duration // when it was last asked for something that it can do
}

type servo struct {
	protocol.Joint
	index int
	protocol.HobbyServo
}

func newController(link *protocol.Link, setup protocol.Setup) *controller {
	c := &controller{wire: &wire{link: link}, settings: settingsOf(setup)}
	c.tooSlow = fmt.Sprintf("a command below its least speed, %d electrical rpm, so it is braked: drive faster, or lower Minimum ERPM in VESC Tool and settings.min_erpm", c.settings.MinERPM)
	for i, j := range setup.Joints {
		at := slices.IndexFunc(c.boards, func(b *board) bool { return b.address == j.Address })
		if at < 0 {
			at, c.boards = len(c.boards), append(c.boards, &board{wire: c.wire, address: j.Address})
		}
		b := c.boards[at]
		b.keys = append(b.keys, j.Key)
		// A stop may be given an id and a mode that disagree. In doubt, it brakes.
		if j.ID == servoID && j.Mode == protocol.Position {
			b.servo = &servo{Joint: j.Joint, index: i}
		} else {
			b.wheel = &wheel{Joint: j.Joint, index: i, followed: protocol.Now(link)}
		}
	}
	return c
}

// centreServos sends each servo to its joint's zero, since no VESC says where it has put one.
func (c *controller) centreServos() error {
	c.frames = c.frames[:0]
	for _, b := range c.boards {
		if s := b.servo; s != nil {
			s.HobbyServo = protocol.NewHobbyServo(protocol.Now(c.wire.link), protocol.HobbyHome(s.Joint))
			c.steer(b, protocol.Target{Hold: true})
		}
	}
	if len(c.frames) == 0 {
		return nil
	}
	return c.wire.link.Send(c.frames)
}

// Doubt names the settings that Open could not check.
func (c *controller) Doubt() (doubt error) {
	for _, b := range c.boards {
		doubt = errors.Join(doubt, b.named(b.doubt))
	}
	return doubt
}

// LeastSpeed implements protocol.SpeedFloor.
func (c *controller) LeastSpeed() float64 { return float64(c.settings.MinERPM) / erpmPerCount }

func (c *controller) Read(readings []protocol.Reading) error {
	for _, b := range c.boards {
		if err := b.poll(); err != nil {
			return b.named(err)
		}
		v := &b.last
		volts := float64(v[fieldVolts]) / 10
		if w := b.wheel; w != nil {
			readings[w.index] = protocol.Reading{
				Count: v[fieldCount], Speed: float64(v[fieldERPM]) / erpmPerCount, Restarted: b.restarted,
				Current: float64(v[fieldAmps]) / 100, Voltage: volts, Temperature: float64(v[fieldCelsius]) / 10,
			}
			if w.tooSlow && protocol.Now(c.wire.link)-w.followed > rampPasses {
				readings[w.index].Fault = c.tooSlow
			}
		}
		if s := b.servo; s != nil {
			readings[s.index] = protocol.Reading{Count: s.Count(), Voltage: volts}
		}
	}
	return nil
}

func (c *controller) Write(targets []protocol.Target) error {
	c.frames = c.frames[:0]
	for _, b := range c.boards {
		if b.wheel != nil {
			c.drive(b, targets[b.wheel.index])
		}
		if b.servo != nil {
			c.steer(b, targets[b.servo.index])
		}
	}
	return c.wire.link.Send(c.frames)
}

// drive brakes a wheel that is to stand or to creep, for a speed below the least would let it coast.
func (c *controller) drive(b *board, t protocol.Target) {
	const fullDuty = 100_000
	w := b.wheel
	w.tooSlow = t.Speed != 0 && math.Abs(t.Speed) < c.LeastSpeed()
	command, value := byte(setERPM), protocol.ToInt32(t.Speed*erpmPerCount)
	if w.Mode == protocol.Duty {
		command, value = setDuty, protocol.ToInt32(t.Duty*fullDuty)
	}
	if value == 0 || w.tooSlow {
		command, value = setBrake, c.settings.brakeMilliamps()
	}
	if !w.tooSlow {
		w.followed = protocol.Now(c.wire.link)
	}
	c.frames = appendOrder(c.frames, b.address, command, value)
}

func (c *controller) steer(b *board, t protocol.Target) {
	s, travel := b.servo, c.settings.ServoTravel
	t.Count = protocol.ToInt32(geometry.Clamp(float64(t.Count), travel/2*s.CountsPerTurn/(2*math.Pi)))
	angle := s.Lead(protocol.Now(c.wire.link), t)
	c.frames = appendServo(c.frames, b.address, 0.5+geometry.Clamp(angle/travel, 0.5))
}
