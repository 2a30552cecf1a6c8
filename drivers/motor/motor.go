// Package motor drives wheels and arm joints. A Driver, or on a serial port a
// Protocol, speaks to one family of controllers, in encoder counts. This package
// adds what all of them share: units, stopping when commands cease, odometry
// that survives wraps and reboots, and the watch for a runaway wheel.
package motor

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/board/guardian"
)

// minCommandLife is how long motors go on without hearing from Act, unless
// three ticks are longer.
const minCommandLife = 150 * time.Millisecond

// Options is what the motors need to know of the robot.
type Options struct {
	Tick      time.Duration
	Protocols []Protocol // your own, beside the built-in ones
	// Pulses is for the sections that have a guardian. It is for cognet's own use.
	Pulses map[string]*guardian.Pulse
	// Drivers is for controllers on any bus. They come after Protocols, and before the built-in ones.
	Drivers []Driver
}

// New puts a device for each section under supervision, and returns the systems
// that serve them all. It opens nothing.
func New(env drivers.Env, supervisor *drivers.Supervisor, configs map[string]Config, options Options) (Sense, Act, error) {
	known := Drivers(slices.Insert(protocol.WithReleased(options.Protocols), len(options.Protocols), options.Drivers...))
	var ports []*port
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(configs)) {
		p, c, err := known.prepare(key, configs[key])
		problems = append(problems, err)
		if err == nil {
			ports = append(ports, newPort(supervisor.Env(key, env), key, p, c, max(minCommandLife, 3*options.Tick)))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return Sense{}, Act{}, err
	}
	for _, d := range ports {
		d.clock.pulse = options.Pulses[d.key]
		d.imuFeeds = supervisor.BoardIMUs()
		d.clock.unit = supervisor.Add(d.key, d)
	}
	return Sense{ports: ports}, Act{ports: ports}, nil
}
