package telemetry

import (
	"reflect"

	"github.com/cognet-robot/cognet/engine"
)

// watch finds what has been written since it last looked. Its zero value has not looked yet.
type watch struct {
	seen, before map[place]engine.Stamp
}

type place struct {
	component reflect.Type
	entity    engine.Entity
}

// look is for the loop's goroutine. A frame shares its arrays with the world, which never changes them.
func (w *watch) look(world *engine.World) Frame {
	w.before, w.seen = w.seen, make(map[place]engine.Stamp, len(w.seen))
	var f Frame
	for _, table := range world.Tables() {
		collect(w, table, &f.Poses)
		collect(w, table, &f.Attitudes)
		collect(w, table, &f.IMUs)
		collect(w, table, &f.Joints)
		collect(w, table, &f.Scans)
		collect(w, table, &f.Fixes)
		collect(w, table, &f.Batteries)
		collect(w, table, &f.Meters)
		collect(w, table, &f.Previews)
	}
	return f
}

// collect takes a table's new values if they are of type T. It goes by the type, since a
// user's own component may have the stock one's name.
func collect[T any](w *watch, table engine.Table, into *Samples[T]) {
	component := reflect.TypeFor[T]()
	if table.Component().Type != component {
		return
	}
	for row := range min(table.Len(), maxEntities) {
		at, stamp := place{component, table.Entity(row)}, table.Stamp(row)
		w.seen[at] = stamp
		if last, had := w.before[at]; w.before == nil || had && last == stamp {
			continue
		}
		if *into == nil {
			*into = Samples[T]{}
		}
		(*into)[string(at.entity)] = Sample[T]{stamp.Time, table.Value(row).Interface().(T)}
	}
}
