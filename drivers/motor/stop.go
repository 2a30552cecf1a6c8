package motor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// maxBlindStops is the most motors that are told to stop without being asked whether they are there.
const maxBlindStops = 64

// Stop does what the function Stop does.
func (all Drivers) Stop(env drivers.Env, key string, c Config) error {
	if err := all.stopSection(env, c); err != nil {
		return fmt.Errorf("motors.%s: %w", key, err)
	}
	return nil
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
	conn, err := connect(env, driver, c)
	if err != nil {
		return err
	}
	defer conn.Close()

	setup := protocol.SetupOf(c)
	reachable, unreachable := sortJoints(spec, setup.Joints)
	problems := stopJoints(conn, setup, reachable)
	if unreachable != nil || len(reachable) == 0 {
		stopOthers(conn, spec, setup, reachable)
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

// stopOthers stops the motors on the connection that are not among the known joints.
// Which joint each of them is cannot be known, so their stop confirms nothing.
func stopOthers(conn *connection, spec Spec, setup Setup, known []Channel) {
	for range protocol.Attempts { // a probe asks each id only once, and briefly
		var others []Channel
		for _, f := range candidates(conn, spec) {
			j := Channel{Key: fmt.Sprint("id ", f.ID), Joint: Joint{ID: f.ID, Address: f.Address, Mode: spec.Modes[0], MaxTorque: 1}}
			if indexOfMotor(known, j) < 0 {
				others = append(others, j)
			}
		}
		if stopJoints(conn, setup, others) == nil {
			known = append(known, others...)
		}
	}
}

// candidates lists the motors that may be there: on a serial port those that
// answer a probe, and on any other bus every id that the driver has.
func candidates(conn *connection, spec Spec) (found []Found) {
	if serial, ok := conn.Conn.(protocol.SerialConn); ok {
		found, _ = serial.Probe() // what it found before it failed is still worth stopping
		return found
	}
	for id := spec.IDs[0]; id <= spec.IDs[1] && len(found) < maxBlindStops; id++ {
		found = append(found, Found{ID: id, Address: spec.Addresses[0]})
	}
	return found
}
