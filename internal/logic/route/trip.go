package route

import (
	"strings"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/alike"
	"github.com/cognet-robot/cognet/internal/logic/unattended"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

// repeatGap is the longest pause between two writes of a route that is only being kept up.
// After a longer one, writing a route that is done asks for it to be driven again.
const repeatGap = 2 * time.Second

// Command is the motion that the route asks for. It is absent while it asks for none.
type Command drive.Auto

// Trip is all that is remembered of the route that is being followed.
type Trip struct {
	Points    uint64       `json:"points"`    // their fingerprint
	Written   engine.Stamp `json:"written"`   // the route's latest write; zero for the config's
	Discarded bool         `json:"discarded"` // a stop came after that write
	Auto      bool         `json:"auto"`      // it was on, on the tick before
	Reached   int          `json:"reached"`   // points, over all laps
	Done      bool         `json:"done"`
	Leg       leg          `json:"leg"`
	Nudge     nudge        `json:"nudge"` // on the way to this point
}

// take notes the route and the guard's verdict as they are now. Other points start a new
// trip. The same points keep their progress, unless they are done and are asked for again.
func (t *Trip) take(route drive.Route, written engine.Stamp, status safety.Status) {
	fromConfig, rewritten := written.Tick == 0, written != t.Written
	again := rewritten && written.Time-t.Written.Time > repeatGap || fromConfig && status.Auto && !t.Auto
	if points := fingerprint(route.Points); points != t.Points || t.Done && (again || loops(route)) {
		*t = Trip{Points: points, Discarded: t.Discarded}
	}
	t.Written, t.Auto = written, status.Auto
	t.Discarded = !fromConfig && (t.Discarded && !rewritten || stoppedSince(written, status))
}

// stoppedSince reports whether a write is known to be no newer than a stop. The wait for the
// devices at start-up is not one, or no program could give its route once, as it starts.
func stoppedSince(written engine.Stamp, status safety.Status) bool {
	cause, _, _ := strings.Cut(status.LastStop, ": ") // a request's own words follow, and may be any
	onlyStarted := cause == "" || strings.HasSuffix(cause, unattended.Starting(""))
	return status.Latched || alike.MadeAt(written) <= status.Since && !onlyStarted
}

func loops(route drive.Route) bool { return route.Loop && goesSomewhere(route.Points) }

// pass counts the points that the body has come level with. Swept is how many metres
// it may have come since the pose before, in which it must not jump over one.
func (t *Trip) pass(route drive.Route, pose body.Pose, swept float64) {
	for range route.Points {
		isEnd := t.next(route) == len(route.Points)-1 && !loops(route)
		if isEnd {
			swept = 0 // the body must stop at this one, and not only have passed it
		}
		seen := point(route.Points[t.next(route)]).seenFrom(pose)
		if t.Done || seen.X > level || (point{min(0, seen.X+swept), seen.Y}).length() > near {
			return
		}
		t.Reached, t.Done, t.Nudge.Least = t.Reached+1, isEnd, 0
	}
}

// next is the index of the point to head for, or of the last once the trip is done.
func (t *Trip) next(route drive.Route) int {
	if t.Done {
		return len(route.Points) - 1
	}
	return t.Reached % len(route.Points)
}
