package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"sync"
	"time"

	"github.com/cognet-robot/cognet/bench/served"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
)

const exchangesPerSecond = 200

// wanted is how many times a second each program must send each RoboClaw command:
// the stop, the encoders, the serial timeout, and four slow readings in turn.
var wanted = map[byte]float64{34: 50, 78: 50, 15: 50, 90: 12.5, 24: 12.5, 49: 12.5, 82: 12.5}

// controller is an emulated RoboClaw on a pty, which counts what it answers.
type controller struct {
	*emulate.Line
	mu       sync.Mutex
	answered tally
}

// tally counts exchanges by their command.
type tally map[byte]int

func (t tally) total() (sum int) {
	for _, n := range t {
		sum += n
	}
	return sum
}

func serveController(port string) (c *controller, err error) {
	var motors []emulate.Motor
	for id := 1; id <= 2; id++ {
		motors = append(motors, emulate.Motor{ID: id, CountsPerTurn: 1440, Shaft: physics.NewShaft(30)})
	}
	c = &controller{answered: tally{}}
	c.Line, err = served.Start(emulate.NewRoboClaw(0x80, motors), port, func(request, reply []byte) {
		if len(request) >= 2 && len(reply) > 0 {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.answered[request[1]]++
		}
	})
	return c, err
}

// since returns what has been answered beyond an earlier tally, which may be nil.
func (c *controller) since(earlier tally) tally {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := maps.Clone(c.answered)
	for command, n := range earlier {
		t[command] -= n
	}
	return t
}

// await returns once the program has made so many seconds' worth of exchanges in all.
func (c *controller) await(seconds int) error {
	const longestStart = time.Minute
	giveUp := time.Now().Add(longestStart + time.Duration(seconds)*time.Second)
	for c.since(nil).total() < seconds*exchangesPerSecond {
		if time.Now().After(giveUp) {
			return errors.New("the program does not talk to the RoboClaw")
		}
		time.Sleep(10 * time.Millisecond)
	}
	return nil
}

// check fails unless the tally of this time is the wanted one, within a tenth.
func (t tally) check(elapsed time.Duration) error {
	differs := func(n int, perSecond float64) bool {
		return math.Abs(float64(n)/elapsed.Seconds()/perSecond-1) > 0.1
	}
	wrong := differs(t.total(), exchangesPerSecond)
	for command, perSecond := range wanted {
		wrong = wrong || differs(t[command], perSecond)
	}
	if wrong {
		return fmt.Errorf("the exchanges of %v were %v by command, and not %v a second", elapsed, t, wanted)
	}
	return nil
}
