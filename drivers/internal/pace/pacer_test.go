package pace_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/internal/pace"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

const ms = time.Millisecond

// steady is a device whose polls take a time. No tick runs beside it, since a Pacer must need none.
type steady struct {
	pace.Pacer
	clock        *clock.Virtual
	period       time.Duration
	takes        func(poll int) time.Duration
	began, ended []time.Duration
}

func (d *steady) Open() error  { d.clock.Sleep(3333 * time.Microsecond); return nil }
func (d *steady) Close() error { return nil }

func (d *steady) Poll() (time.Duration, error) {
	began := d.clock.Now()
	d.clock.Sleep(d.takes(len(d.began)))
	d.began, d.ended = append(d.began, began), append(d.ended, d.clock.Now())
	return d.NextPoll(began, d.period), nil
}

func startSteady(t *testing.T, tick, period time.Duration, takes func(poll int) time.Duration) *steady {
	d := &steady{clock: clock.NewVirtual(), period: period, takes: takes}
	t.Cleanup(d.clock.Close)
	s := drivers.NewSupervisor(d.clock, slog.New(slog.DiscardHandler))
	s.SetTick(tick)
	s.Add("d", d)
	s.Start()
	return d
}

func always(d time.Duration) func(int) time.Duration { return func(int) time.Duration { return d } }

// oldestSample is the longest that a poll from this one on waited for the next multiple of a time.
func (d *steady) oldestSample(from int, every time.Duration) (age time.Duration) {
	for _, ended := range d.ended[from:] {
		age = max(age, every-ended%every)
	}
	return age
}

func (d *steady) longestGap() (gap time.Duration) {
	for i := range d.began[1:] {
		gap = max(gap, d.began[i+1]-d.began[i])
	}
	return gap
}

func TestPollsEndJustBeforeATickAndKeepTheirRate(t *testing.T) {
	for name, c := range map[string]struct{ tick, period, takes time.Duration }{
		"once a tick":         {10 * ms, 10 * ms, ms},
		"every fifth tick":    {10 * ms, 50 * ms, 3 * ms},
		"twice a tick":        {10 * ms, 5 * ms, ms},
		"taking no time":      {10 * ms, 10 * ms, 0},
		"longer than a tick":  {10 * ms, 20 * ms, 14 * ms},
		"nearly all the time": {10 * ms, 10 * ms, 9900 * time.Microsecond},
	} {
		d := startSteady(t, c.tick, c.period, always(c.takes))
		d.clock.Sleep(200 * c.period)
		if polls := len(d.began); polls < 199 || polls > 202 || d.longestGap() > c.period {
			t.Errorf("%s: %d polls in 200 periods, up to %v apart", name, polls, d.longestGap())
		} else if age := d.oldestSample(150, min(c.tick, c.period)); age > ms/10 {
			t.Errorf("%s: a sample waited %v", name, age)
		}
	}
}

func TestPollsThatCannotSuitTheTickComeAsAskedFor(t *testing.T) {
	for name, c := range map[string]struct{ tick, period, takes, want time.Duration }{
		"no tick is known":     {0, 10 * ms, ms, 10 * ms},
		"the periods clash":    {10 * ms, 33 * ms, ms, 33 * ms},
		"the bus is too slow":  {10 * ms, 10 * ms, 17 * ms, 17 * ms},
		"there is no interval": {10 * ms, 0, ms, ms},
	} {
		d := startSteady(t, c.tick, c.period, always(c.takes))
		d.clock.Sleep(time.Second)
		if polls := len(d.began) - 1; d.longestGap() != c.want || d.began[polls]-d.began[0] != time.Duration(polls)*c.want {
			t.Errorf("%s: polls began at %v", name, d.began)
		}
	}
}

func TestThePacerLearnsHowLongPollsTake(t *testing.T) {
	const change, memory = 300, 256
	// Before that poll they take one time, and then another.
	changing := func(before, after time.Duration) func(int) time.Duration {
		return func(poll int) time.Duration {
			if poll < change {
				return before
			}
			return after
		}
	}
	for name, c := range map[string]struct {
		takes   func(int) time.Duration
		settled int // by this poll
		age     time.Duration
	}{
		"they get slower":  {changing(ms, 2*ms), change + 2, ms / 10},
		"they get quicker": {changing(8*ms, ms), change + memory + 20, ms / 10},
		"they vary":        {func(poll int) time.Duration { return ms + time.Duration(poll%4)*ms/10 }, 10, ms / 2},
		"one is held up": {func(poll int) time.Duration {
			if poll == change {
				return 7 * ms
			}
			return ms
		}, change + 1, ms / 10},
	} {
		d := startSteady(t, 10*ms, 20*ms, c.takes)
		d.clock.Sleep(15 * time.Second)
		if age := d.oldestSample(c.settled, 10*ms); age > c.age {
			t.Errorf("%s: a sample waited %v", name, age)
		}
		// A controller's watchdog is fed by these polls.
		if gap := d.longestGap(); gap > 20*ms+20*ms/16 {
			t.Errorf("%s: two polls were %v apart", name, gap)
		}
	}
}

// A few polls miss their tick while the devices find their order, as they do again when one forgets its longest wait.
func TestDevicesThatShareABusKeepTheirRateAndSeldomMissATick(t *testing.T) {
	c := clock.NewVirtual()
	defer c.Close()
	s := drivers.NewSupervisor(c, slog.New(slog.DiscardHandler))
	s.SetTick(10 * ms)
	var devices []*steady
	var freeAt time.Duration
	for _, needs := range []time.Duration{ms, ms, 2 * ms} {
		d := &steady{clock: c, period: 10 * ms, takes: func(int) time.Duration {
			freeAt = max(freeAt, c.Now()) + needs
			return freeAt - c.Now()
		}}
		s.Add("d", d)
		devices = append(devices, d)
	}
	s.Start()
	c.Sleep(20 * time.Second)
	for i, d := range devices {
		stale := 0
		for _, ended := range d.ended {
			if ended%(10*ms) < 5*ms { // it missed a tick, or began earlier than all three together need
				stale++
			}
		}
		if polls := len(d.ended); polls < 1999 || polls > 2002 || stale > polls*3/100 {
			t.Errorf("device %d: %d polls in 2000 periods, and %d of them waited over half a tick", i, polls, stale)
		}
	}
}
