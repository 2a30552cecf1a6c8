package guardian

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/internal/host/clock"
)

// The waits for an answer are counted in heartbeats, so that time in which
// cognet itself was held up is not blamed on the guardian.
const (
	firstAnswerWithin = 30 * time.Second // a user's main runs first, and may be slow
	answerWithin      = time.Second

	firstBackoff = 50 * time.Millisecond
	maxBackoff   = 2 * time.Second

	// takeOverPatience is how long a shutdown waits for the guardian's own try at a stop.
	takeOverPatience = abandonAfter + 2*time.Second
)

// Keeper keeps a guardian running, and sends it the heartbeat.
type Keeper struct {
	clock  clock.Clock
	log    *slog.Logger
	start  func() (Guardian, error)
	pulses []*Pulse

	ready  atomic.Bool // a guardian is answering
	lost   atomic.Bool // one has been lost, at any time
	unseen atomic.Bool // a loss that Absence has not reported yet
	quit   atomic.Bool
	wake   clock.Signal
	exited clock.Signal
}

// Keep starts a guardian in the background, and another whenever that one is
// lost. The pulses are in the order of the guardian's controllers.
func Keep(c clock.Clock, log *slog.Logger, pulses []*Pulse, start func() (Guardian, error)) *Keeper {
	k := &Keeper{clock: c, log: log, start: start, pulses: pulses, wake: c.NewSignal(), exited: c.NewSignal()}
	c.Go(k.run)
	return k
}

// Absence says why the robot must not move, and is empty while a guardian
// watches. It reports every loss at least once, and neither blocks nor allocates.
func (k *Keeper) Absence() string {
	switch unseen := k.unseen.Swap(false); {
	case !unseen && k.ready.Load():
		return ""
	case k.lost.Load():
		return "the guardian is lost"
	}
	return "the guardian is starting"
}

// Stop ends the guardian, once the drivers have closed. If a motor may still
// be turning, the guardian first tries to stop it.
func (k *Keeper) Stop() {
	k.quit.Store(true)
	k.wake.Notify()
	k.exited.Wait(takeOverPatience + time.Second)
}

func (k *Keeper) run() {
	defer k.exited.Notify()
	var said string
	for backoff := firstBackoff; !k.quit.Load(); backoff = min(2*backoff, maxBackoff) {
		began := k.clock.Now()
		err := k.keepOne()
		if err == nil {
			return
		}
		if k.ready.Load() {
			said = "" // it is news again
		}
		k.lost.Store(true)
		k.ready.Store(false)
		k.unseen.Store(true)
		if err.Error() != said {
			said = err.Error()
			k.log.Error("the guardian is lost, so the robot is stopped until another runs", "error", err)
		}
		if k.clock.Now()-began > maxBackoff {
			backoff = firstBackoff
		}
		k.wake.Wait(backoff)
	}
}

// keepOne starts a guardian, and returns how it was lost, or nil at the shutdown.
func (k *Keeper) keepOne() error {
	g, err := k.start()
	if err != nil {
		return fmt.Errorf("it cannot be started: %w", err)
	}
	defer g.end()
	beat := make([]byte, 1+len(k.pulses))
	beat[0] = heartbeat
	patience, unanswered := firstAnswerWithin, time.Duration(0)
	for !k.quit.Load() {
		for i, p := range k.pulses {
			beat[1+i] = p.state(k.clock.Now())
		}
		g.send(beat)
		k.wake.Wait(beatEvery)
		answered, err := drain(g)
		switch {
		case err != nil && k.ready.Load():
			return errors.New("it died")
		case err != nil:
			return errors.New("it ended before it was ready: with a protocol of your own, main must also reach cli.Main when COGNET_GUARDIAN is set")
		case answered:
			patience, unanswered = answerWithin, 0
			if !k.ready.Swap(true) {
				k.log.Info("the guardian is watching")
			}
		default:
			unanswered += beatEvery
			if unanswered >= patience {
				return fmt.Errorf("it did not answer for %v", patience)
			}
		}
	}
	if slices.ContainsFunc(k.pulses, func(p *Pulse) bool { return p.moving.Load() }) {
		k.handOver(g)
	}
	return nil
}

// drain reads all that a guardian has sent.
func drain(g Guardian) (answered bool, err error) {
	for {
		message, err := g.receive(0)
		if message == nil {
			return answered, err
		}
		answered = true
	}
}

// handOver has the guardian stop the motors, and waits for it to finish.
func (k *Keeper) handOver(g Guardian) {
	g.send([]byte{takeOver})
	for deadline := k.clock.Now() + takeOverPatience; k.clock.Now() < deadline; {
		if _, err := g.receive(beatEvery); err != nil {
			return
		}
	}
}
