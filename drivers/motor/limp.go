package motor

import (
	"errors"
	"fmt"

	"github.com/cognet-robot/cognet/drivers"
)

// Release does what the function Release does.
func (all Drivers) Release(env drivers.Env, key string, c Config) error {
	d, err := all.connectPort(env, key, c)
	if err != nil {
		return err
	}
	defer d.conn.Close()
	var problems []error
	for _, j := range d.setup.Joints {
		j.Mode = Passive
		_, err := d.conn.Open(Setup{Joints: []Channel{j}, Watchdog: d.setup.Watchdog})
		if err != nil {
			problems = append(problems, fmt.Errorf("motors.%s.joints.%s: %w", key, j.Key, err))
		}
	}
	return errors.Join(problems...)
}

func (all Drivers) connectPort(env drivers.Env, key string, c Config) (*port, error) {
	driver, c, err := all.prepare(key, c)
	if err != nil {
		return nil, err
	}
	d := newPort(env, key, driver, c, 0)
	d.conn, err = connect(env, driver, c)
	return d, d.named(err)
}

// Limp is a section's joints with their torque off, to be moved by hand.
type Limp struct{ device *port }

// OpenLimp does what the function OpenLimp does.
func (all Drivers) OpenLimp(env drivers.Env, key string, c Config) (*Limp, error) {
	d, err := all.connectPort(env, key, c)
	if err != nil {
		return nil, err
	}
	for i := range d.setup.Joints {
		d.setup.Joints[i].Mode = Passive
		d.axes[i] = newAxis(d.setup.Joints[i], d.driver.Spec())
	}
	if d.controller, err = d.conn.Open(d.setup); err != nil {
		_ = d.conn.Close()
		return nil, d.named(err)
	}
	return &Limp{d}, nil
}

// Positions reads every joint, in radians, with its reverse and offset applied.
// It follows a joint past the end of its encoder's turn if it is called at
// least twice a turn.
func (l *Limp) Positions() (map[string]float64, error) {
	d := l.device
	if err := Retry(d.read); err != nil {
		return nil, d.named(err)
	}
	positions := make(map[string]float64, len(d.axes))
	for i := range d.axes {
		positions[d.axes[i].Key] = d.states[i].Position
	}
	return positions, nil
}

// Close releases the port and leaves the torque off.
func (l *Limp) Close() error { return l.device.conn.Close() }
