package feetech

import (
	"cmp"
	"encoding/binary"
	"math"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

// stsChain is the opened Feetech servos on one port.
type stsChain struct {
	link   *protocol.Link
	bus    *servo.Bus
	group  *servo.Group
	servos []stsServo

	goals, wheels, brakes []byte // sync writes being built
}

func (c *stsChain) Read(readings []protocol.Reading) error {
	began := c.link.Age()
	err := c.group.Read(stsTorque, stsStateSize, func(i int, r servo.Reply) {
		s, state := &c.servos[i], servo.Registers{First: stsTorque, Data: r.Data}
		s.follow(state, began)
		// Protection may cut the torque too, but then it raises a flag. So does a wheel's stop, until the next write.
		s.configured = s.acceleration != 0 && (state.U8(stsTorque) != 0 || r.Status != 0 || s.Mode == protocol.Velocity && s.stopped)
		readings[i] = protocol.Reading{
			Count: s.Present - servo.Middle, Speed: s.speed,
			Current: float64(fromSigned(state.U16(stsCurrent), 15)) * stsAmpUnit, Voltage: float64(state.U8(stsVoltage)) / 10,
			Temperature: float64(state.U8(stsTemperature)), Fault: stsFlags.Describe(uint32(r.Status)), TopSpeed: s.topSpeed,
		}
	})
	if err != nil {
		return err
	}
	for i := range c.servos {
		s := &c.servos[i]
		s.Unfit = s.Mode != protocol.Passive && !s.configured
		if s.Unfit {
			err = cmp.Or(err, s.Named(servo.ErrRestarted))
		}
	}
	return err
}

// Write gives a wheel no goal position: one that has just restarted is back in
// position mode, and would go there at full speed.
func (c *stsChain) Write(targets []protocol.Target) error {
	le := binary.LittleEndian
	c.goals, c.wheels, c.brakes = c.goals[:0], c.wheels[:0], c.brakes[:0]
	for i, t := range targets {
		switch s := &c.servos[i]; {
		case s.Unfit:
		case s.Mode == protocol.Position:
			goal, speed := s.aim(t, c.link.Age())
			c.goals = le.AppendUint16(append(c.goals, s.BusID), toSigned(goal+s.goalTurns, 15))
			c.goals = le.AppendUint16(append(c.goals, 0, 0), s.speedSetting(speed))
		case protocol.IsWheel(s.Mode):
			if s.Mode == protocol.Velocity && t.Speed == 0 && !s.stopped && s.rolling() {
				c.brakes = append(c.brakes, s.BusID, 0)
			}
			s.stopped = t.Speed == 0
			c.wheels = le.AppendUint16(append(c.wheels, s.BusID), toSigned(protocol.ToInt32(t.Duty*stsFullPWM), 10))
			c.wheels = le.AppendUint16(c.wheels, toSigned(protocol.ToInt32(t.Speed/s.speedUnit), 15))
		}
	}
	err := c.bus.SyncWrite(stsTorque, 1, c.brakes)
	if len(c.brakes) > 0 {
		c.link.Sleep(c.bus.Settle)
	}
	return cmp.Or(err, c.bus.SyncWrite(stsGoalPWM, 4, c.wheels), c.bus.SyncWrite(stsGoalPosition, 6, c.goals))
}

// aim is Aim, with a stop moved on to where the servo can brake to. That place
// is worked out once, or a joint that was pushed would stay where it was pushed to.
func (s *stsServo) aim(t protocol.Target, now time.Duration) (goal int32, speed float64) {
	if t.Hold {
		if !s.stopped {
			s.stopAt = s.restingPlace(now - s.readAt)
		}
		t.Count = s.stopAt - servo.Middle
	}
	s.stopped = t.Hold
	s.goal, speed = s.Aim(t)
	return s.goal, speed
}

// speedSetting is a position joint's top speed in the servo's units. It is
// never zero, which can mean full speed.
func (s *stsServo) speedSetting(speed float64) uint16 {
	return toSigned(max(1, protocol.ToInt32(math.Floor(speed/s.speedUnit))), 15)
}
