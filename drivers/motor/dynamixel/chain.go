package dynamixel

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// faultsEvery is how many reads pass between looks at the errors of servos that
// stay on alert. A harmless flag keeps the alert up, and so hides a later overload.
const faultsEvery = 10

var errWatchdog = errors.New("its watchdog stopped it, because nothing reached it in time")

// dxlChain is the opened Dynamixels on one port.
type dxlChain struct {
	bus         *servo.Bus
	group       *servo.Group
	servos      []dxlServo
	watchdog    byte
	sinceFaults int // reads

	positions, speeds, duties []byte // sync writes being built
}

type dxlServo struct {
	servo.Servo
	pwmLimit, speedLimit float64
	ampUnit              float64
	offset               int32           // its Homing Offset
	timed                bool            // its profile is the time that a move takes, and not a speed
	multiTurn            bool            // it is a position joint whose count goes on past a turn
	turns                int32           // in its positions and goals, and not in ours
	found                servo.Registers // its goals and profiles before Open changed them

	restarted bool
	watchdog  byte
	alert     bool
	fault     string
}

// checkKept finds a restart during the set-up, which left a servo limp or at full
// output. One after its watchdog was armed shows in every Read.
func (c *dxlChain) checkKept() error {
	var restarted error
	err := c.group.Read(dxlTorque, dxlGoalPWM+2-dxlTorque, func(i int, r servo.Reply) {
		s, kept := &c.servos[i], servo.Registers{First: dxlTorque, Data: r.Data}
		limited := s.Mode == protocol.Duty || int(kept.U16(dxlGoalPWM)) == s.outputLimit()
		if s.Mode != protocol.Passive && (kept.U8(dxlTorque) == 0 || !limited) {
			restarted = cmp.Or(restarted, s.Named(servo.ErrRestarted))
		}
	})
	return cmp.Or(err, restarted)
}

// Read takes in the watchdog register with the state: it shows both an expiry,
// after which goals are refused in silence, and a restart.
func (c *dxlChain) Read(readings []protocol.Reading) error {
	err := c.group.Read(dxlWatchdog, dxlStateSize, func(i int, r servo.Reply) {
		s, state := &c.servos[i], servo.Registers{First: dxlWatchdog, Data: r.Data}
		s.Present, s.watchdog, s.alert = state.I32(dxlPosition)-s.turns, state.U8(dxlWatchdog), r.Status&dxlAlert != 0
		readings[i] = protocol.Reading{
			Count: s.Present - servo.Middle, Speed: float64(state.I32(dxlSpeed)) * dxlSpeedUnit,
			Current: float64(int16(state.U16(dxlCurrent))) * s.ampUnit, Voltage: float64(state.U16(dxlVoltage)) / 10,
			Temperature: float64(state.U8(dxlTemperature)), Restarted: s.restarted, TopSpeed: s.speedLimit * dxlSpeedUnit,
		}
	})
	if err != nil {
		return err
	}
	for i := range c.servos {
		s := &c.servos[i]
		err = cmp.Or(err, s.Named(s.check(c.watchdog)))
	}
	if err != nil {
		return err
	}
	return c.readFaults(readings)
}

func (s *dxlServo) check(watchdog byte) error {
	s.Unfit = s.Mode != protocol.Passive && s.watchdog != watchdog
	switch {
	case !s.Unfit:
		return nil
	case s.watchdog == dxlTripped:
		return errWatchdog
	}
	return servo.ErrRestarted
}

func (c *dxlChain) readFaults(readings []protocol.Reading) (err error) {
	c.sinceFaults++
	due := false
	for i := range c.servos {
		s := &c.servos[i]
		if !s.alert {
			s.fault = ""
		}
		due = due || s.alert && (s.fault == "" || c.sinceFaults >= faultsEvery)
	}
	if due {
		c.sinceFaults = 0
		err = c.group.Read(dxlErrors, 1, func(i int, r servo.Reply) {
			if s := &c.servos[i]; s.alert {
				s.fault = cmp.Or(dxlFlags.Describe(uint32(r.Data[0])), "a hardware error")
			}
		})
	}
	for i := range c.servos {
		readings[i].Fault = c.servos[i].fault
	}
	return err
}

func (c *dxlChain) Write(targets []protocol.Target) error {
	le := binary.LittleEndian
	c.positions, c.speeds, c.duties = c.positions[:0], c.speeds[:0], c.duties[:0]
	for i, t := range targets {
		switch s := &c.servos[i]; {
		case s.Unfit:
		case s.Mode == protocol.Position:
			goal, profile := s.move(t)
			c.positions = le.AppendUint32(le.AppendUint32(append(c.positions, s.BusID), uint32(profile)), uint32(goal+s.turns))
		case s.Mode == protocol.Velocity:
			c.speeds = le.AppendUint32(append(c.speeds, s.BusID), uint32(protocol.ToInt32(geometry.Clamp(t.Speed/dxlSpeedUnit, s.speedLimit))))
		case s.Mode == protocol.Duty:
			c.duties = le.AppendUint16(append(c.duties, s.BusID), uint16(protocol.ToInt32(t.Duty*s.pwmLimit)))
		}
	}
	return cmp.Or(c.bus.SyncWrite(dxlGoalSpeed, 4, c.speeds), c.bus.SyncWrite(dxlGoalPWM, 2, c.duties), c.bus.SyncWrite(dxlProfileSpeed, 8, c.positions))
}

// move returns a position joint's goal and profile. A profile is never zero, which means no limit.
func (s *dxlServo) move(t protocol.Target) (goal, profile int32) {
	goal, speed := s.Aim(t)
	if !s.timed {
		return goal, s.speedProfile(speed)
	}
	// A move that would take too long is cut short, and the next cycle carries it on.
	perMillisecond := max(speed, dxlSpeedUnit) / 1000
	distance := geometry.Clamp(float64(goal-s.Present), math.Floor(perMillisecond*dxlLongestMove))
	milliseconds := protocol.ToInt32(math.Ceil(math.Abs(distance) / perMillisecond))
	return s.Within(int64(s.Present) + int64(distance)), max(dxlShortestMove, min(milliseconds, dxlLongestMove))
}

func (s *dxlServo) speedProfile(speed float64) int32 {
	return max(1, protocol.ToInt32(min(speed/dxlSpeedUnit, s.speedLimit)))
}
