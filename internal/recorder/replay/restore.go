package replay

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

// restore starts afresh from a snapshot, since systems may have come and gone
// in the gap before it.
func (p *replayer) restore(stored *recording.Snapshot) error {
	p.noteRuns()
	p.next = stored.Tick + 1
	if err := p.build(stored); err != nil {
		return err
	}
	s := &engine.Snapshot{Tick: stored.Tick, Time: stored.Time, Past: map[string][]engine.Row{}, Versions: map[engine.Entity]uint64{}}
	var err error
	if s.Rows, err = p.decodeRows(stored.Rows); err != nil {
		return err
	}
	for name, rows := range stored.Past {
		if s.Past[name], err = p.decodeRows(rows); err != nil {
			return err
		}
	}
	for _, v := range stored.Versions {
		s.Versions[engine.Entity(v.Entity)] = v.Version
	}
	for _, state := range stored.Systems {
		restored := engine.SystemState{
			Definition: state.Definition, Paused: state.Paused, Disabled: state.Disabled,
			Due: state.Due, Forced: state.Forced, LastRun: state.LastRun, Lost: state.Lost,
		}
		if restored.Unread, err = p.decodeRows(state.Unread); err != nil {
			return err
		}
		s.Systems = append(s.Systems, restored)
	}
	p.reseed(s)
	return p.world.Restore(s)
}

// reseed puts in another config's constants and, at the start of a run, its
// starting values.
func (p *replayer) reseed(s *engine.Snapshot) {
	var seeds []engine.Row
	for _, row := range p.program.Seeds {
		if table, err := p.world.Table(row.Component); err == nil {
			row.Component = table.Component().Name
			if s.Tick == 0 || p.components[row.Component].WrittenBy == constantWriter {
				seeds = append(seeds, row)
			}
		}
	}
	s.Rows = append(slices.DeleteFunc(s.Rows, func(row engine.Row) bool {
		return row.Stamp.Tick == 0 && slices.ContainsFunc(seeds, func(seed engine.Row) bool { return seed.Component == row.Component })
	}), seeds...)
}

// decodeRows passes over the components that the world does not have.
func (p *replayer) decodeRows(stored []recording.Row) ([]engine.Row, error) {
	rows := make([]engine.Row, 0, len(stored))
	for _, row := range stored {
		if c := p.components[row.Component]; c != nil {
			decoded, err := p.decode(c, row.Entity, row.Value)
			if err != nil {
				return nil, err
			}
			decoded.Stamp = row.Stamp
			rows = append(rows, decoded)
		}
	}
	return rows, nil
}

// decode makes a row that can be put into the world. No data means a removal.
func (p *replayer) decode(c *component, entity recording.Entity, data []byte) (engine.Row, error) {
	row := engine.Row{Component: c.Name, Entity: engine.Entity(entity)}
	if len(data) == 0 {
		return row, nil
	}
	value := reflect.New(c.Type)
	_, digest := recording.AsNotRestored(data) // a checksum tells no more than a digest
	if !digest {
		hasDigest, err := c.codec.DecodeExact(data, value.Elem())
		if err != nil {
			return row, fmt.Errorf("the recorded %s of %q does not fit its type in this build: %w", c.Name, entity, err)
		}
		digest = hasDigest && !p.decodeVideo(c, entity, data, value.Interface())
	}
	if digest && !c.hasDigest {
		p.noteDigest(c)
	}
	if digest {
		c.digests[row.Entity] = true
	}
	row.Value = value.Interface()
	return row, nil
}
