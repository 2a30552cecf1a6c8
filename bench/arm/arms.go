package main

import (
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"sync"
	"time"

	"github.com/cognet-robot/cognet/bench/served"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
)

const (
	joints = 6
	// stepEvery is a whole number of polls. The joints step in turn, so each
	// rests for too long for its steps to count as a stream.
	stepEvery = 40 * time.Millisecond

	goalRegister = 42
	// Positions in a servo's counts. The follower starts at the middle, and the leader steps between the other two.
	middle, low, high = 2048, 2112, 2144
)

// arms is an emulated leader and follower, each on a pty.
type arms struct {
	leaderPort, followerPort string
	lines                    []*emulate.Line
	shafts                   [joints]*physics.Shaft // the leader's
	servos                   [joints]*emulate.Feetech
	following                chan time.Time // gets the time of the first goal towards the leader

	mu        sync.Mutex
	commanded bool
	coming    []*step       // in order of time
	awaited   [joints]*step // made by the leader, and not yet sent to the follower
	polls     int           // of the leader
}

// step is one joint of the leader moving at once.
type step struct {
	at           time.Time
	joint, count int
	millis       float64 // until the follower had it as its goal; infinite if it never did
}

func serveArms(dir string) (*arms, error) {
	a := &arms{leaderPort: filepath.Join(dir, "leader"), followerPort: filepath.Join(dir, "follower"), following: make(chan time.Time, 1)}
	var leader, follower emulate.Chain
	for i := range joints {
		a.shafts[i] = physics.NewShaft(0)
		a.shafts[i].MoveTo(radians(low))
		a.servos[i] = emulate.NewFeetech(emulate.Motor{ID: i + 1, Shaft: physics.NewShaft(0)})
		leader = append(leader, emulate.NewFeetech(emulate.Motor{ID: i + 1, Shaft: a.shafts[i]}))
		follower = append(follower, a.servos[i])
	}
	leaderLine, leaderErr := served.Start(handMoved{leader, a}, a.leaderPort, a.countPoll)
	followerLine, followerErr := served.Start(follower, a.followerPort, a.checkGoals)
	a.lines = []*emulate.Line{leaderLine, followerLine}
	return a, errors.Join(leaderErr, followerErr)
}

func (a *arms) close() {
	for _, line := range a.lines {
		_ = line.Close() // it never fails
	}
}

func radians(count int) float64 { return float64(count-middle) * 2 * math.Pi / 4096 }

// handMoved is the leader. It makes the steps that are due when it is next asked
// anything, which nobody can tell from making them on time.
type handMoved struct {
	emulate.Chain
	arms *arms
}

func (h handMoved) Receive(now time.Duration, request []byte) []byte {
	a := h.arms
	a.mu.Lock()
	for ; len(a.coming) > 0 && time.Since(a.coming[0].at) >= 0; a.coming = a.coming[1:] {
		s := a.coming[0]
		a.shafts[s.joint].MoveTo(radians(s.count))
		a.awaited[s.joint] = s
	}
	a.mu.Unlock()
	return h.Chain.Receive(now, request)
}

func (a *arms) countPoll(_, reply []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(reply) > 0 {
		a.polls++
	}
}

// checkGoals looks at the follower's registers after each request.
func (a *arms) checkGoals(_, _ []byte) {
	now := time.Now()
	a.mu.Lock()
	defer a.mu.Unlock()
	for i, servo := range a.servos {
		goal := int(servo.Register(goalRegister)) | int(servo.Register(goalRegister+1))<<8
		if goal > middle && !a.commanded {
			a.commanded = true
			a.following <- now
		}
		if s := a.awaited[i]; s != nil && goal == s.count {
			s.millis, a.awaited[i] = now.Sub(s.at).Seconds()*1000, nil
		}
	}
}

// timeSteps makes n steps, and returns each one's milliseconds and how many times a second the leader was read.
//
// Their moments owe nothing to the program's polls. They are in random order, but
// cover the time between two polls evenly, or luck would move the median by more
// than the programs differ.
func (a *arms) timeSteps(n int, period time.Duration) (millis []float64, pollRate float64) {
	began := time.Now()
	var steps []*step
	for i, slot := range rand.Perm(n) {
		offset := time.Duration((float64(slot) + rand.Float64()) / float64(n) * float64(period))
		s := &step{at: began.Add(time.Duration(i+1)*stepEvery + offset), joint: i % joints, count: high, millis: math.Inf(1)}
		if i/joints%2 == 1 {
			s.count = low
		}
		steps = append(steps, s)
	}
	a.mu.Lock()
	a.coming, a.polls = steps, 0
	a.mu.Unlock()

	time.Sleep(time.Duration(n+joints) * stepEvery)

	a.mu.Lock()
	defer a.mu.Unlock()
	for _, s := range steps {
		millis = append(millis, s.millis)
	}
	return millis, float64(a.polls) / time.Since(began).Seconds()
}
