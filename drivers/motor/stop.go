package motor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/board/buses"
)

// maxBlindStops is the most motors that are told to stop without being asked whether they are there.
const maxBlindStops = 64

// Stop does what the function Stop does.
func (all Drivers) Stop(env drivers.Env, key string, c Config) error {
	if err := all.stopSection(env, c); err != nil {
		return sectionError{key, err}
	}
	return nil
}

// sectionError is all that went wrong in one section's stop. Joints often fail
// for one cause, so it gives each line once, and starts each with the section.
type sectionError struct {
	key string
	err error
}

func (e sectionError) Unwrap() error { return e.err }

func (e sectionError) Error() string {
	var lines []string
	for cause := range strings.SplitSeq(fmt.Sprint(e.err), "\n") {
		if line := "motors." + e.key + ": " + cause; !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func (all Drivers) stopSection(env drivers.Env, c Config) error {
	driver, err := all.Find(c.Protocol)
	if err != nil {
		return err
	}
	spec := driver.Spec()
	var nowhere error
	c = protocol.ResolvePlace(spec, c, func(key, problem string) {
		// A key that this bus has no use for is a mistake that a stop can ignore.
		if key == "port" && protocol.OnSerial(spec) || key == "address" && spec.Bus == drivers.OnI2C {
			nowhere = errors.New(problem)
		}
	})
	if nowhere != nil {
		return nowhere
	}
	c = protocol.WithUsableTimeout(c)
	c.Watchdog = cmp.Or(c.Watchdog, protocol.DefaultWatchdog)
	s := stopper{env, driver, c}
	reachable, unreachable := sortJoints(spec, protocol.SetupOf(c).Joints)
	inDoubt := unreachable != nil || len(reachable) == 0
	if protocol.OnSerial(spec) {
		return errors.Join(s.stopPort(reachable, inDoubt), unreachable)
	}
	return errors.Join(s.stopController(reachable, inDoubt), unreachable)
}

// stopper stops the motors of one section, whose place is known.
type stopper struct {
	env    drivers.Env
	driver Driver
	config Config
}

// connected connects to just these joints, so that a driver is never asked to
// claim or open one that cannot be right. A driver's panic becomes an error,
// which keeps no other controller from being stopped.
func (s stopper) connected(joints []Channel, use func(*connection, Setup) error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the driver panicked: %v", r)
		}
	}()
	c := s.config
	c.Joints = map[string]Joint{}
	for _, j := range joints {
		c.Joints[j.Key] = j.Joint
	}
	conn, err := connect(s.env, s.driver, c)
	if err != nil {
		return err
	}
	defer conn.Close()
	return use(conn, protocol.SetupOf(c))
}

// stopPort stops the joints on a serial port and, in doubt, whatever else answers there.
func (s stopper) stopPort(joints []Channel, inDoubt bool) error {
	return s.connected(joints, func(conn *connection, setup Setup) error {
		err := stopJoints(conn, setup, joints)
		if serial, ok := conn.Conn.(protocol.SerialConn); ok && inDoubt {
			s.stopOthers(conn, serial, setup, joints)
		}
		return err
	})
}

// stopController stops the joints on any other bus and, in doubt, every other id.
// There a joint may have a channel or a node of its own, which can be missing or
// in use by itself, so after a failure each joint gets a connection of its own.
func (s stopper) stopController(joints []Channel, inDoubt bool) (err error) {
	stop := func(some ...Channel) error {
		return s.connected(some, func(conn *connection, setup Setup) error { return stopJoints(conn, setup, some) })
	}
	if len(joints) > 0 {
		err = stop(joints...)
	}
	if err != nil && len(joints) > 1 {
		var each []error
		for _, j := range joints {
			each = append(each, protocol.AboutJoints(stop(j), j.Key))
		}
		err = errors.Join(each...)
	}
	if inDoubt {
		spec := s.driver.Spec()
		for _, id := range s.possibleIDs() {
			if j := unlistedJoint(spec, id, spec.Addresses[0]); indexOfMotor(joints, j) < 0 {
				failed := stop(j)
				if isInUse(failed) { // perhaps by a running robot, which the caller can stop; most other ids just have no motor
					err = cmp.Or(err, failed)
				}
			}
		}
	}
	return err
}

