package playback

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

const (
	// slack is how far a driver may be from the captured one, ahead or behind, and still get the same answers.
	slack = 100 * time.Millisecond
	// lookAhead is how far into the future an extra request looks for its answer.
	lookAhead = 250 * time.Millisecond
	// shortestCall is what a call takes that was not captured, so that a driver's loop lets time pass.
	shortestCall = time.Microsecond
	// replyAfter is how long a Reply takes to arrive.
	replyAfter = time.Millisecond
)

var errOver = errors.New("the playback is over")

// Reply is the answer to a request that the capture does not hold.
type Reply struct {
	Data   []byte
	Frames []drivers.CANFrame
	Err    error
}

// Player is the drivers.Tap that plays a Script. Its clock must be virtual.
type Player struct {
	// Answer, if set, is asked about a request that was never captured. It may return nil.
	Answer func(op wire.Op, r *wire.Request) *Reply

	script  *Script
	clock   drivers.Clock
	health  []Health
	asked   map[string]bool
	inboxes map[place]*inbox
	err     error
	over    bool

	next  int         // the first round that has not been begun
	calls []*exchange // of the round that the driver is in, or none
	turn  int         // the place in calls after the last that was played
}

// NewPlayer returns a player that has played nothing.
func NewPlayer(script *Script, clock drivers.Clock) *Player {
	return &Player{script: script, clock: clock, asked: map[string]bool{}, inboxes: map[place]*inbox{}}
}

// Err describes the request that could not be answered, if there was one. The playback ends there.
func (p *Player) Err() error { return p.err }

// Finish ends the playback. It returns the driver's changes of health, and the
// requests that were captured and that the driver never made, in their order.
func (p *Player) Finish() (health []Health, unasked []string) {
	p.over = true
	for _, r := range p.script.rounds {
		for _, x := range r.calls {
			if !p.asked[x.key] && x.Time <= p.clock.Now() && (!isUpkeep(x.Op) || x.Error != "") {
				p.asked[x.key], unasked = true, append(unasked, x.Describe(x.Op))
			}
		}
	}
	return p.health, unasked
}

func (p *Player) isOver() bool { return p.over || p.err != nil || p.clock.Now() >= p.script.End }

func (p *Player) sleepUntil(t time.Duration) {
	if wait := min(t, p.script.End) - p.clock.Now(); wait > 0 && !p.isOver() {
		p.clock.Sleep(wait)
	}
}

// Buses implements drivers.Tap.
func (p *Player) Buses(drivers.Buses) drivers.Buses { return buses{p} }

// Device implements drivers.Tap.
func (p *Player) Device(own drivers.Device) drivers.Device { return pacedDevice{own, p} }

// Health implements drivers.Tap.
func (p *Player) Health(h device.Health) {
	if !p.isOver() {
		p.health = append(p.health, Health{p.clock.Now(), h})
	}
}

// Command implements drivers.Tap.
func (*Player) Command(time.Duration, int, string, joint.Command) {}

// pacedDevice starts each Open, Poll and Close when the captured one started,
// so that the driver meets the delays of the captured machine.
type pacedDevice struct {
	own    drivers.Device
	player *Player
}

func (d pacedDevice) Open() error {
	d.player.begin(wire.Connect)
	return d.own.Open()
}

func (d pacedDevice) Poll() (time.Duration, error) {
	waited := d.player.begin(polled)
	next, err := d.own.Poll()
	return waited + max(next, shortestCall), err
}

func (d pacedDevice) Close() error {
	d.player.begin(wire.Disconnect)
	return d.own.Close()
}

// begin pairs the driver's Open, Poll or Close with a captured one. There is
// none if the captured driver was doing something else at this time.
func (p *Player) begin(kind wire.Op) (waited time.Duration) {
	now, rounds := p.clock.Now(), p.script.rounds
	for p.next+1 < len(rounds) && rounds[p.next+1].start+slack < now {
		p.passOver()
	}
	p.calls, p.turn = nil, 0
	for i := p.next; i < len(rounds) && (i == p.next || rounds[i].start <= now); i++ {
		if rounds[i].kind != kind {
			continue
		}
		for p.next < i {
			p.passOver()
		}
		p.next, p.calls = i+1, rounds[i].calls
		p.sleepUntil(rounds[i].start)
		break
	}
	return p.clock.Now() - now
}

// passOver leaves out a round. A driver that keeps its port open, where the
// captured one opened it again, still hears what the device streams.
func (p *Player) passOver() {
	for _, x := range p.script.rounds[p.next].calls {
		if in := p.inboxes[place{x.Bus, x.Name}]; in != nil && x.Op == wire.Open && x.Bus == wire.Serial {
			in.add(x.reads, 0)
		}
	}
	p.next++
}

// upkeep plays a call that asks nothing of the device. It works, unless it is the captured driver's next call and that failed.
func (p *Player) upkeep(op wire.Op, r wire.Request) error {
	if p.isOver() {
		return errOver
	}
	key := keyOf(op, &r)
	if p.turn == len(p.calls) || p.calls[p.turn].key != key {
		return nil
	}
	p.asked[key] = true
	return p.playInTurn(p.turn).Err()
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
	key := keyOf(op, &r)
	x, inRound := p.inRound(key), true
	if x == nil {
		if x, inRound = p.nearest(key), false; x == nil {
			return p.uncaptured(op, &r)
		}
		p.sleepUntil(p.clock.Now() + max(x.Took, shortestCall))
	}
	p.asked[key] = true
	if op == wire.Open && x.Error == "" {
		p.open(place{r.Bus, r.Name})
	}
	// The frames that followed a CAN request in its own round come at their time anyway.
	if r.Bus == wire.Serial || r.Bus == wire.CAN && op == wire.Write && !inRound {
		p.inbox(place{r.Bus, r.Name}).add(x.reads, p.clock.Now()-x.End())
	}
	return x.Answer, x.Err()
}

// inRound plays the same request from the round that the driver is in, or returns nil.
func (p *Player) inRound(key string) *exchange {
	now := p.clock.Now()
	for len(p.calls) > 0 && (p.calls[0].played || p.calls[0].End()+slack < now) {
		p.calls, p.turn = p.calls[1:], max(p.turn-1, 0)
	}
	for i, x := range p.calls {
		if i > p.turn && x.Time > now+slack {
			break
		}
		if x.key == key && !x.played {
			return p.playInTurn(i)
		}
	}
	return nil
}

// nearest returns the answer that the request got next, if that is soon, or else
// last. The next is preferred so that a retry does not get the same failure again.
func (p *Player) nearest(key string) *exchange {
	same, now := p.script.byKey[key], p.clock.Now()
	if len(same) == 0 {
		return nil
	}
	i, _ := slices.BinarySearchFunc(same, now, func(x *exchange, t time.Duration) int { return cmp.Compare(x.Time, t) })
	for i < len(same) && same[i].played {
		i++
	}
	if i == 0 || i < len(same) && same[i].Time <= now+lookAhead {
		return same[i]
	}
	return same[i-1]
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
