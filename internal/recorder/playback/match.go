package playback

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// This file finds the answer to a request.

const (
	// slack is how far from its time an answer is still that of the moment.
	slack = 100 * time.Millisecond
	// lookAhead is how far into the future an extra request looks for its answer.
	lookAhead = 250 * time.Millisecond
	// troubleKept is how long an answer that upset the captured driver waits for a slower one.
	troubleKept = time.Second
)

// series is all the exchanges with the same request. A driver gets their
// answers in order, so that a count never runs backwards.
type series struct {
	all     []*exchange // in order of time
	trouble []*exchange // those of a Poll that made the captured device's health worse
	last    *exchange   // the last whose answer was given, or nil
	askedIn int         // the Player's begun at that time
}

// upkeep plays a call that asks nothing of the device. It works, unless it is the captured driver's next call and that failed.
func (p *Player) upkeep(op wire.Op, r wire.Request) error {
	if p.isOver() {
		return errOver
	}
	s := p.script.series[keyOf(op, &r)]
	if p.turn == len(p.calls) || p.calls[p.turn].series != s {
		return nil
	}
	s.last = p.playInTurn(p.turn)
	return s.last.Err()
}

func (p *Player) playInTurn(i int) *exchange {
	x := p.calls[i]
	x.played, p.turn = true, i+1
	p.sleepUntil(max(p.clock.Now(), x.Time) + x.Took)
	return x
}

// request plays a call that needs an answer, and queues what was read after it.
func (p *Player) request(op wire.Op, r wire.Request) (wire.Answer, error) {
	if p.isOver() {
		return wire.Answer{}, errOver
	}
	s := p.script.series[keyOf(op, &r)]
	if s == nil {
		return p.uncaptured(op, &r)
	}
	x, isExtra := p.missedTrouble(s), true
	if x == nil {
		x = p.inRound(s)
		isExtra = x == nil
	}
	if x == nil {
		x = p.nearest(s)
	}
	if isExtra {
		p.sleepUntil(p.clock.Now() + max(x.Took, shortestCall))
	}
	s.last, s.askedIn = x, p.begun
	at := place{r.Bus, r.Name}
	if op == wire.Open && x.Error == "" {
		p.open(at)
	}
	// The frames that followed a CAN request in its own round come at their time anyway.
	if r.Bus == wire.Serial || r.Bus == wire.CAN && op == wire.Write && isExtra {
		p.inbox(at).add(x.reads, p.clock.Now()-x.End())
	}
	return x.Answer, x.Err()
}

// missedTrouble returns an answer that upset the captured driver, and that this
// one would otherwise pass by. A fix that only asks less often is no fix.
func (p *Player) missedTrouble(s *series) *exchange {
	now := p.clock.Now()
	for ; len(s.trouble) > 0; s.trouble = s.trouble[1:] {
		switch x := s.trouble[0]; {
		case x.Time >= now || !x.played && slices.Contains(p.calls, x):
			return nil
		case x.End()+troubleKept >= now && (s.last == nil || x.index > s.last.index):
			return x
		}
	}
	return nil
}

// inRound plays the same request from the round that the driver is in, or returns nil.
func (p *Player) inRound(s *series) *exchange {
	now := p.clock.Now()
	for len(p.calls) > 0 && (p.calls[0].played || p.calls[0].End()+slack < now) {
		p.calls, p.turn = p.calls[1:], max(p.turn-1, 0)
	}
	for i, x := range p.calls {
		if i > p.turn && x.Time > now+slack {
			break
		}
		if x.series == s && !x.played && (s.last == nil || x.index >= s.last.index) {
			return p.playInTurn(i)
		}
	}
	return nil
}

// nearest chooses the answer to a request that the captured driver did not make at this point.
func (p *Player) nearest(s *series) *exchange {
	now := p.clock.Now()
	next, _ := slices.BinarySearchFunc(s.all, now+1, func(x *exchange, t time.Duration) int { return cmp.Compare(x.Time, t) })
	if s.last != nil {
		next = max(next, s.last.index+1)
	}
	if next == 0 {
		return s.all[0]
	}
	previous := s.all[next-1]
	switch {
	case next == len(s.all) || s.all[next].Time > now+lookAhead:
		return previous
	case previous != s.last && previous.End()+slack >= now: // the driver has only just missed it
		return previous
	case previous.Time > now && s.askedIn != p.begun: // it is ahead already, and this is no retry
		return previous
	}
	return s.all[next]
}

// uncaptured plays the test's own answer, or else ends the playback.
func (p *Player) uncaptured(op wire.Op, r *wire.Request) (wire.Answer, error) {
	var reply *Reply
	if p.Answer != nil {
		reply = p.Answer(op, r)
	}
	now := p.clock.Now()
	switch {
	case reply == nil:
		p.err = fmt.Errorf("at %s the driver made a request that the capture cannot answer:\n  asked:    %s\n  captured: %s\n"+
			"If the request is right, give its reply in Options.Answer", seconds(now), r.Describe(op), p.capturedInstead())
	case op == wire.Transfer && reply.Err == nil && len(reply.Data) != r.Size:
		p.err = fmt.Errorf("at %s Options.Answer gave %d bytes for %s: give as many as are read", seconds(now), len(reply.Data), r.Describe(op))
	}
	if p.err != nil {
		return wire.Answer{}, errOver
	}
	at := place{r.Bus, r.Name}
	if op == wire.Open && reply.Err == nil {
		p.open(at)
	}
	if r.Bus == wire.Serial || r.Bus == wire.CAN {
		p.inbox(at).add(reply.arrivals(), now+replyAfter)
	}
	p.sleepUntil(now + shortestCall)
	return wire.Answer{Got: reply.Data}, reply.Err
}

func (r *Reply) arrivals() (all []arrival) {
	if len(r.Data) > 0 {
		all = append(all, arrival{Answer: wire.Answer{Got: slices.Clone(r.Data)}})
	}
	for _, f := range r.Frames {
		head, data := frameOf(f)
		all = append(all, arrival{Answer: wire.Answer{GotFrame: head, Got: data}})
	}
	return all
}

// capturedInstead describes the request that the captured driver made at this point.
func (p *Player) capturedInstead() string {
	calls := p.calls[p.turn:]
	for next := p.next; ; next++ {
		if i := slices.IndexFunc(calls, func(x *exchange) bool { return !isUpkeep(x.Op) }); i >= 0 {
			return fmt.Sprintf("%s (at %s)", calls[i].Describe(calls[i].Op), seconds(calls[i].Time))
		}
		if next == len(p.script.rounds) {
			return "no further request"
		}
		calls = p.script.rounds[next].calls
	}
}

func seconds(t time.Duration) string { return fmt.Sprintf("%.6f s", t.Seconds()) }
