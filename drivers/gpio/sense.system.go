package gpio

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/safety"
)

// Sense writes each button on every tick, on the entity of its key, from its
// first reading on.
type Sense struct {
	Button engine.Writes[safety.Button]

	buttons []*button
}

// New checks the configs, puts their buttons under supervision and returns
// their system. It opens nothing.
func New(env drivers.Env, supervisor *drivers.Supervisor, configs map[string]Config) (Sense, error) {
	var s Sense
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(configs)) {
		b := &button{key: key, config: configs[key], env: supervisor.Env(key, env)}
		// A pin that is pulled up is refused when it is opened, so that a recording made with one still replays.
		if b.config.Pin == "" {
			problems = append(problems, fmt.Errorf("buttons.%s.pin: %s", key, missingPin))
		}
		b.knownFrom.Store(math.MaxInt64)
		s.buttons = append(s.buttons, b)
	}
	if problems != nil {
		return Sense{}, errors.Join(problems...)
	}
	for _, b := range s.buttons {
		supervisor.Add(b.key, b)
	}
	return s, nil
}

// Schedule implements engine.System.
func (Sense) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Edge: engine.Sensor}
}

// Run implements engine.System.
func (s Sense) Run(t engine.Tick) error {
	for _, b := range s.buttons {
		if int64(t.Now()) >= b.knownFrom.Load() {
			s.Button.Set(engine.Entity(b.key), safety.Button{Pressed: b.pressed(t.Now())})
		}
	}
	return nil
}
