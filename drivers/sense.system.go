package drivers

import "github.com/cognet-robot/cognet/engine"

// sensorBacklog is how many values a sensor may deliver between two ticks.
const sensorBacklog = 256

// sense brings the values of one family of sensors into the world.
type sense[T any] struct {
	Out     engine.Writes[T]
	sources []*source[T]
}

type source[T any] struct {
	unit    *Unit
	box     *Mailbox[T]
	inWorld bool
}

func newSense[T any](env Env, s *Supervisor, members []Member) engine.System {
	var system sense[T]
	shareSettings(members)
	for _, m := range members {
		if m.Settings == nil {
			continue
		}
		box := NewMailbox[T](sensorBacklog)
		silence := &silenceWatch{clock: s.clock, limit: m.Kind.staleAfter}
		box.onPut = silence.heard
		unit := s.Add(m.Key, m.Kind.build.(builder[T])(m.Settings, s.Env(m.Key, env), box))
		unit.silence = silence
		system.sources = append(system.sources, &source[T]{unit: unit, box: box})
	}
	return system
}

func (sense[T]) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Edge: engine.Sensor}
}

func (s sense[T]) Run(engine.Tick) error {
	for _, src := range s.sources {
		entity := engine.Entity(src.unit.key)
		for range sensorBacklog {
			v, ok := src.box.Take()
			if !ok {
				break
			}
			s.Out.Set(entity, v)
			src.inWorld = true
		}
		// This comes last, because after a long tick what was waiting may be too old already.
		if src.inWorld && src.unit.silence.stale() {
			s.Out.Remove(entity)
			src.inWorld = false
		}
	}
	return nil
}
