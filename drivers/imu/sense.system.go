package imu

import (
	"maps"
	"slices"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/internal/boardimu"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/body"
)

// Sense writes every sample of every IMU, oldest first, on the entity of its
// key. A system that needs them all declares engine.Streams[body.IMU].
type Sense struct {
	IMU engine.Writes[body.IMU]

	keys    []engine.Entity
	outlets []*outlet
}

// New checks the configs, puts their IMUs under supervision and returns their
// system. It opens nothing. The user's own chips join the built-in ones.
func New(env drivers.Env, supervisor *drivers.Supervisor, configs map[string]Config, own ...Chip) (Sense, error) {
	chips := chipTable(own)
	buses, err := checked(configs, chips)
	if err != nil {
		return Sense{}, err
	}
	var s Sense
	for _, key := range slices.Sorted(maps.Keys(configs)) {
		s.keys = append(s.keys, engine.Entity(key))
		if config := configs[key].filled(); config.From != "" {
			feed := &boardimu.Feed{Samples: drivers.NewMailbox[body.IMU](boardimu.Backlog)}
			supervisor.BoardIMUs()[config.From] = feed
			d := &boardDevice{outlet: newOutlet(config), key: key, config: config, clock: env.Clock, board: feed}
			d.unit, s.outlets = supervisor.Add(key, d), append(s.outlets, d.outlet)
			continue
		}
		d := newDevice(supervisor.Env(key, env), key, configs[key], chips, buses)
		supervisor.Add(key, d)
		s.outlets = append(s.outlets, d.outlet)
	}
	return s, nil
}

// Schedule implements engine.System.
func (Sense) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Edge: engine.Sensor}
}

// Run implements engine.System.
func (s Sense) Run(engine.Tick) error {
	for i, o := range s.outlets {
		for sample, ok := o.samples.Take(); ok; sample, ok = o.samples.Take() {
			s.IMU.Set(s.keys[i], sample)
		}
	}
	return nil
}
