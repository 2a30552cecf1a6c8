package clock

import (
	"iter"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
)

// Virtual is a clock on which time passes only while every task waits. Tasks
// are coroutines that run one at a time, in order of wake-up time and then of
// going to sleep, so a run is repeatable.
//
// The goroutine that made the clock is its owner: when the owner sleeps or
// waits, the tasks run. Other goroutines may call Now and Wall only.
type Virtual struct {
	now     atomic.Int64
	epoch   time.Time
	asleep  []*task // the next to wake is last
	all     []*task
	current *task // nil while the owner runs
}

type task struct {
	wake   time.Duration
	resume func() (struct{}, bool) // nil for the owner
	yield  func(struct{}) bool
	stop   func()
}

// closed unwinds a task whose clock was closed.
type closed struct{}

// NewVirtual returns a clock that reads zero, at a fixed time of day.
func NewVirtual() *Virtual {
	return &Virtual{epoch: time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)}
}

// Now implements Clock.
func (c *Virtual) Now() time.Duration { return time.Duration(c.now.Load()) }

// Wall implements Clock.
func (c *Virtual) Wall() time.Time { return c.epoch.Add(c.Now()) }

// Go implements Clock. The task starts when its caller next waits.
func (c *Virtual) Go(run func()) {
	t := &task{}
	t.resume, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if r := recover(); r != nil && r != (closed{}) {
				panic(r)
			}
		}()
		t.yield = yield
		run()
	})
	c.all = append(c.all, t)
	c.schedule(t, c.Now())
}

// Sleep implements Clock.
func (c *Virtual) Sleep(d time.Duration) { c.suspend(c.caller(), d) }

// NewSignal implements Clock.
func (c *Virtual) NewSignal() Signal { return &virtualSignal{clock: c} }

// Close ends the tasks that are still waiting, running their deferred calls.
// Only the owner may call it.
func (c *Virtual) Close() {
	for _, t := range c.all {
		c.current = t
		t.stop()
	}
	c.current, c.all, c.asleep = nil, nil, nil
}

func (c *Virtual) caller() *task {
	if c.current != nil {
		return c.current
	}
	return &task{}
}

func (c *Virtual) schedule(t *task, wake time.Duration) {
	t.wake = wake
	i := len(c.asleep)
	for i > 0 && c.asleep[i-1].wake <= wake {
		i--
	}
	c.asleep = slices.Insert(c.asleep, i, t)
}

func (c *Virtual) suspend(t *task, d time.Duration) {
	const never = 100 * 365 * 24 * time.Hour // far enough, and safe from overflow
	c.schedule(t, c.Now()+min(max(d, 0), never))
	if t.resume != nil {
		if !t.yield(struct{}{}) {
			panic(closed{})
		}
		return
	}
	for switches := 1; ; switches++ {
		next := c.asleep[len(c.asleep)-1]
		c.asleep = c.asleep[:len(c.asleep)-1]
		c.now.Store(int64(next.wake))
		if next == t {
			return
		}
		c.current = next
		next.resume()
		c.current = nil
		if switches%4096 == 0 {
			runtime.Gosched() // coroutine switches bypass the scheduler, and would starve other goroutines
		}
	}
}

type virtualSignal struct {
	clock    *Virtual
	notified bool
	waiter   *task
}

func (s *virtualSignal) Notify() {
	s.notified = true
	if i := slices.Index(s.clock.asleep, s.waiter); i >= 0 {
		s.clock.asleep = slices.Delete(s.clock.asleep, i, i+1)
		s.clock.schedule(s.waiter, s.clock.Now())
	}
}

func (s *virtualSignal) Wait(timeout time.Duration) bool {
	if !s.notified {
		s.waiter = s.clock.caller()
		s.clock.suspend(s.waiter, timeout)
		s.waiter = nil
	}
	notified := s.notified
	s.notified = false
	return notified
}
