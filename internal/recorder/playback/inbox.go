package playback

import (
	"cmp"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// inbox is what a driver has yet to read from one place. Both lists are in order of time.
type inbox struct {
	timed   []arrival // what comes whatever the driver asks
	replies []arrival
}

func (p *Player) inbox(at place) *inbox {
	if p.inboxes[at] == nil {
		p.inboxes[at] = &inbox{timed: p.script.timed[at]}
	}
	return p.inboxes[at]
}

// open starts a connection, which hears nothing from before it.
func (p *Player) open(at place) {
	in := p.inbox(at)
	in.replies = nil
	in.discard(p.clock.Now())
}

// add queues captured reads, later than they came by the given time.
func (in *inbox) add(reads []arrival, later time.Duration) {
	for _, r := range reads {
		r.ready, r.done = r.ready+later, r.done+later
		i, _ := slices.BinarySearchFunc(in.replies, r.ready+1, func(a arrival, t time.Duration) int { return cmp.Compare(a.ready, t) })
		in.replies = slices.Insert(in.replies, i, r)
	}
}

// front returns the list that has the first arrival, or nil if both are empty.
func (in *inbox) front() *[]arrival {
	switch {
	case len(in.timed) > 0 && (len(in.replies) == 0 || in.timed[0].ready <= in.replies[0].ready):
		return &in.timed
	case len(in.replies) > 0:
		return &in.replies
	}
	return nil
}

func (in *inbox) discard(now time.Duration) {
	for list := in.front(); list != nil && (*list)[0].done < now; list = in.front() {
		*list = (*list)[1:]
	}
}

// read waits for the next arrival, and gives it to take, which removes from it
// what it has room for. It returns without calling take if the timeout passes.
func (p *Player) read(at place, timeout time.Duration, take func(a *wire.Answer)) error {
	in, now := p.inbox(at), p.clock.Now()
	deadline := p.script.End
	if timeout >= 0 {
		deadline = now + min(timeout, deadline)
	}
	until := max(deadline, now+shortestCall)
	for list := in.front(); list != nil && (*list)[0].ready <= deadline && !p.isOver(); list = in.front() {
		first := (*list)[0]
		if first.Empty {
			if *list = (*list)[1:]; first.done < deadline {
				continue // this driver waits longer than the captured one did
			}
			until = first.done
			break
		}
		take(&(*list)[0].Answer)
		if rest := (*list)[0]; len(rest.Got)+len(rest.Edges) == 0 {
			*list = (*list)[1:]
		} else {
			first.Failure = wire.Failure{} // it follows the last of the data
		}
		p.sleepUntil(first.done)
		return first.Err()
	}
	if p.sleepUntil(until); p.isOver() {
		return errOver
	}
	return nil
}
