package motor

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// dxlChain is the opened Dynamixels on one port.
type dxlChain struct {
	bus      *servoBus
	servos   []dxlServo
	ids      []byte
	watchdog byte

	positions, speeds, duties []byte // sync writes being built
}

type dxlServo struct {
	servo
	pwmLimit, speedLimit float64
	ampUnit              float64
	restarted            bool
	watchdog             byte
	alert                bool
	fault                string
}

func (s *dxlServo) open(bus *servoBus) error {
	settings, err := bus.registers(s.id, 0, dxlSettingsSize)
	if err != nil {
		return err
	}
	model := settings.u16(0)
	if model < 1000 || model >= 2000 {
		return fmt.Errorf("model %d is not of the X series, whose control table this driver knows: use an XL330, XL430, XC, XM, XH or XW servo", model)
	}
	if firmware := settings.u8(dxlFirmware); firmware < dxlFirstWatchdog {
		return fmt.Errorf("firmware %d has no bus watchdog: update it with Dynamixel Wizard", firmware)
	}
	s.ampUnit, s.restarted = dxlModels[model].ampUnit, settings.u8(dxlTorque) == 0
	s.pwmLimit, s.speedLimit = float64(settings.u16(dxlPWMLimit)), float64(settings.i32(dxlSpeedLimit))
	s.low, s.high = settings.i32(dxlMinPosition), settings.i32(dxlMaxPosition)
	if s.Mode == Passive {
		return bus.set(s.id, dxlTorque, 0)
	}
	if bits := settings.u8(dxlErrors); bits != 0 && s.restarted {
		return fmt.Errorf("it has cut its torque for %s: remove the cause, then cycle its power", describe(dxlFlags, uint32(bits)))
	}
	// Without torque an arm drops, and EEPROM wears, so only what differs is changed.
	mode, drive := dxlModes[s.Mode], settings.u8(dxlDriveMode)
	var steps []func() error
	if mode != settings.u8(dxlMode) || drive&dxlTimedProfile != 0 {
		steps = append(steps, bus.setting(s.id, dxlTorque, 0), bus.setting(s.id, dxlDriveMode, drive&^dxlTimedProfile, mode))
	}
	output := le16(int(math.Round(s.MaxTorque * s.pwmLimit)))
	if s.Mode == Position {
		// At the slowest speed, no goal that the servo remembers can make it jump.
		return inOrder(append(steps,
			bus.setting(s.id, dxlProfileAccel, 0, 0, 0, 0, 1, 0, 0, 0), func() error { return s.holdHere(bus) },
			bus.setting(s.id, dxlWatchdog, 0), bus.setting(s.id, dxlGoalPWM, output...), bus.setting(s.id, dxlTorque, 1),
		)...)
	}
	if s.Mode == Duty {
		output = le16(0)
	}
	// The torque is off while an expired watchdog is cleared, or the old goal might resume.
	return inOrder(append(steps,
		bus.setting(s.id, dxlTorque, 0), bus.setting(s.id, dxlWatchdog, 0), bus.setting(s.id, dxlGoalSpeed, 0, 0, 0, 0, 0, 0, 0, 0),
		bus.setting(s.id, dxlGoalPWM, output...), bus.setting(s.id, dxlTorque, 1),
	)...)
}

func (s *dxlServo) holdHere(bus *servoBus) error {
	state, err := bus.registers(s.id, dxlPosition, 4)
	if err != nil {
		return err
	}
	s.present = state.i32(dxlPosition) & (servoTurn - 1) // as it will be once the torque is on
	if err := s.inReach(); err != nil {
		return err
	}
	// An expired watchdog refuses goals, and clearing it may resume the old one, so the new one follows at once.
	if err := bus.write(s.id, dxlWatchdog, 0); err != nil {
		return err
	}
	return bus.set(s.id, dxlGoalPosition, le32(s.within(int64(s.present)))...)
}

// arm starts the watchdogs and reads them back.
func (c *dxlChain) arm(entries []byte) error {
	if err := c.bus.syncWrite(dxlWatchdog, 1, entries); err != nil {
		return err
	}
	var unarmed error
	_, err := c.bus.syncRead(c.ids, dxlWatchdog, 1, func(i int, r servoReply) {
		if s := &c.servos[i]; s.Mode != Passive && r.data[0] != c.watchdog {
			unarmed = s.named(fmt.Errorf("its watchdog was not armed: %w", ErrBadReply))
		}
	})
	return cmp.Or(err, unarmed)
}

// Read takes in the watchdog register with the state: it shows both an expiry,
// after which goals are refused in silence, and a restart.
func (c *dxlChain) Read(readings []Reading) error {
	n, err := c.bus.syncRead(c.ids, dxlWatchdog, dxlStateSize, func(i int, r servoReply) {
		s, state := &c.servos[i], registers{dxlWatchdog, r.data}
		s.present, s.watchdog, s.alert = state.i32(dxlPosition), state.u8(dxlWatchdog), r.status&dxlAlert != 0
		readings[i] = Reading{
			Count: s.present - servoMiddle, Speed: float64(state.i32(dxlSpeed)) * dxlSpeedUnit,
			Current: float64(int16(state.u16(dxlCurrent))) * s.ampUnit, Voltage: float64(state.u16(dxlVoltage)) / 10,
			Temperature: float64(state.u8(dxlTemperature)), Restarted: s.restarted, TopSpeed: s.speedLimit * dxlSpeedUnit,
		}
	})
	if err != nil {
		return c.servos[n].named(err)
	}
	var first error
	for i := range c.servos {
		s := &c.servos[i]
		first = cmp.Or(first, s.named(s.check(c)))
		readings[i].Fault = s.fault
	}
	return first
}

func (s *dxlServo) check(c *dxlChain) error {
	if s.unfit = s.Mode != Passive && s.watchdog != c.watchdog; s.unfit {
		if s.watchdog == dxlTripped {
			return errors.New("its watchdog stopped it, because nothing reached it in time")
		}
		return errServoRestarted
	}
	if !s.alert {
		s.fault = ""
	} else if s.fault == "" {
		bits, err := c.bus.readOnce(s.id, dxlErrors, 1)
		if err != nil {
			return err
		}
		s.fault = cmp.Or(describe(dxlFlags, uint32(bits[0])), "a hardware error")
	}
	return nil
}

func (c *dxlChain) Write(targets []Target) error {
	le := binary.LittleEndian
	c.positions, c.speeds, c.duties = c.positions[:0], c.speeds[:0], c.duties[:0]
	for i, t := range targets {
		switch s := &c.servos[i]; {
		case s.unfit:
		case s.Mode == Position:
			goal, speed := s.aim(t)
			profile := max(1, toInt32(min(speed/dxlSpeedUnit, s.speedLimit))) // zero would mean no limit
			c.positions = le.AppendUint32(le.AppendUint32(append(c.positions, s.id), uint32(profile)), uint32(goal))
		case s.Mode == Velocity:
			c.speeds = le.AppendUint32(append(c.speeds, s.id), uint32(toInt32(clamp(t.Speed/dxlSpeedUnit, s.speedLimit))))
		case s.Mode == Duty:
			c.duties = le.AppendUint16(append(c.duties, s.id), uint16(toInt32(t.Duty*s.pwmLimit)))
		}
	}
	return cmp.Or(c.bus.syncWrite(dxlGoalSpeed, 4, c.speeds), c.bus.syncWrite(dxlGoalPWM, 2, c.duties), c.bus.syncWrite(dxlProfileSpeed, 8, c.positions))
}
