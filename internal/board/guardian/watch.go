package guardian

import (
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/internal/host/clock"
)

// How long a controller may go without a heartbeat. A cognet that is waiting
// for a processor or a disk is slow and not frozen, so it is given longer.
const (
	frozenAfter     = 200 * time.Millisecond
	slowMovingLimit = 2 * time.Second
	slowParkedLimit = 10 * time.Second

	// longestLook is the most that one look adds to a silence. If the guardian
	// was held up for longer, the whole machine probably was.
	longestLook = 3 * beatEvery
)

// process is cognet, as its guardian sees it.
type process interface {
	// busy reports whether it is running, or waiting for a processor or a disk.
	busy() bool
	// kill ends it, and waits a moment for that to happen.
	kill()
	gone() bool
}

// Job is what a guardian is to do.
type Job struct {
	// Controllers are the keys, in the order of the heartbeat.
	Controllers []string
	// Stop stops one controller, on a connection of its own. Its error means
	// that the stop is not confirmed.
	Stop func(controller string) error
}

// watcher is the guardian itself.
type watcher struct {
	Job
	clock  clock.Clock
	conn   conn
	cognet process
	// say writes to the log. It must not block.
	say func(message string, details ...any)
}

// silence is how long one controller has gone without a heartbeat.
type silence struct {
	total  time.Duration
	idle   time.Duration // the part of it in which cognet was not busy
	moving bool          // as of the last heartbeat
}

func (s silence) tooLong() bool {
	return s.idle >= frozenAfter || s.moving && s.total >= slowMovingLimit || s.total >= slowParkedLimit
}

// act stops the motors, for the cause that watch found.
func (w *watcher) act(cause string, orderly bool) {
	if !orderly {
		w.cognet.kill() // first, for it holds the bus and could finish a motion write
	}
	w.stopAll(cause, orderly)
}

// watch returns why the motors must be stopped.
func (w *watcher) watch() (cause string, orderly bool) {
	silences := make([]silence, len(w.Controllers))
	for looked := w.clock.Now(); ; {
		message, err := w.conn.receive(looked + beatEvery - w.clock.Now())
		switch {
		case err != nil:
			return "cognet died", false
		case len(message) == 1 && message[0] == takeOver:
			return "cognet shut down without confirming a stop", true
		case hear(message, silences):
			w.conn.send([]byte{answer})
		}
		now := w.clock.Now()
		if now-looked < beatEvery {
			continue
		}
		if i := w.look(silences, min(now-looked, longestLook)); i >= 0 {
			return fmt.Sprintf("cognet froze, with no heartbeat for motors.%s in %v, and was killed", w.Controllers[i], silences[i].total.Round(time.Millisecond)), false
		}
		looked = now
	}
}

// hear ends the silence of the controllers that a heartbeat vouches for, and
// reports whether the message was one.
func hear(message []byte, silences []silence) bool {
	if len(message) != 1+len(silences) || message[0] != heartbeat {
		return false
	}
	for i, state := range message[1:] {
		if state == parked || state == moving {
			silences[i] = silence{}
		}
		silences[i].moving = state != parked
	}
	return true
}

// look lengthens every silence, and returns the index of one that is too long, or -1.
func (w *watcher) look(silences []silence, passed time.Duration) int {
	for i := range silences {
		s := &silences[i]
		s.total += passed
		// Asking whether cognet is busy is costly, so it waits until a heartbeat is really missing.
		if s.total <= 2*beatEvery || !w.cognet.busy() {
			s.idle += passed
		}
		if s.tooLong() {
			return i
		}
	}
	return -1
}
