package motor

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/types/joint"
)

// command writes the current orders if they have changed, or to repeat them.
func (d *port) command(repeat bool) error {
	if d.hasStrayPower() { // only a stop takes it away; the other wheels pick up again at once
		d.sent = d.sent[:0]
		if err := d.halt(); err != nil {
			d.trustedUntil = 0
			return err
		}
	}
	now := d.env.Clock.Now()
	d.takeOrders(now)
	d.aim(now)
	if !repeat && !d.unsent() {
		return nil
	}
	if d.active() {
		d.clock.pulse.SetMoving(true)
	}
	if err := d.write(); err != nil {
		d.trustedUntil = 0
		d.sent = d.sent[:0]
		return err
	}
	d.sent = append(d.sent[:0], d.targets...)
	for i, c := range d.commands {
		d.axes[i].moving = c.Move
	}
	return nil
}

// takeOrders fills in the commands. A capture keeps them, since the driver may skip some of the tick's.
func (d *port) takeOrders(now time.Duration) {
	d.orders.take(now, d.commands)
	for i, c := range d.commands {
		d.clock.unit.NoteCommand(now, i, d.axes[i].Key, c)
	}
}

// active reports whether any joint is to move.
func (d *port) active() bool {
	return slices.ContainsFunc(d.commands, func(c joint.Command) bool { return c.Move })
}

func (d *port) unsent() bool { return !slices.Equal(d.targets, d.sent) }

func (d *port) aim(now time.Duration) {
	for i, c := range d.commands {
		d.targets[i] = d.axes[i].target(now, c)
	}
}

// mustStop reports whether a joint that may be moving is now to stop.
func (d *port) mustStop() bool {
	d.takeOrders(d.env.Clock.Now())
	for i, c := range d.commands {
		if d.axes[i].moving && !c.Move {
			return true
		}
	}
	return false
}

// halt tells every joint to stop, which is safe whatever state the devices are in.
func (d *port) halt() error {
	clear(d.commands)
	d.aim(d.env.Clock.Now())
	return d.write()
}

func (d *port) write() error {
	err := d.controller.Write(d.targets)
	if d.loop != nil && d.loop.Clears(d.targets) {
		for i := range d.axes {
			d.axes[i].wheel.power.cleared(err == nil)
		}
	}
	return err
}

func (d *port) hasStrayPower() bool {
	for i := range d.axes {
		if d.axes[i].wheel.hasStrayPower() {
			return true
		}
	}
	return false
}
