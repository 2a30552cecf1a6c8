package playback

import (
	"errors"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

const (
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
	inboxes map[place]*inbox
	err     error
	over    bool

	begun int         // how many Opens, Polls and Closes the driver has begun
	next  int         // the first round that has not been begun
	calls []*exchange // of the round that the driver is in, or none
	turn  int         // the place in calls after the last that was played
}

// NewPlayer returns a player that has played nothing.
func NewPlayer(script *Script, clock drivers.Clock) *Player {
	return &Player{script: script, clock: clock, inboxes: map[place]*inbox{}}
}

// Err describes the request that could not be answered, if there was one. The playback ends there.
func (p *Player) Err() error { return p.err }

// Finish ends the playback. It returns the driver's changes of health, and the
// requests that were captured and that the driver never made, in their order.
func (p *Player) Finish() (health []Health, unasked []string) {
	p.over = true
	for _, r := range p.script.rounds {
		for _, x := range r.calls {
			if x.series.last == nil && x.Time <= p.clock.Now() && (!isUpkeep(x.Op) || x.Error != "") {
				x.series.last = x // so that it is listed once
				unasked = append(unasked, x.Describe(x.Op))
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
	for p.next+1 < len(rounds) && rounds[p.next+1].start < now {
		p.passOver()
	}
	p.calls, p.turn = nil, 0
	p.begun++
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
