package input

import (
	"slices"

	"github.com/cognet-robot/cognet/internal/logic/alike"
	"github.com/cognet-robot/cognet/types/safety"
)

// requestedStops are the requests that have asked for a stop in this round. The guard sees only
// a request's last value, so one that came in the same burst would hide the stop from it.
type requestedStops []key

// hiddenBy reports whether an entry would take the place of one of them, with anything but a stop.
func (s requestedStops) hiddenBy(e *entry) bool {
	for _, row := range e.Rows {
		if slices.Contains(s, key{e.Entity, row.Component}) && !asksForStop(row.Value) {
			return true
		}
	}
	return false
}

// note adds those of an entry that has been applied. Requests names the components that are such.
func (s *requestedStops) note(e *entry, requests []string) {
	for _, row := range e.Rows {
		if slices.Contains(requests, row.Component) && asksForStop(row.Value) {
			*s = append(*s, key{e.Entity, row.Component})
		}
	}
}

func asksForStop(value any) bool {
	if value == nil {
		return false
	}
	request, _ := alike.Value[safety.Request](value) // the config's check has seen to its fields
	allowed := request.MaxSpeed >= 0
	return request.Stop || !allowed
}
