package hbridge

import (
	"errors"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

const lostEdges = "lost encoder edges, so its position falls short: raise rate, or check the encoder's cable and its 3.3 V"

type controller struct {
	clock   drivers.Clock
	wheels  []*wheel
	standby drivers.Output // nil if it is not wired
	awake   bool           // standby may be high
}

type wheel struct {
	protocol.Channel
	output
	encoder *encoder // nil without one, and then the watch is not used
	watch   encoderWatch
}

// Write first takes the power from every motor that is to stop or turn round, so
// that no failure of another can keep it on.
func (c *controller) Write(targets []protocol.Target) (err error) {
	driven := false
	for i, w := range c.wheels {
		duty := w.dutyOf(targets[i])
		driven = driven || wayOf(duty) != 0
		if w.encoder != nil {
			w.watch.ask(c.clock.Now(), duty)
		}
		if wayOf(duty) != w.way {
			if failed := w.rest(); failed != nil {
				err = errors.Join(err, aboutJoint(w.Channel, failed))
			}
		}
	}
	if err = errors.Join(err, c.wake(driven && err == nil)); err != nil {
		return err
	}
	for i, w := range c.wheels {
		if duty := w.dutyOf(targets[i]); wayOf(duty) != 0 {
			if err := w.drive(duty); err != nil {
				return aboutJoint(w.Channel, err)
			}
		}
	}
	return nil
}

func (w *wheel) dutyOf(t protocol.Target) float64 {
	if w.Mode != protocol.Duty || !geometry.Finite(t.Duty) {
		return 0
	}
	return t.Duty
}

// wake keeps the bridge in standby whenever nothing is driven.
func (c *controller) wake(on bool) error {
	if c.standby == nil || on == c.awake {
		return nil
	}
	err := c.standby.Set(on)
	c.awake = on || err != nil
	return err
}

func (c *controller) Read(readings []protocol.Reading) error {
	for i, w := range c.wheels {
		readings[i] = protocol.Reading{}
		if w.encoder == nil {
			continue
		}
		step, lost, err := w.encoder.read()
		if err != nil {
			return aboutJoint(w.Channel, err)
		}
		if err := w.watch.see(c.clock.Now(), step); err != nil {
			return err
		}
		// The count starts from zero with each Open.
		readings[i] = protocol.Reading{Count: w.encoder.count, Restarted: true, Fault: w.watch.doubt}
		if lost {
			readings[i].Fault = lostEdges
		}
	}
	return nil
}
