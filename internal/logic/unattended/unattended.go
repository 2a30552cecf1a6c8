// Package unattended decides when a robot with nobody beside it may turn auto on by
// itself: after it starts, and after a brief fault. It never does so against a person.
package unattended

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/safety"
)

const (
	// clearFor is how long the robot must have been free to move.
	clearFor = 2 * time.Second
	// The wait is given up after these, since whoever comes to see what is wrong does not expect motion.
	startWithin  = 2 * time.Minute
	resumeWithin = 30 * time.Second

	resumesPerMinute = 3
)

// HeldUp is the reason for the stop after a held tick.
const HeldUp = "the tick was held up"

// NotWritten follows a request's name in the reason for a stop while the request is absent.
const NotWritten = "it is not being written"

// Starting is the reason for a stop while a vital device has yet to answer.
func Starting(device engine.Entity) string { return string(device) + " is starting" }

// Lost is the reason for a stop while a vital device does not answer.
func Lost(device engine.Entity) string { return string(device) + " is lost" }

// Wait is what auto is waiting to do. Its value is the config's key that allows it.
type Wait string

// The waits.
const (
	None   Wait = ""
	Start  Wait = "safety.auto_start"
	Resume Wait = "safety.auto_resume"
)

// Sight is what can be seen after one round of the loop.
type Sight struct {
	Now    time.Duration
	Status safety.Status
	Hold   safety.Hold
	// Halt says how a person has just stopped the robot or turned auto off, if one has.
	Halt string
}

// Policy follows the robot from round to round.
type Policy struct {
	resumes bool
	passing []string // the reasons after which auto may resume

	wait       Wait
	giveUpAt   time.Duration
	troubledAt time.Duration // when the robot was last seen not to be clear
	seenAt     time.Duration
	wasOn      bool
	resumedAt  []time.Duration // the latest few
	barred     string
}

// New returns a policy for a robot with these vital devices. Barred is as [Policy.Barred] last returned it.
func New(starts, resumes bool, vital []engine.Entity, barred string, now time.Duration) *Policy {
	p := &Policy{resumes: resumes, passing: []string{HeldUp}, barred: barred, resumedAt: make([]time.Duration, 0, resumesPerMinute+1)}
	for _, device := range vital {
		p.passing = append(p.passing, Starting(device), Lost(device))
	}
	if starts && barred == "" {
		p.begin(Start, now, startWithin)
	}
	return p
}

// Barred says why auto must not start after the next restart, or is empty. Only
// a person who turns auto on empties it.
func (p *Policy) Barred() string { return p.barred }

// See takes one round's sight. It returns the wait that has ended in it, if one has, and
// why that was given up. With no such reason, auto is to be turned on before the next tick.
func (p *Policy) See(s Sight) (ended Wait, givenUp string) {
	if s.Status.Latched {
		s.Halt = s.Status.Reason
	}
	if s.Hold.Active && !s.Status.Stopped { // the guard is not running, so its status is old
		s.Status = safety.Status{Stopped: true, Reason: s.Hold.Reason}
	}
	justLost, seenBefore := p.wasOn && s.Status.Stopped, p.seenAt
	p.wasOn, p.seenAt = s.Status.Auto && s.Halt == "", s.Now

	switch {
	case s.Halt != "":
		p.barred = s.Halt
		return p.end(s.Halt)
	case s.Status.Auto:
		p.barred, p.wait = "", None
	case justLost && p.resumes && slices.Contains(p.passing, s.Status.Reason):
		p.begin(Resume, seenBefore, resumeWithin) // a held tick is seen only when it is over
	}
	if p.wait == None {
		return None, ""
	}
	return p.keepWaiting(s)
}

func (p *Policy) keepWaiting(s Sight) (Wait, string) {
	trouble := s.Hold.NoAuto
	if s.Status.Stopped {
		trouble = s.Status.Reason
	}
	switch {
	case trouble != "" && p.wait == Resume && !slices.Contains(p.passing, trouble):
		return p.end(trouble)
	case s.Now > p.giveUpAt:
		return p.end("the robot was not clear in time")
	case trouble != "":
		p.troubledAt = s.Now
	}
	if s.Now-p.troubledAt < clearFor {
		return None, ""
	}
	if p.wait == Resume && !p.countResume(s.Now) {
		return p.end("it has resumed three times within a minute")
	}
	return p.end("")
}

// countResume reports whether one more is within the limit.
func (p *Policy) countResume(now time.Duration) bool {
	p.resumedAt = slices.DeleteFunc(p.resumedAt, func(at time.Duration) bool { return now-at >= time.Minute })
	if len(p.resumedAt) == resumesPerMinute {
		return false
	}
	p.resumedAt = append(p.resumedAt, now)
	return true
}

func (p *Policy) begin(w Wait, now, within time.Duration) {
	p.wait, p.troubledAt, p.giveUpAt = w, now, now+within+clearFor
}

func (p *Policy) end(reason string) (Wait, string) {
	ended := p.wait
	p.wait = None
	return ended, reason
}
