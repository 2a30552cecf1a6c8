package robot_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/input"
)

// command is something that can set a robot going.
type command struct{ entity, component, value string }

var (
	release   = command{"self", "safety/stop", `{"engaged":false}`}
	autoOn    = command{"self", "safety/auto", `{"enabled":true}`}
	teleop    = command{"self", "drive/teleop", `{"linear":0.1,"duration":2}`}
	goal      = command{"elbow", "joint/goal", `{"position":1}`}
	stopForms = []string{`{"engaged":true}`, `true`, `"ON"`, `{"engaged":true,"at":1700000000}`}
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// In each round, commands are sent over several routes and some are held up on
// the way. A stop overtakes them, and then they arrive, some twice, and some on a
// new connection. Sometimes a person has released the robot by then.
func TestNothingSentBeforeAStopMovesTheRobotAfterIt(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			lab, random := newStopLab(t), rand.New(rand.NewPCG(seed, 0))
			lab.showThatEveryRouteMovesIt()
			for judged := 0; judged < 25; {
				if playRound(lab, random, judged == 0) {
					judged++
				}
			}
		})
	}
}

// playRound reports whether the round stayed within what can be known.
func playRound(lab *stopLab, random *rand.Rand, longDelay bool) (judged bool) {
	var story []string
	tell := func(format string, args ...any) { story = append(story, fmt.Sprintf(format, args...)) }
	lab.release()
	slowSender := !longDelay && random.IntN(3) == 0
	slowLink := longDelay || random.IntN(2) == 0
	lab.holdMQTT(slowSender, slowLink)
	tell("the way to the broker is held: %v; the way from it: %v", slowSender, slowLink)

	began := time.Now()
	for range 2 + random.IntN(6) {
		c, route := pick(random, release, release, autoOn, teleop, goal), pick(random, lab.routes...)
		held, copies := random.IntN(4) > 0, 1+random.IntN(2)
		tell("%v over %s, %d times, held: %v", c, route.name, copies, held)
		for range copies {
			route.send(c, held)
		}
	}

	if !slowSender {
		lab.flushToBroker()
	}
	route := pick(random, lab.routes...)
	switch {
	case !slowSender && random.IntN(5) == 0:
		tell("the button")
		lab.pressButton()
	case longDelay && strings.HasPrefix(route.name, "mqtt"):
		route = lab.routes[0]
		fallthrough
	default:
		stop := command{"self", "safety/stop", pick(random, stopForms...)}
		tell("%v over %s", stop, route.name)
		lab.stop(route, stop)
	}
	released := random.IntN(2) == 0
	if released {
		tell("a release")
		lab.release()
	}
	lab.forgetWhatItDid()

	lab.flushToBroker()
	// Beyond this, a delay on the way to the broker cannot be told from a new command.
	judged = !slowSender || time.Since(began) < input.RelayDelay/2
	if longDelay {
		time.Sleep(input.RelayDelay + 100*time.Millisecond) // this is the delay under test
	}
	reconnect := lab.cuts < 3 && random.IntN(6) == 0
	tell("everything arrives; reconnected: %v", reconnect)
	lab.deliverAll(reconnect)

	if did := lab.whatItDid(); judged && (did.moved || did.auto || did.unlatched && !released) {
		lab.Fatalf("after the stop: %+v\n%s", did, strings.Join(story, "\n"))
	}
	return judged
}
