package engine_test

import (
	"maps"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

// This file is the engine written the slow and obvious way, for the property
// test to compare with. It holds each value as the text that textOf gives.

type cell struct {
	value string
	tick  uint64 // when it was written
}

type values map[string]map[engine.Entity]cell

func (v values) clone() values {
	c := values{}
	for name, cells := range v {
		c[name] = maps.Clone(cells)
	}
	return c
}

type write struct {
	component string
	entity    engine.Entity
	value     string
	remove    bool
}

// seen is all that one run is given.
type seen struct {
	tick           uint64
	elapsed        time.Duration
	reads, recalls values
	streams        []write
	lost           uint64
}

type refSystem struct {
	engine.Definition
	due, paused, ran bool
	lastRun          time.Duration
	unread           map[string][]write
	lost             uint64
	landsAt          uint64 // zero unless a run is in flight
	result           []write
	startedAt        time.Duration
}

type reference struct {
	systems    []*refSystem
	now, past  values
	changed    map[string]bool // since the last tick ended
	written    []write         // by the runs of the last tick
	tick       uint64
	time       time.Duration
	beatPeriod time.Duration
}

func newReference(definitions []engine.Definition) *reference {
	r := &reference{now: values{}, past: values{}, changed: map[string]bool{}, beatPeriod: 40 * time.Millisecond}
	left := slices.Clone(definitions)
	for len(left) > 0 {
		best := -1
		for i, d := range left {
			waits := slices.ContainsFunc(left, func(other engine.Definition) bool { return mustPrecede(other, d) })
			if !waits && (best < 0 || d.Priority < left[best].Priority || d.Priority == left[best].Priority && d.Name < left[best].Name) {
				best = i
			}
		}
		r.systems = append(r.systems, &refSystem{Definition: left[best], unread: map[string][]write{}})
		left = slices.Delete(left, best, best+1)
	}
	return r
}

func mustPrecede(a, b engine.Definition) bool {
	feeds := slices.ContainsFunc(a.Writes, func(c string) bool {
		return slices.Contains(b.Reads, c) || slices.Contains(b.Streams, c) ||
			slices.Contains(b.On, c) && !slices.Contains(b.Recalls, c) && a.Name != b.Name
	})
	return feeds && !a.Async && a.Lag == 0 || slices.Contains(b.After, a.Name) || slices.Contains(a.Before, b.Name)
}

func (s *refSystem) runsOn(component string) (atOnce, nextTick bool) {
	direct := slices.Contains(s.Reads, component) || slices.Contains(s.Streams, component)
	if len(s.On) == 0 {
		return direct, false
	}
	on := slices.Contains(s.On, component)
	late := !direct && slices.Contains(s.Recalls, component)
	return on && !late, on && late
}

func (r *reference) apply(w write, tick uint64) {
	if r.now[w.component] == nil {
		r.now[w.component] = map[engine.Entity]cell{}
	}
	old, had := r.now[w.component][w.entity]
	changed := had
	if w.remove {
		delete(r.now[w.component], w.entity)
	} else {
		changed = !had || old.value != w.value || kindOf(w.component).hasSlices
		r.now[w.component][w.entity] = cell{w.value, tick}
	}
	r.changed[w.component] = r.changed[w.component] || changed
	for _, s := range r.systems {
		if atOnce, _ := s.runsOn(w.component); atOnce && changed {
			s.due = true
		}
		if slices.Contains(s.Streams, w.component) && !w.remove {
			if s.unread[w.component] = append(s.unread[w.component], w); len(s.unread[w.component]) > s.Depths[w.component] {
				s.unread[w.component] = s.unread[w.component][1:]
				s.lost++
			}
		}
	}
}

func (r *reference) step(now time.Duration) {
	beat := r.tick == 0 || now/r.beatPeriod != r.time/r.beatPeriod
	r.tick, r.time, r.written = r.tick+1, now, nil
	for _, s := range r.systems {
		if s.landsAt == r.tick {
			s.landsAt = 0
			r.finish(s)
		}
	}
	for _, s := range r.systems {
		s.due = s.due || slices.Contains(s.On, engine.Clock) || beat && slices.Contains(s.On, "25hz")
		if s.due && !s.paused && s.landsAt == 0 {
			r.run(s)
		}
	}
	for _, s := range r.systems {
		for component, changed := range r.changed {
			if _, nextTick := s.runsOn(component); nextTick && changed {
				s.due = true
			}
		}
	}
	r.past, r.changed = r.now.clone(), map[string]bool{}
}

func (r *reference) run(s *refSystem) {
	in := seen{tick: r.tick, reads: r.now, recalls: r.past, lost: s.lost}
	if s.ran {
		in.elapsed = r.time - s.lastRun
	}
	for _, c := range s.Streams {
		in.streams = append(in.streams, s.unread[c]...)
	}
	s.due, s.unread, s.lost, s.startedAt = false, map[string][]write{}, 0, r.time
	var fate int
	if s.result, fate = compute(s.Definition, in); fate != succeeds {
		s.result = nil
	}
	if s.Async || s.Lag > 0 {
		s.landsAt = r.tick + uint64(max(s.Lag, 1))
	} else {
		r.finish(s)
	}
}

func (r *reference) finish(s *refSystem) {
	s.ran, s.lastRun = true, s.startedAt
	r.written = append(r.written, s.result...)
	for _, w := range s.result {
		r.apply(w, r.tick)
	}
}
