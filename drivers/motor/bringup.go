package motor

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers"
)

const (
	probeTimeout   = 30 * time.Millisecond  // most of a probe's requests get no reply
	patientTimeout = 200 * time.Millisecond // for the few whose silence decides the outcome
)

// Found is a motor that answered a probe.
type Found struct {
	Protocol string `json:"protocol"`
	Baud     int    `json:"baud"`
	Address  int    `json:"address,omitempty"`
	ID       int    `json:"id"`
	Model    string `json:"model"`
}

// Prober is a Protocol whose devices can be searched for.
type Prober interface {
	// Probe lists what answers at the link's baud rate, leaving Protocol and
	// Baud empty. It moves nothing and changes no setting. Silence is no error.
	Probe(link *Link) ([]Found, error)
}

// IDSetter is a Protocol whose devices have IDs that can be changed.
type IDSetter interface {
	// SetID gives a device an ID that outlasts its power.
	SetID(link *Link, from, to int) error
}

// Probe tries protocols on a port, each at its usual baud rates, and returns
// the motors of the first that answers. It sends only requests to read.
// Progress, which may be nil, is told of each try.
func Probe(env drivers.Env, port string, protocols []Protocol, progress func(protocol string, baud int)) ([]Found, error) {
	// The Arduino sketch has no checksum, and could take another protocol's bytes for an order.
	if i := slices.IndexFunc(protocols, func(p Protocol) bool { _, ok := p.(arduino); return ok }); i > 0 {
		protocols = slices.Concat(protocols[i:i+1], protocols[:i], protocols[i+1:])
	}
	for _, p := range protocols {
		for _, baud := range p.Spec().Bauds {
			if found, err := probeAt(env, port, p, baud, progress); err != nil || len(found) > 0 {
				return found, err
			}
		}
	}
	return nil, nil
}

func probeAt(env drivers.Env, port string, p Protocol, baud int, progress func(string, int)) ([]Found, error) {
	prober, ok := p.(Prober)
	if !ok {
		return nil, nil
	}
	if progress != nil {
		progress(p.Spec().Name, baud)
	}
	link, err := dial(env, port, baud, probeTimeout)
	if errors.Is(err, errors.ErrUnsupported) { // not every adapter has every rate
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer link.port.Close()
	found, err := prober.Probe(link)
	for i := range found {
		found[i].Protocol, found[i].Baud = p.Spec().Name, baud
	}
	return found, err
}

// SetID gives a servo that Probe found a new ID, unless another has it.
func SetID(env drivers.Env, port string, servo Found, to int, own ...Protocol) error {
	p, err := find(servo.Protocol, own)
	if err != nil {
		return err
	}
	setter, ok := p.(IDSetter)
	if !ok {
		return fmt.Errorf("%s has no ids to set: a joint's id is the channel that its motor is wired to", servo.Protocol)
	}
	for _, id := range []int{servo.ID, to} {
		if ids := p.Spec().IDs; id < ids[0] || id > ids[1] {
			return fmt.Errorf("%s has no id %d: use %d to %d", servo.Protocol, id, ids[0], ids[1])
		}
	}
	if servo.ID == to {
		return nil
	}
	link, err := dial(env, port, servo.Baud, patientTimeout)
	if err != nil {
		return err
	}
	defer link.port.Close()
	return setter.SetID(link, servo.ID, to)
}

// Release turns off the torque of a section's joints, so that an arm drops
// unless it is supported. A joint that fails does not keep the others powered.
func Release(env drivers.Env, key string, c Config, own ...Protocol) error {
	d, err := dialPort(env, key, c, own)
	if err != nil {
		return err
	}
	defer d.link.port.Close()
	var problems []error
	for _, j := range d.setup.Joints {
		j.Mode = Passive
		_, err := d.protocol.Open(d.link, Setup{Joints: []Channel{j}, Watchdog: d.setup.Watchdog})
		if err != nil {
			problems = append(problems, fmt.Errorf("motors.%s.joints.%s: %w", key, j.Key, err))
		}
	}
	return errors.Join(problems...)
}

func dialPort(env drivers.Env, key string, c Config, own []Protocol) (*port, error) {
	p, c, err := prepare(key, c, own)
	if err != nil {
		return nil, err
	}
	d := newPort(env, key, p, c, 0)
	d.link, err = dial(env, c.Port, c.Baud, c.ReplyTimeout)
	return d, d.named(err)
}

// Limp is a section's joints with their torque off, to be moved by hand.
type Limp struct{ device *port }

// OpenLimp turns off the torque of a section's joints, so that an arm drops
// unless it is supported, and keeps the port open for reading them.
func OpenLimp(env drivers.Env, key string, c Config, own ...Protocol) (*Limp, error) {
	d, err := dialPort(env, key, c, own)
	if err != nil {
		return nil, err
	}
	for i := range d.setup.Joints {
		d.setup.Joints[i].Mode = Passive
		d.axes[i] = newAxis(d.setup.Joints[i], d.protocol.Spec())
	}
	if d.controller, err = d.protocol.Open(d.link, d.setup); err != nil {
		_ = d.link.port.Close()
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
func (l *Limp) Close() error { return l.device.link.port.Close() }
