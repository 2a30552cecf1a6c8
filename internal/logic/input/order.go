package input

import (
	"errors"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/drive"
)

// RelayDelay is how long a message is taken to have been on its way to a broker,
// which no clock of ours can show.
const RelayDelay = time.Second

// Why a command is not obeyed.
var (
	ErrBeforeStop = errors.New("this may have been sent before the latest stop, which it must not undo: send it again in a second")
	ErrLate       = errors.New("the network held this up for too long: send it again")
	ErrFrozen     = errors.New("the robot was frozen or held up while this was on its way: send it again")
)

// commands are the components that can set the robot going.
var commands = []string{"safety/stop", "safety/auto", "drive/teleop", "drive/auto", "joint/goal", "joint/auto"}

// IsCommand reports whether a row is a release, turns auto on, or asks for
// motion. Those must be fresh, and must have been sent after the latest stop.
func IsCommand(row engine.Row) bool { return slices.Contains(commands, row.Component) && !IsHalt(row) }

// IsCommand is like the function, and also knows the commands that this robot's config adds.
func (q *Queue) IsCommand(row engine.Row) bool { return q.history.isCommand(row) }

// Moves reports whether a component is one of those that this robot's config adds, whatever its value.
func (q *Queue) Moves(component string) bool { return slices.Contains(q.history.commands, component) }

// Source is what a route can tell of a message's past without the sender's clock.
// Its times are on the tick's clock. The zero value is a message made just now.
type Source struct {
	// Route names a way on which messages keep their order, such as one connection.
	Route string
	// Sent is the earliest that the message can have left the route's far end.
	Sent time.Duration
	// Arrived is the earliest that it can have reached this machine.
	Arrived time.Duration
	// Relayed says that the far end is a broker, and not the sender.
	Relayed bool
	// Late says that it took too long on its way to be fresh.
	Late bool
}

// haltTimes remembers when halts of one kind arrived. A command that followed
// one on the same route is known to be later, so only the other routes count.
type haltTimes struct {
	latest, elsewhere haltTime // elsewhere is the latest on another route than latest's
}

type haltTime struct {
	happened bool
	at       time.Duration
	route    string // empty for one that no command is known to follow
}

func (h *haltTimes) note(at time.Duration, route string) {
	if route != h.latest.route {
		h.elsewhere = h.latest
	}
	h.latest = haltTime{true, max(at, h.latest.at), route}
}

// mayFollow reports whether a halt may have been sent after a message.
func (h *haltTimes) mayFollow(sent time.Duration, route string) bool {
	other := h.latest
	if route != "" && route == other.route {
		other = h.elsewhere
	}
	return other.happened && sent < other.at
}

// history is the stops and freezes that a command must be newer than. It belongs to the
// loop's goroutine, and the queues of one robot share it.
type history struct {
	stops, autoOffs haltTimes     // from outside
	ownStops        haltTimes     // such as the button's
	freezeEnds      haltTimes     // the ends of the gaps between ticks that were too long
	lastRound       time.Duration // zero before the first
	longestGap      time.Duration // between two rounds, beyond which the robot was frozen; zero is no limit
	commands        []string      // beside the stock ones; it never changes, so any goroutine may read it
	requests        []string      // the components of safety.requests
	drivers         drivers
}

func (h *history) isCommand(row engine.Row) bool {
	return IsCommand(row) || slices.Contains(h.commands, row.Component) && !cancelsTrajectory(row) && !cancelsRoute(row)
}

// EndsMotion reports whether a row is a halt, or cancels a route or a trajectory. It is obeyed however late.
func EndsMotion(row engine.Row) bool {
	return IsHalt(row) || cancelsRoute(row) || cancelsTrajectory(row)
}

// cancelsRoute reports whether a row removes the route, or leaves it without points. A route lasts, so that is obeyed however late.
func cancelsRoute(row engine.Row) bool {
	route, isRoute := row.Value.(drive.Route)
	return isRoute && len(route.Points) == 0 || row.Value == nil && row.Component == "drive/route"
}

// beginRound notices that no tick has come for too long, because one hung or
// the whole process was frozen.
func (h *history) beginRound(now time.Duration) {
	if h.longestGap > 0 && h.lastRound > 0 && now-h.lastRound > h.longestGap {
		h.freezeEnds.note(now, "")
	}
	h.lastRound = now
}

func (h *history) noteHalts(e *entry) {
	for _, row := range e.halts {
		if row == stopHalt.row {
			h.stops.note(e.queued, e.Route)
		} else {
			h.autoOffs.note(e.queued, e.Route)
		}
	}
}

// whyNotObeyed says why an entry's commands must not be obeyed, or returns nil.
func (h *history) whyNotObeyed(e *entry) error {
	sent := e.Sent
	if e.Relayed {
		sent = min(sent, e.queued-RelayDelay)
	}
	switch {
	case !slices.ContainsFunc(e.Rows, h.isCommand):
		return nil
	case h.stops.mayFollow(sent, e.Route), h.ownStops.mayFollow(e.Sent, ""):
		return ErrBeforeStop
	case h.autoOffs.mayFollow(sent, e.Route) && e.sets(autoOffHalt.row.Component):
		return ErrBeforeStop
	case h.freezeEnds.mayFollow(e.Arrived, ""):
		return ErrFrozen
	case e.Late:
		return ErrLate
	}
	return nil
}

// NoteStop tells of a stop that came by no route, such as the button's. Like
// Apply, it is for the loop's goroutine.
func (q *Queue) NoteStop() { q.history.ownStops.note(q.options.Now(), "") }

// Interrupted is when the robot last stopped by itself, or a freeze last ended. A route
// must hear from its far end after this time before its commands can be known to be fresh.
// It is for the loop's goroutine.
func (q *Queue) Interrupted() time.Duration {
	return max(q.history.ownStops.latest.at, q.history.freezeEnds.latest.at)
}
