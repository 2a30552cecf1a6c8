package motor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/drivers"
)

// Stop stops the motors of a section that no robot is running: wheels stand
// still and position joints hold. It turns no torque on.
//
// It needs only the protocol, the port, the baud rate and the ids, and ignores
// any other mistake. If a joint's id cannot be right, or there is no joint, it
// stops every other motor that it can find on the port.
func Stop(env drivers.Env, key string, c Config, own ...Protocol) error {
	if err := stopSection(env, c, own); err != nil {
		return fmt.Errorf("motors.%s: %w", key, err)
	}
	return nil
}

func stopSection(env drivers.Env, c Config, own []Protocol) error {
	p, err := find(c.Protocol, own)
	if err != nil {
		return err
	}
	if c.Port == "" {
		return errors.New(noPort)
	}
	timeout := max(minReplyTimeout, min(cmp.Or(c.ReplyTimeout, defaultReplyTimeout), maxReplyTimeout))
	link, err := dial(env, c.Port, cmp.Or(c.Baud, p.Spec().Bauds[0]), timeout)
	if err != nil {
		return err
	}
	defer link.port.Close()

	c.Watchdog = cmp.Or(c.Watchdog, defaultWatchdog)
	setup := c.setup()
	reachable, unreachable := sortJoints(p.Spec(), setup.Joints)
	problems := stopJoints(p, link, setup, reachable)
	if unreachable != nil || len(reachable) == 0 {
		stopOthers(p, link, setup, reachable)
	}
	return errors.Join(problems, unreachable)
}

// sortJoints returns the joints that can be addressed, each with its defaults
// and a mode that the protocol has, and an error that names the others.
func sortJoints(spec Spec, joints []Channel) (reachable []Channel, unreachable error) {
	for _, j := range joints {
		if !slices.Contains(spec.Modes, j.Mode) {
			j.Mode = spec.Modes[0]
		}
		j.Joint = j.resolve(spec, func(string, string) {})
		if spec.Addresses[1] == 0 {
			j.Address = 0
		}
		switch twin := slices.IndexFunc(reachable, j.sameMotor); {
		case j.ID < spec.IDs[0] || j.ID > spec.IDs[1]:
			unreachable = errors.Join(unreachable, aboutJoints(fmt.Errorf("%s has no id that %s can use: give it one from %d to %d", j.Key, spec.Name, spec.IDs[0], spec.IDs[1]), j.Key))
		case j.Address < spec.Addresses[0] || j.Address > spec.Addresses[1]:
			unreachable = errors.Join(unreachable, aboutJoints(fmt.Errorf("%s has no address that %s can use: give it one from %#x to %#x", j.Key, spec.Name, spec.Addresses[0], spec.Addresses[1]), j.Key))
		case twin >= 0:
			other := reachable[twin].Key
			unreachable = errors.Join(unreachable, aboutJoints(fmt.Errorf("%s and %s both have id %d, so one of them is wrong: give each its own", other, j.Key, j.ID), other, j.Key))
		default:
			reachable = append(reachable, j)
		}
	}
	return reachable, unreachable
}

func (c Channel) sameMotor(other Channel) bool { return c.ID == other.ID && c.Address == other.Address }

// stopJoints never gives a protocol more joints at once than a port may carry.
func stopJoints(p Protocol, link *Link, setup Setup, joints []Channel) (err error) {
	for some := range slices.Chunk(joints, maxJoints) {
		setup.Joints = some
		err = errors.Join(err, p.Stop(link, setup))
	}
	return err
}

// stopOthers stops the motors on the link that are not among the known joints.
// Which joint each of them is cannot be known, so their stop confirms nothing.
func stopOthers(p Protocol, link *Link, setup Setup, known []Channel) {
	prober, ok := p.(Prober)
	if !ok {
		return
	}
	usual := link.timeout
	for range attempts { // a probe asks each id only once, and briefly
		link.timeout = probeTimeout
		found, _ := prober.Probe(link) // what it found before it failed is still worth stopping
		link.timeout = usual
		var others []Channel
		for _, f := range found {
			j := Channel{Key: fmt.Sprint("id ", f.ID), Joint: Joint{ID: f.ID, Address: f.Address, Mode: p.Spec().Modes[0], MaxTorque: 1}}
			if !slices.ContainsFunc(known, j.sameMotor) {
				others = append(others, j)
			}
		}
		if stopJoints(p, link, setup, others) == nil {
			known = append(known, others...)
		}
	}
}

// jointsError is a failure that concerns some of a port's joints, and no others.
type jointsError struct {
	error
	keys []string
}

func aboutJoints(err error, keys ...string) error {
	if err == nil {
		return nil
	}
	return jointsError{err, keys}
}

func (e jointsError) Unwrap() error { return e.error }

// Joints lets cognet stop say which joints were not stopped.
func (e jointsError) Joints() []string { return e.keys }
