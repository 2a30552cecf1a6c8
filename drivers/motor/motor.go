package motor

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/guardian"
)

// minCommandLife is how long motors go on without hearing from Act, unless
// three ticks are longer.
const minCommandLife = 150 * time.Millisecond

// Options is what the motors need to know of the robot.
type Options struct {
	Tick      time.Duration
	Protocols []Protocol // your own, beside the built-in ones
	// Pulses is set by package robot, for the ports that have a guardian.
	Pulses map[string]*guardian.Pulse
}

// New puts a device for each port under supervision, and returns the systems
// that serve them all. It opens nothing.
func New(env drivers.Env, supervisor *drivers.Supervisor, configs map[string]Config, options Options) (Sense, Act, error) {
	var ports []*port
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(configs)) {
		p, c, err := prepare(key, configs[key], options.Protocols)
		if problems = append(problems, err); err == nil {
			ports = append(ports, newPort(env, key, p, c, max(minCommandLife, 3*options.Tick)))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return Sense{}, Act{}, err
	}
	for _, d := range ports {
		d.pulse = options.Pulses[d.key]
		d.unit = supervisor.Add(d.key, d)
	}
	return Sense{ports: ports}, Act{ports: ports}, nil
}
