package feetech

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

// stsChain is the opened Feetech servos on one port.
type stsChain struct {
	bus    *servo.Bus
	servos []stsServo
	ids    []byte

	goals, wheels []byte // sync writes being built
}

type stsServo struct {
	servo.Servo
	speedUnit  float64 // counts/s
	topSpeed   float64 // counts/s; zero for a model whose rating is not known
	configured bool    // as last read
}

func (s *stsServo) open(bus *servo.Bus) error {
	table, err := bus.Registers(s.BusID, 0, stsTableSize)
	if err != nil {
		return err
	}
	s.speedUnit = 50
	if table.U8(stsPhase)&stsFineSpeed != 0 {
		s.speedUnit = 1
	}
	if table.U16(stsModel) == sts3215 {
		s.topSpeed = sts3215TopSpeed
	}
	s.Low, s.High = int32(table.U16(stsMinPosition)), int32(table.U16(stsMaxPosition))
	if s.High == 0 { // both are zero on a servo set up for several turns
		s.High = servo.Turn - 1
	}
	if s.Mode == protocol.Passive {
		return bus.Set(s.BusID, stsTorque, 0)
	}
	var steps []func() error
	if mode := stsModes[s.Mode]; mode != table.U8(stsMode) { // locked, so that it costs the EEPROM no wear
		steps = append(steps, bus.Setting(s.BusID, stsTorque, 0), bus.Setting(s.BusID, stsLock, 1), bus.Setting(s.BusID, stsMode, mode))
	}
	limit := math.Round(s.MaxTorque * stsFullPWM)
	if s.Mode == protocol.Duty { // its share is taken from the duty itself
		limit = stsFullPWM
	}
	return servo.InOrder(append(steps,
		bus.Setting(s.BusID, stsTorqueLimit, servo.LE16(min(int(limit), int(table.U16(stsMaxTorque))))...),
		func() error { return s.setGoalToPresent(bus) },
		bus.Setting(s.BusID, stsTorque, 1, stsOurAcceleration),
	)...)
}

// setGoalToPresent writes goal and speed together, since either may turn the torque on.
func (s *stsServo) setGoalToPresent(bus *servo.Bus) error {
	if s.Mode != protocol.Position {
		return bus.Set(s.BusID, stsGoalPWM, 0, 0, 0, 0)
	}
	state, err := bus.Registers(s.BusID, stsPosition, 4)
	if err != nil {
		return err
	}
	s.Present = fromSigned(state.U16(stsPosition), 15)
	if err := s.InReach(); err != nil {
		return err
	}
	return bus.Set(s.BusID, stsGoalPosition, append(servo.LE16(int(s.Within(int64(s.Present)))), 0, 0, 1, 0)...)
}

func (c *stsChain) Read(readings []protocol.Reading) error {
	n, err := c.bus.SyncRead(c.ids, stsTorque, stsStateSize, func(i int, r servo.Reply) {
		s, state := &c.servos[i], servo.Registers{First: stsTorque, Data: r.Data}
		s.Present = fromSigned(state.U16(stsPosition), 15)
		// Protection may cut the torque too, but then it raises a flag.
		s.configured = state.U8(stsAcceleration) == stsOurAcceleration && (state.U8(stsTorque) != 0 || r.Status != 0)
		readings[i] = protocol.Reading{
			Count: s.Present - servo.Middle, Speed: float64(fromSigned(state.U16(stsSpeed), 15)) * s.speedUnit,
			Current: float64(fromSigned(state.U16(stsCurrent), 15)) * stsAmpUnit, Voltage: float64(state.U8(stsVoltage)) / 10,
			Temperature: float64(state.U8(stsTemperature)), Fault: stsFlags.Describe(uint32(r.Status)), TopSpeed: s.topSpeed,
		}
	})
	if err != nil {
		return c.servos[n].Named(err)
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
	c.goals, c.wheels = c.goals[:0], c.wheels[:0]
	for i, t := range targets {
		switch s := &c.servos[i]; {
		case s.Unfit:
		case s.Mode == protocol.Position:
			goal, limit := s.Aim(t)
			speed := max(1, protocol.ToInt32(math.Floor(limit/s.speedUnit))) // zero can mean full speed
			c.goals = le.AppendUint16(append(c.goals, s.BusID), toSigned(goal, 15))
			c.goals = le.AppendUint16(append(c.goals, 0, 0), toSigned(speed, 15))
		case protocol.IsWheel(s.Mode):
			c.wheels = le.AppendUint16(append(c.wheels, s.BusID), toSigned(protocol.ToInt32(t.Duty*stsFullPWM), 10))
			c.wheels = le.AppendUint16(c.wheels, toSigned(protocol.ToInt32(t.Speed/s.speedUnit), 15))
		}
	}
	return cmp.Or(c.bus.SyncWrite(stsGoalPWM, 4, c.wheels), c.bus.SyncWrite(stsGoalPosition, 6, c.goals))
}