// possibleIDs lists where a motor may be that the config does not name. On CAN those are
// only the nodes that are heard, since a frame for any other could command some other device.
func (s stopper) possibleIDs() (ids []int) {
	spec := s.driver.Spec()
	if prober, can := s.driver.(protocol.BusProber); can && spec.Bus == drivers.OnCAN {
		found, _ := prober.ProbeBus(s.env, s.config.Bus) // a bus that fails has failed the stop already
		for _, f := range found {
			ids = append(ids, f.ID)
		}
		return ids
	}
	for id := spec.IDs[0]; id <= min(spec.IDs[1], spec.IDs[0]+maxBlindStops-1); id++ {
		ids = append(ids, id)
	}
	return ids
}

// sortJoints returns the joints that can be addressed, each with its defaults
// and a mode that the protocol has, and an error that names the others.
func sortJoints(spec Spec, joints []Channel) (reachable []Channel, unreachable error) {
	for _, j := range joints {
		if !slices.Contains(spec.Modes, j.Mode) {
			j.Mode = spec.Modes[0]
		}
		j.Joint = protocol.ResolveJoint(spec, j.Joint, func(string, string) {})
		if spec.Addresses[1] == 0 {
			j.Address = 0
		}
		switch twin := indexOfMotor(reachable, j); {
		case j.ID < spec.IDs[0] || j.ID > spec.IDs[1]:
			unreachable = errors.Join(unreachable, protocol.AboutJoints(fmt.Errorf("%s has no id that %s can use: give it one from %d to %d", j.Key, spec.Name, spec.IDs[0], spec.IDs[1]), j.Key))
		case j.Address < spec.Addresses[0] || j.Address > spec.Addresses[1]:
			unreachable = errors.Join(unreachable, protocol.AboutJoints(fmt.Errorf("%s has no address that %s can use: give it one from %#x to %#x", j.Key, spec.Name, spec.Addresses[0], spec.Addresses[1]), j.Key))
		case twin >= 0:
			other := reachable[twin].Key
			unreachable = errors.Join(unreachable, protocol.AboutJoints(fmt.Errorf("%s and %s both have id %d, so one of them is wrong: give each its own", other, j.Key, j.ID), other, j.Key))
		default:
			reachable = append(reachable, j)
		}
	}
	return reachable, unreachable
}

// indexOfMotor returns the place among joints of one that is the same motor as j, or -1.
func indexOfMotor(joints []Channel, j Channel) int {
	return slices.IndexFunc(joints, func(other Channel) bool { return other.ID == j.ID && other.Address == j.Address })
}

// stopJoints never gives a driver more joints at once than a section may have.
func stopJoints(conn *connection, setup Setup, joints []Channel) (err error) {
	for some := range slices.Chunk(joints, protocol.MaxJoints) {
		setup.Joints = some
		err = errors.Join(err, conn.Stop(setup))
	}
	return err
}

// stopOthers stops the motors on a port that are not among the known joints.
// Which joint each of them is cannot be known, so their stop confirms nothing.
func (s stopper) stopOthers(conn *connection, port protocol.SerialConn, setup Setup, known []Channel) {
	for range protocol.Attempts { // a probe asks each id only once, and briefly
		found, _ := port.Probe() // what it found before it failed is still worth stopping
		var others []Channel
		for _, f := range found {
			if j := unlistedJoint(s.driver.Spec(), f.ID, f.Address); indexOfMotor(known, j) < 0 {
				others = append(others, j)
			}
		}
		if stopJoints(conn, setup, others) == nil {
			known = append(known, others...)
		}
	}
}

func unlistedJoint(spec Spec, id, address int) Channel {
	return Channel{Key: fmt.Sprint("id ", id), Joint: Joint{ID: id, Address: address, Mode: spec.Modes[0], MaxTorque: 1}}
}

func isInUse(err error) bool {
	_, is := errors.AsType[*buses.BusyError](err)
	return is
}
