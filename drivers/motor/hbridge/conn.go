package hbridge

import (
	"errors"
	"fmt"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

type conn struct {
	config   protocol.Config
	settings settings
	header   header
}

// Stop needs only the PWM channels. The pins are lowered too where they can be
// had, which also stops a bridge whose enable input was left jumpered high.
func (c *conn) Stop(setup protocol.Setup) error {
	s := c.settings
	keys, failed := s.wiringKeys(setup.Joints), map[string]error{}
	for _, key := range keys {
		for _, channel := range s.Wiring[key].PWM {
			failed[key] = errors.Join(failed[key], c.header.zero(channel, s.period()))
		}
	}
	if s.Standby != "" {
		_ = c.header.lower(s.Standby) // the duty is the stop
	}
	c.header.env.Clock.Sleep(s.period()) // the pulse under way ends before any direction changes
	for _, key := range keys {
		w := s.Wiring[key]
		if err := c.header.lower(w.Direction...); !bridges[s.Bridge].fits(w) {
			failed[key] = errors.Join(failed[key], err) // a duty of zero may be no stop for this wiring
		}
	}

	var problems []error
	for _, j := range setup.Joints {
		err := failed[wiringKey(j.Joint)]
		if len(s.Wiring[wiringKey(j.Joint)].PWM) < max(bridges[s.Bridge].channels, 1) {
			err = errors.Join(err, fmt.Errorf("settings.wiring.%d.pwm does not give all of its PWM channels: correct it", j.ID))
		}
		if err != nil {
			problems = append(problems, aboutJoint(j, err))
		}
	}
	return errors.Join(problems...)
}

func aboutJoint(j protocol.Channel, err error) error {
	return protocol.AboutJoints(fmt.Errorf("%s: %w", j.Key, err), j.Key)
}

// Open has nothing to identify, for a bridge cannot be read.
func (c *conn) Open(setup protocol.Setup) (protocol.Controller, error) {
	if err := c.Stop(setup); err != nil {
		return nil, err
	}
	ctl := &controller{clock: c.header.env.Clock}
	if pin := c.settings.Standby; pin != "" {
		if err := c.header.lower(pin); err != nil {
			return nil, err
		}
		ctl.standby = c.header.pins[pin]
	}
	for _, j := range setup.Joints {
		w, err := c.openWheel(j)
		if err != nil {
			return nil, aboutJoint(j, err)
		}
		ctl.wheels = append(ctl.wheels, w)
	}
	return ctl, nil
}

func (c *conn) openWheel(j protocol.Channel) (*wheel, error) {
	wires := c.settings.Wiring[wiringKey(j.Joint)]
	if err := c.header.lower(wires.Direction...); err != nil {
		return nil, err
	}
	w := &wheel{output: output{clock: c.header.env.Clock, period: c.settings.period()}, Channel: j}
	for _, channel := range wires.PWM {
		w.channels = append(w.channels, c.header.channels[channel])
	}
	for _, pin := range wires.Direction {
		w.pins = append(w.pins, c.header.pins[pin])
	}
	if len(wires.Encoder) == 0 {
		return w, nil
	}
	edges, err := c.header.edges(wires.Encoder)
	if err != nil {
		return nil, err
	}
	w.watch = newEncoderWatch(j, c.config, c.header.env.Clock.Now())
	w.encoder, err = newEncoder(edges)
	return w, err
}

func (c *conn) Close() error { return c.header.close() }
