package playback

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// joinEarlier moves the connection that a later file repeats up to the file's
// first whole round, as if the device had connected just then.
func joinEarlier(entries []*wire.Entry) []*wire.Entry {
	mark := slices.IndexFunc(entries, func(e *wire.Entry) bool { return e.Op == wire.Earlier })
	if mark < 0 {
		return entries
	}
	whole := slices.IndexFunc(entries[mark:], func(e *wire.Entry) bool { return kindOf(e) != "" })
	if entries[mark].Count == 0 || whole < 0 {
		return entries
	}
	before, rest := entries[:mark+whole], entries[mark+whole:]
	start := startOf(rest[0])
	var connection, state []*wire.Entry
	var connected time.Duration
	for i, e := range before {
		switch {
		case e.Op == wire.Command || e.Op == wire.Health:
			e.Time = start
			state = append(state, e)
		case i < mark:
			connection, connected = append(connection, e), max(connected, e.End())
		}
	}
	for _, e := range connection {
		e.Time += max(start-connected, 0)
	}
	return slices.Concat(connection, state, rest)
}
