package dynamixel

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

// dxlChain is the opened Dynamixels on one port.
type dxlChain struct {
	bus      *servo.Bus
	servos   []dxlServo
	ids      []byte
	watchdog byte

	positions, speeds, duties []byte // sync writes being built
}

type dxlServo struct {
	servo.Servo
	pwmLimit, speedLimit float64
	ampUnit              float64
	restarted            bool
	watchdog             byte
	alert                bool
	fault                string
}

func (s *dxlServo) open(bus *servo.Bus) error {
	settings, err := bus.Registers(s.BusID, 0, dxlSettingsSize)
	if err != nil {
		return err
	}
	model := settings.U16(0)
	if model < 1000 || model >= 2000 {
		return fmt.Errorf("model %d is not of the X series, whose control table this driver knows: use an XL330, XL430, XC, XM, XH or XW servo", model)
	}
	if firmware := settings.U8(dxlFirmware); firmware < dxlFirstWatchdog {
		return fmt.Errorf("firmware %d has no bus watchdog: update it with Dynamixel Wizard", firmware)
	}
	s.ampUnit, s.restarted = dxlModels[model].ampUnit, settings.U8(dxlTorque) == 0
	s.pwmLimit, s.speedLimit = float64(settings.U16(dxlPWMLimit)), float64(settings.I32(dxlSpeedLimit))
	s.Low, s.High = settings.I32(dxlMinPosition), settings.I32(dxlMaxPosition)
	if s.Mode == protocol.Passive {
		return bus.Set(s.BusID, dxlTorque, 0)
	}
	if bits := settings.U8(dxlErrors); bits != 0 && s.restarted {
		return fmt.Errorf("it has cut its torque for %s: remove the cause, then cycle its power", dxlFlags.Describe(uint32(bits)))
	}
	// Without torque an arm drops, and EEPROM wears, so only what differs is changed.
	mode, drive := dxlModes[s.Mode], settings.U8(dxlDriveMode)
	var steps []func() error
	if mode != settings.U8(dxlMode) || drive&dxlTimedProfile != 0 {
		steps = append(steps, bus.Setting(s.BusID, dxlTorque, 0), bus.Setting(s.BusID, dxlDriveMode, drive&^dxlTimedProfile, mode))
	}
	output := servo.LE16(int(math.Round(s.MaxTorque * s.pwmLimit)))
	if s.Mode == protocol.Position {
		// At the slowest speed, no goal that the servo remembers can make it jump.
		return servo.InOrder(append(steps,
			bus.Setting(s.BusID, dxlProfileAccel, 0, 0, 0, 0, 1, 0, 0, 0), func() error { return s.setGoalToPresent(bus) },
			bus.Setting(s.BusID, dxlWatchdog, 0), bus.Setting(s.BusID, dxlGoalPWM, output...), bus.Setting(s.BusID, dxlTorque, 1),
		)...)
	}
	if s.Mode == protocol.Duty {
		output = servo.LE16(0)
	}
	// The torque is off while an expired watchdog is cleared, or the old goal might resume.
	return servo.InOrder(append(steps,
		bus.Setting(s.BusID, dxlTorque, 0), bus.Setting(s.BusID, dxlWatchdog, 0), bus.Setting(s.BusID, dxlGoalSpeed, 0, 0, 0, 0, 0, 0, 0, 0),
		bus.Setting(s.BusID, dxlGoalPWM, output...), bus.Setting(s.BusID, dxlTorque, 1),
	)...)
}

func (s *dxlServo) setGoalToPresent(bus *servo.Bus) error {
	state, err := bus.Registers(s.BusID, dxlPosition, 4)
	if err != nil {
		return err
	}
	s.Present = state.I32(dxlPosition) & (servo.Turn - 1) // as it will be once the torque is on
	if err := s.InReach(); err != nil {
		return err
	}
	// An expired watchdog refuses goals, and clearing it may resume the old one, so the new one follows at once.
	if err := bus.Write(s.BusID, dxlWatchdog, 0); err != nil {
		return err
	}
	return bus.Set(s.BusID, dxlGoalPosition, servo.LE32(s.Within(int64(s.Present)))...)
}

