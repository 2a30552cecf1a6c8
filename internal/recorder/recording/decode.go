package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// decode fills the event, unless the message is of a kind that tells nothing new.
func (r *Reader) decode(m mcap.Message, from source) (known bool, err error) {
	e := &r.event
	if from.kind != "" && from.kind != Snapped && from.kind != Skipped && !r.begun {
		return false, errors.New("no snapshot comes before it")
	}
	e.Kind = from.kind
	switch e.Kind {
	case Wrote, rowKind:
		e.Kind = Wrote
		e.Row, err = rowOf(m, from)
	case Ticked:
		err = r.decodeTick(m)
	case Snapped:
		if err = decodeInto(m, &e.Snapshot); err == nil {
			r.video.joinSnapshot(e.Snapshot)
			r.begun, e.Tick = true, Tick{Number: e.Snapshot.Tick, Time: e.Snapshot.Time}
		}
	case Skipped:
		r.begun, r.implied.order = false, nil
		err = decodeInto(m, &e.Gap)
	case Landed:
		err = decodeInto(m, &e.Landing)
	case Failed:
		err = decodeInto(m, &e.Failure)
	case Mutated:
		err = r.decodeMutation(m)
	case Changed:
		err = decodeInto(m, &e.Change)
	case Switched:
		err = decodeInto(m, &e.Switch)
	case Forced:
		err = decodeInto(m, &e.Force)
	case Tuned:
		err = decodeInto(m, &e.Tuning)
	case Captured:
		if r.device == "" || string(from.row.Entity) != r.device {
			return false, nil
		}
		e.Entry, err = wire.Decode(m.Data)
	default:
		return false, nil
	}
	return true, err
}

func decodeInto[T any](m mcap.Message, field **T) error {
	*field = new(T)
	return json.Unmarshal(m.Data, *field)
}

func rowOf(m mcap.Message, from source) (Row, error) {
	if from.kind == Wrote {
		from.row.Value = m.Data
		return from.row, nil
	}
	var row Row
	err := json.Unmarshal(m.Data, &row)
	return row, err
}

func (r *Reader) decodeTick(m mcap.Message) error {
	e := &r.event
	tick, err := r.implied.begin(m.Data)
	if err != nil {
		return err
	}
	if tick.Number != e.Tick.Number+1 {
		return fmt.Errorf("tick %d follows tick %d", tick.Number, e.Tick.Number)
	}
	e.Tick = tick
	return nil
}

func (r *Reader) decodeMutation(m mcap.Message) error {
	if err := decodeInto(m, &r.event.Mutation); err != nil {
		return err
	}
	mutation, size := r.event.Mutation, 0
	for len(mutation.Rows) < mutation.Count {
		m, from, ok := r.message()
		if ok && from.kind == "" {
			continue // a copy for Foxglove
		}
		size += len(m.Data)
		if from.kind != Wrote && from.kind != rowKind || mutation.Count > maxMutationRows || size > mcap.MaxChunk {
			return errors.New("its values do not follow it")
		}
		row, err := rowOf(m, from)
		if err != nil {
			return err
		}
		row.Value = bytes.Clone(row.Value)
		mutation.Rows = append(mutation.Rows, row)
	}
	return nil
}
