// Package arduino speaks the text protocol of the ros_arduino_bridge sketch.
package arduino

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

const (
	sketchFrame    = 0.033 // s: speeds are counts in one of these
	sketchFullPWM  = 255
	sketchAutoStop = 2 * time.Second
)

// Protocol returns the protocol that a config calls arduino.
func Protocol() protocol.Protocol { return arduino{} }

type arduino struct{}

func (arduino) Spec() protocol.Spec {
	return protocol.Spec{
		Name: "arduino", Modes: []protocol.Mode{protocol.Velocity, protocol.Duty, protocol.Passive}, Bauds: []int{57600, 115200}, IDs: [2]int{1, 2},
		SpeedStep: 1 / sketchFrame, CycleBytes: 20, Watchdog: true, FixedWatchdog: sketchAutoStop, NoChecksum: true, NoVoltage: true,
		Settings: func() any { return new(settings) },
		Check: func(c protocol.Config, report func(key, problem string)) {
			keys := c.Keys()
			for _, key := range keys {
				if mode := c.Joints[keys[0]].Mode; c.Joints[key].Mode != mode {
					report("joints."+key+".mode", fmt.Sprintf("the sketch drives both motors the same way, and %s is in %s mode: give both the same", keys[0], mode))
				}
			}
		},
	}
}

// sketch is an opened board. Channel 1 is its left motor.
type sketch struct {
	link    *protocol.Link
	joints  []protocol.Channel
	gains   gains
	request []byte
	moving  bool // as last told
}

func (p arduino) Open(link *protocol.Link, setup protocol.Setup) (protocol.Controller, error) {
	if err := p.Stop(link, setup); err != nil {
		return nil, err
	}
	var given settings
	if err := protocol.DecodeSettings(setup, &given); err != nil {
		return nil, err
	}
	s := &sketch{link: link, joints: setup.Joints, gains: stockGains}
	switch mode := setup.Joints[0].Mode; {
	case mode == protocol.Duty:
		return s, protocol.Retry(func() error { return cmp.Or(s.resync(), s.send('o', 0, 0)) })
	case mode == protocol.Velocity && given.Gains != nil:
		return s, protocol.Retry(func() error { return s.setGains(*given.Gains) })
	}
	return s, nil
}

func (arduino) Stop(link *protocol.Link, _ protocol.Setup) error {
	s := &sketch{link: link}
	protocol.MarkOutOfStep(link) // whatever the sketch has of an unfinished line must be ended first
	err := untilBooted(link, func() error {
		_ = s.send('m', 0, 0)
		if err := s.resync(); err != nil {
			return err
		}
		return s.send('m', 0, 0)
	})
	if protocol.Missed(err) {
		return fmt.Errorf("%w from the board at %d baud: check that it runs ros_arduino_bridge with this BAUDRATE", err, link.Baud())
	}
	return err
}

func (arduino) Probe(link *protocol.Link) ([]protocol.Found, error) {
	s := &sketch{link: link}
	switch err := untilBooted(link, s.resync); {
	case protocol.Missed(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return []protocol.Found{{ID: 1, Model: "ros_arduino_bridge"}, {ID: 2, Model: "ros_arduino_bridge"}}, nil
}

func (s *sketch) resync() error {
	return s.link.Resync([]byte("b\r"), 7, func(received []byte) bool { return sketchBaud(received, s.link.Baud()) })
}

func (s *sketch) send(command byte, left, right int32) error {
	s.request = s.request[:0]
	afterTrouble := protocol.OutOfStep(s.link)
	if afterTrouble {
		// An unfinished line never times out, and would swallow this one.
		s.request = append(s.request, '\r')
	}
	moving := left != 0 || right != 0
	if moving || s.moving {
		s.request = sketchAppend(s.request, command, left, right)
	} else {
		// One flipped bit in "m 0 0" would set a parked robot going. Missing
		// arguments are zero too, and cannot be garbled.
		s.request = append(s.request, command, '\r')
	}
	s.moving = moving
	var refused bool
	err := s.link.Exchange(s.request, 4, func(received []byte) bool {
		refused = sketchRefused(received)
		return sketchOK(received)
	})
	if protocol.Missed(err) && refused && !afterTrouble && command == 'o' {
		return errors.Join(err, errNoRawPWM)
	}
	return err
}

var errNoRawPWM = errors.New("the sketch refuses the raw PWM command o, which duty mode needs: flash the joshnewans fork of ros_arduino_bridge")

// errGainsInDoubt loses the board, because only a reset brings its own gains back. One
// flipped bit turns "e" into "u", which without arguments can take a motor to full power.
var errGainsInDoubt = errors.New("noise turned a request into a command that may have wiped the sketch's gains: keep the cable away from the motors' wires")

func (s *sketch) Read(readings []protocol.Reading) error {
	if err := s.resync(); err != nil {
		return err
	}
	var counts [2]int32
	var obeyed bool
	err := s.link.Exchange([]byte("e\r"), 7, func(received []byte) bool {
		obeyed = sketchNearlyOK(received)
		return sketchNumbers(received, counts[:])
	})
	if protocol.Missed(err) && obeyed && s.joints[0].Mode == protocol.Velocity {
		// For a board that reopening does not reset. The loss is reported either way.
		_ = s.send('m', 0, 0)
		_ = s.setGains(s.gains)
		return errGainsInDoubt
	} else if err != nil {
		return err
	}
	for i, j := range s.joints {
		readings[i] = protocol.Reading{Count: counts[j.ID-1]}
	}
	return nil
}

func (s *sketch) Write(targets []protocol.Target) error {
	command, args := byte('m'), [2]int32{}
	for i, j := range s.joints {
		switch j.Mode {
		case protocol.Velocity:
			args[j.ID-1] = ticks(targets[i].Speed)
		case protocol.Duty:
			command, args[j.ID-1] = 'o', protocol.ToInt32(targets[i].Duty*sketchFullPWM)
		}
	}
	return s.send(command, args[0], args[1])
}