// arm starts the watchdogs and reads them back.
func (c *dxlChain) arm(entries []byte) error {
	if err := c.bus.SyncWrite(dxlWatchdog, 1, entries); err != nil {
		return err
	}
	var unarmed error
	_, err := c.bus.SyncRead(c.ids, dxlWatchdog, 1, func(i int, r servo.Reply) {
		if s := &c.servos[i]; s.Mode != protocol.Passive && r.Data[0] != c.watchdog {
			unarmed = s.Named(fmt.Errorf("its watchdog was not armed: %w", protocol.ErrBadReply))
		}
	})
	return cmp.Or(err, unarmed)
}

// Read takes in the watchdog register with the state: it shows both an expiry,
// after which goals are refused in silence, and a restart.
func (c *dxlChain) Read(readings []protocol.Reading) error {
	n, err := c.bus.SyncRead(c.ids, dxlWatchdog, dxlStateSize, func(i int, r servo.Reply) {
		s, state := &c.servos[i], servo.Registers{First: dxlWatchdog, Data: r.Data}
		s.Present, s.watchdog, s.alert = state.I32(dxlPosition), state.U8(dxlWatchdog), r.Status&dxlAlert != 0
		readings[i] = protocol.Reading{
			Count: s.Present - servo.Middle, Speed: float64(state.I32(dxlSpeed)) * dxlSpeedUnit,
			Current: float64(int16(state.U16(dxlCurrent))) * s.ampUnit, Voltage: float64(state.U16(dxlVoltage)) / 10,
			Temperature: float64(state.U8(dxlTemperature)), Restarted: s.restarted, TopSpeed: s.speedLimit * dxlSpeedUnit,
		}
	})
	if err != nil {
		return c.servos[n].Named(err)
	}
	var first error
	for i := range c.servos {
		s := &c.servos[i]
		first = cmp.Or(first, s.Named(s.check(c)))
		readings[i].Fault = s.fault
	}
	return first
}

func (s *dxlServo) check(c *dxlChain) error {
	s.Unfit = s.Mode != protocol.Passive && s.watchdog != c.watchdog
	if s.Unfit {
		if s.watchdog == dxlTripped {
			return errors.New("its watchdog stopped it, because nothing reached it in time")
		}
		return servo.ErrRestarted
	}
	if !s.alert {
		s.fault = ""
	} else if s.fault == "" {
		bits, err := c.bus.ReadOnce(s.BusID, dxlErrors, 1)
		if err != nil {
			return err
		}
		s.fault = cmp.Or(dxlFlags.Describe(uint32(bits[0])), "a hardware error")
	}
	return nil
}

func (c *dxlChain) Write(targets []protocol.Target) error {
	le := binary.LittleEndian
	c.positions, c.speeds, c.duties = c.positions[:0], c.speeds[:0], c.duties[:0]
	for i, t := range targets {
		switch s := &c.servos[i]; {
		case s.Unfit:
		case s.Mode == protocol.Position:
			goal, speed := s.Aim(t)
			profile := max(1, protocol.ToInt32(min(speed/dxlSpeedUnit, s.speedLimit))) // zero would mean no limit
			c.positions = le.AppendUint32(le.AppendUint32(append(c.positions, s.BusID), uint32(profile)), uint32(goal))
		case s.Mode == protocol.Velocity:
			c.speeds = le.AppendUint32(append(c.speeds, s.BusID), uint32(protocol.ToInt32(protocol.Clamp(t.Speed/dxlSpeedUnit, s.speedLimit))))
		case s.Mode == protocol.Duty:
			c.duties = le.AppendUint16(append(c.duties, s.BusID), uint16(protocol.ToInt32(t.Duty*s.pwmLimit)))
		}
	}
	return cmp.Or(c.bus.SyncWrite(dxlGoalSpeed, 4, c.speeds), c.bus.SyncWrite(dxlGoalPWM, 2, c.duties), c.bus.SyncWrite(dxlProfileSpeed, 8, c.positions))
}
