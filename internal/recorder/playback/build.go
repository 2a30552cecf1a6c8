package playback

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/wire"
	"github.com/cognet-robot/cognet/types/device"
)

// NewScript arranges a device's entries, which it keeps and may change.
func NewScript(entries []*wire.Entry) (*Script, error) {
	b := builder{
		Script:  &Script{series: map[string]*series{}, timed: map[place][]arrival{}},
		request: map[place]*exchange{},
	}
	for _, e := range joinEarlier(entries) {
		b.add(e)
	}
	if len(b.rounds) == 0 || b.rounds[0].kind != wire.Connect {
		return nil, errors.New("the capture does not hold the device's connection")
	}
	b.Start = b.rounds[0].start
	b.placeCommands(nil)
	slices.SortStableFunc(b.Commands, func(x, y Command) int { return cmp.Compare(x.Time, y.Time) })
	return b.Script, nil
}

// kindOf returns the kind of round that an entry begins, if it begins one.
func kindOf(e *wire.Entry) wire.Op {
	switch {
	case e.Op == wire.Connect || e.Op == wire.Disconnect:
		return e.Op
	case e.Poll != nil:
		return polled
	}
	return ""
}

func startOf(e *wire.Entry) time.Duration {
	if e.Poll != nil {
		return *e.Poll
	}
	return e.Time
}

type builder struct {
	*Script
	request   map[place]*exchange // the last that a Read can be an answer to
	lastCall  time.Duration       // when it began
	idleSince time.Duration       // the end of that call, or the start of the round
	pieceOf   *exchange           // set if that call was a Read that got part of the exchange's reply
	commands  []*wire.Entry       // those since that call
	commanded bool                // the round has had a command
}

func (b *builder) add(e *wire.Entry) {
	if b.End = max(b.End, e.End()); !e.Hung {
		b.End = max(b.End, e.End()+1)
	}
	if kind := kindOf(e); kind != "" {
		b.begin(kind, startOf(e))
	}
	switch {
	case e.Op == wire.Health:
		b.Health = append(b.Health, Health{e.Time, device.Health{State: e.State, Error: e.Error}})
		if e.Error != "" {
			b.noteTrouble()
		}
	case e.Op == wire.Command:
		b.commands = append(b.commands, e)
	case e.Op == wire.Gap:
		b.Gaps = append(b.Gaps, e.Time)
		clear(b.request)
	case e.IsCall() && len(b.rounds) > 0:
		b.placeCommands(b.rounds[len(b.rounds)-1])
		b.addCall(e)
		b.lastCall, b.idleSince = e.Time, e.End()
	}
}

func (b *builder) begin(kind wire.Op, start time.Duration) {
	// If nothing follows a Close, the shutdown began by the time of the call before it.
	if b.Stop = 0; kind == wire.Disconnect {
		b.Stop = b.lastCall + 1
	}
	b.rounds = append(b.rounds, &round{kind: kind, start: start})
	b.idleSince, b.pieceOf, b.commanded = start, nil, false
}

// noteTrouble marks the answers of the Poll that has just ended.
func (b *builder) noteTrouble() {
	if len(b.rounds) == 0 {
		return
	}
	if r := b.rounds[len(b.rounds)-1]; r.kind == polled && !r.troubled {
		r.troubled = true
		for _, x := range r.calls {
			x.series.trouble = append(x.series.trouble, x)
		}
	}
}

// placeCommands gives the commands since the last call to the driver before it
// looks for them: ahead of their round, or during the call before them.
func (b *builder) placeCommands(r *round) {
	for _, e := range b.commands {
		at := e.Time
		switch {
		case r == nil || e.Time < r.start: // they led to no call
		case b.commanded:
			at = b.lastCall
		default:
			at = max(r.start-1, 0)
		}
		b.Commands = append(b.Commands, Command{at, e.Name, *e.Command})
	}
	b.commanded, b.commands = b.commanded || len(b.commands) > 0, nil
}

func (b *builder) addCall(e *wire.Entry) {
	at := place{e.Bus, e.Name}
	if e.Op != wire.Read {
		key, r := keyOf(e.Op, &e.Request), b.rounds[len(b.rounds)-1]
		if b.series[key] == nil {
			b.series[key] = new(series)
		}
		s := b.series[key]
		x := &exchange{Entry: e, series: s, index: len(s.all)}
		r.calls, s.all = append(r.calls, x), append(s.all, x)
		if b.pieceOf = nil; e.Op == wire.Open || e.Op == wire.Write {
			b.request[at] = x
		}
		return
	}
	waited := e.Took
	if e.Timeout >= 0 && waited > e.Timeout {
		if waited = e.Timeout; !e.Empty {
			waited /= 2 // the machine was held up, and all that is known is that it came in time
		}
	}
	read := arrival{e.Answer, min(b.idleSince, e.Time) + waited, e.End()}
	if x := b.request[at]; x != nil {
		// The pieces of one reply come without the machine's delays between them,
		// or they could pass a deadline that the captured driver set after the delay.
		if b.pieceOf == x && e.Timeout > 0 {
			last := &x.reads[len(x.reads)-1]
			last.done, read.ready = last.ready, last.ready+waited
		}
		if x.reads, b.pieceOf = append(x.reads, read), nil; e.Bus == wire.Serial && len(e.Got) > 0 {
			b.pieceOf = x
		}
	}
	if e.Bus != wire.Serial {
		b.timed[at] = append(b.timed[at], read)
	}
}
