package dynamixel

import (
	"errors"
	"fmt"
	"math"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

// prepare checks that a stopped servo can be driven, and puts it in its mode.
func (s *dxlServo) prepare(bus *servo.Bus) (err error) {
	settings, err := bus.Registers(s.BusID, 0, dxlSettingsSize)
	if err != nil {
		return err
	}
	s.ampUnit, s.restarted = dxlModels[settings.U16(0)].ampUnit, settings.U8(dxlTorque) == 0
	s.pwmLimit, s.speedLimit = float64(settings.U16(dxlPWMLimit)), float64(settings.I32(dxlSpeedLimit))
	s.Low, s.High = settings.I32(dxlMinPosition), settings.I32(dxlMaxPosition)
	s.timed, s.offset = settings.U8(dxlDriveMode)&dxlTimedProfile != 0, settings.I32(dxlHomingOffset)
	if s.Mode == protocol.Passive {
		return bus.Set(s.BusID, dxlTorque, 0)
	}
	if firmware := settings.U8(dxlFirmware); firmware < dxlFirstWatchdog {
		return fmt.Errorf("firmware %d has no bus watchdog: update it with Dynamixel Wizard", firmware)
	}
	if bits := settings.U8(dxlErrors) & settings.U8(dxlShutdown); bits != 0 && s.restarted {
		return fmt.Errorf("it has cut its torque for %s: remove the cause, then cycle its power", dxlFlags.Describe(uint32(bits)))
	}
	mode := settings.U8(dxlMode)
	s.multiTurn = s.Mode == protocol.Position && (mode == dxlExtendedPosition || mode == dxlCurrentPosition)
	// The mode is stored, and changing it drops an arm, so any that does the joint's job is kept.
	if mode != dxlModes[s.Mode] && !s.multiTurn {
		if err := servo.InOrder(bus.Setting(s.BusID, dxlTorque, 0), bus.Setting(s.BusID, dxlMode, dxlModes[s.Mode])); err != nil {
			return err
		}
	}
	if s.found, err = bus.Registers(s.BusID, dxlWatchdog, dxlStateSize); err != nil || s.Mode != protocol.Position {
		return err
	}
	return s.locate(s.found.I32(dxlPosition))
}

// locate takes a position as it will be once the torque is on.
func (s *dxlServo) locate(position int32) error {
	if s.multiTurn {
		// Power-on leaves it in any turn that its homing offset leads to. It ignores
		// its stored limits, so it can hold outside them, but is sent no further out.
		s.turns = servo.WholeTurns(position)
		s.Present = position - s.turns
		s.Low, s.High = min(s.Low, s.Present), max(s.High, s.Present)
		return nil
	}
	offset := s.offset
	if offset < -dxlLargestOffset || offset > dxlLargestOffset {
		offset = 0
	}
	s.Present = (position-offset)&(servo.Turn-1) + offset
	return s.InReach()
}

// power turns the torque on, and moves nothing.
func (s *dxlServo) power(bus *servo.Bus) error {
	output := servo.LE16(s.outputLimit())
	switch s.Mode {
	case protocol.Passive:
		return nil
	case protocol.Position:
		// At the slowest speed, no goal that the servo remembers can make it jump.
		return servo.InOrder(
			bus.Setting(s.BusID, dxlProfileAccel, append(servo.LE32(0), servo.LE32(s.slowestProfile())...)...), func() error { return s.setGoalToPresent(bus) },
			bus.Setting(s.BusID, dxlWatchdog, 0), bus.Setting(s.BusID, dxlGoalPWM, output...), bus.Setting(s.BusID, dxlTorque, 1),
		)
	case protocol.Duty:
		output = servo.LE16(0)
	}
	// The torque is off while an expired watchdog is cleared, or the old goal might resume.
	return servo.InOrder(
		bus.Setting(s.BusID, dxlTorque, 0), bus.Setting(s.BusID, dxlWatchdog, 0), bus.Setting(s.BusID, dxlGoalSpeed, 0, 0, 0, 0, 0, 0, 0, 0),
		bus.Setting(s.BusID, dxlGoalPWM, output...), bus.Setting(s.BusID, dxlTorque, 1),
	)
}

func (s *dxlServo) outputLimit() int { return int(math.Round(s.MaxTorque * s.pwmLimit)) }

func (s *dxlServo) slowestProfile() int32 {
	if s.timed {
		return dxlLongestMove
	}
	return 1
}

func (s *dxlServo) setGoalToPresent(bus *servo.Bus) error {
	state, err := bus.Registers(s.BusID, dxlPosition, 4)
	if err != nil {
		return err
	}
	if err := s.locate(state.I32(dxlPosition)); err != nil {
		return err
	}
	// An expired watchdog refuses goals, and clearing it may resume the old one, so the new one follows at once.
	if err := bus.Write(s.BusID, dxlWatchdog, 0); err != nil {
		return err
	}
	return bus.Set(s.BusID, dxlGoalPosition, servo.LE32(s.Within(int64(s.Present))+s.turns)...)
}

// arm starts the watchdogs and reads them back.
func (c *dxlChain) arm() error {
	var entries []byte
	for _, s := range c.servos {
		if s.Mode != protocol.Passive {
			entries = append(entries, s.BusID, c.watchdog)
		}
	}
	if err := c.bus.SyncWrite(dxlWatchdog, 1, entries); err != nil {
		return err
	}
	var unarmed error
	if err := c.group.Read(dxlWatchdog, 1, func(i int, r servo.Reply) {
		if s := &c.servos[i]; s.Mode != protocol.Passive && r.Data[0] != c.watchdog {
			unarmed = s.Named(fmt.Errorf("its watchdog was not armed: %w", protocol.ErrBadReply))
		}
	}); err != nil {
		return err
	}
	return unarmed
}

// Restore implements protocol.Restorer. It passes over a joint that would then go faster or push harder.
func (c *dxlChain) Restore() error {
	var problems []error
	for i := range c.servos {
		if s := &c.servos[i]; s.Mode != protocol.Passive {
			problems = append(problems, s.Named(s.restore(c.bus)))
		}
	}
	return errors.Join(problems...)
}

func (s *dxlServo) restore(bus *servo.Bus) error {
	state, err := bus.Registers(s.BusID, dxlWatchdog, dxlStateSize)
	if err != nil {
		return err
	}
	if state.U8(dxlWatchdog) == dxlTripped { // clearing that may resume an old goal
		return errWatchdog
	}
	// A wheel's watchdog would expire, and refuse the next program's goals.
	if err := bus.Set(s.BusID, dxlWatchdog, 0); err != nil || s.Mode == protocol.Duty {
		return err
	}
	output, profile := int(s.found.U16(dxlGoalPWM)), s.found.I32(dxlProfileSpeed)
	// Limits that are our own were left by a run that did not shut down. They give way to those of power-on.
	if output == s.outputLimit() {
		output = int(s.pwmLimit)
		if profile == s.slowestProfile() || profile == s.speedProfile(math.Abs(s.MaxSpeed*protocol.CountsPerRadian(s.Joint))) {
			profile = 0
		}
	}
	profiles := servo.LE32(s.found.I32(dxlProfileAccel))
	if s.Mode == protocol.Position {
		pwm := int(int16(state.U16(dxlPWM)))
		// A loaded joint rests short of its goal.
		onItsWay := state.I32(dxlSpeed) != 0 && !servo.AtRest(state.I32(dxlGoalPosition), state.I32(dxlPosition), 0)
		if max(pwm, -pwm) >= s.outputLimit() || onItsWay {
			return errors.New("it is still moving or straining")
		}
		profiles = append(profiles, servo.LE32(profile)...)
	}
	steps := []func() error{bus.Setting(s.BusID, dxlProfileAccel, profiles...)}
	if output != s.outputLimit() { // a needless goal could turn a limp servo's torque on
		steps = append(steps, bus.Setting(s.BusID, dxlGoalPWM, servo.LE16(output)...))
	}
	return servo.InOrder(steps...)
}
