package watchdog

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

const ms = time.Millisecond

// rig plays the loop, on a virtual clock.
type rig struct {
	*Watchdog
	system string
	text   strings.Builder
}

func start(t *testing.T, period time.Duration) *rig {
	virtual, r := clock.NewVirtual(), &rig{}
	t.Cleanup(virtual.Close)
	r.Watchdog = New(virtual, slog.New(slog.NewTextHandler(&r.text, nil)), func() string { return r.system })
	r.SetPeriod(period)
	r.Start()
	return r
}

func (r *rig) run(system string, d time.Duration) {
	r.system = system
	r.clock.Sleep(d)
}

func TestAnOverrunIsBlamedOnTheSystemThatTookMostOfIt(t *testing.T) {
	r := start(t, 10*ms)
	r.Begin(0)
	r.run("quick", 7*ms)
	r.run("slow", 30*ms)
	r.run("quick", 7*ms)
	r.End()
	if got := r.Overran(44 * ms); got != "slow" {
		t.Errorf("blamed %q", got)
	}
	r.Begin(r.clock.Now())
	r.End()
	if got := r.Overran(11 * ms); got != "" {
		t.Errorf("blamed %q for a round that was never sampled", got)
	}
	r.run("", 10*ms)
	if !strings.Contains(r.text.String(), "times=2 longest=44ms system=slow") {
		t.Errorf("the log is:\n%s", &r.text)
	}
}

func TestARoundIsHungAfterASecondAndFivePeriods(t *testing.T) {
	for period, limit := range map[time.Duration]time.Duration{10 * ms: time.Second, time.Second: 5 * time.Second} {
		r := start(t, period)
		r.Begin(0)
		r.run("stuck", limit)
		if r.Hung() != "" || r.Busy() != "stuck" {
			t.Errorf("at %v: hung in %q, busy in %q", limit, r.Hung(), r.Busy())
		}
		r.run("", period)
		if r.Hung() != "the loop itself" || strings.Count(r.text.String(), "a system is hung") != 1 {
			t.Errorf("after %v: hung in %q, and the log is:\n%s", limit, r.Hung(), &r.text)
		}
		r.End()
		if r.Hung() != "" || r.Busy() != "" {
			t.Errorf("between rounds: hung in %q, busy in %q", r.Hung(), r.Busy())
		}
	}
}

func TestASystemThatKeepsFailingIsLoggedOnceAnInterval(t *testing.T) {
	r := start(t, 10*ms)
	for r.clock.Now() < logInterval*3/2 {
		r.Failed(&engine.Failure{System: "a"})
		r.Failed(&engine.Failure{System: "b"})
		r.run("", 10*ms)
	}
	if got := r.text.String(); strings.Count(got, "system=a") != 2 || strings.Count(got, "system=b") != 2 {
		t.Errorf("the log is:\n%s", got)
	}
}

func TestAnOverrunIsNamedHoweverEarlyOrLateItsRoundBegan(t *testing.T) {
	for gap := time.Duration(0); gap <= 30*ms; gap += ms / 2 {
		r := start(t, 10*ms)
		r.Begin(0)
		r.End()
		r.run("", gap)
		r.Begin(gap)
		r.run("slow", 11*ms)
		r.End()
		if got := r.Overran(11 * ms); got != "slow" {
			t.Errorf("after a gap of %v it blamed %q", gap, got)
		}
	}
}

func TestShortRoundsAreNeverSampled(t *testing.T) {
	r := start(t, 10*ms)
	for range 100 {
		r.Begin(r.clock.Now())
		r.run("quick", 4*ms)
		r.End()
		r.run("", 6*ms)
	}
	if len(r.samples) > 0 {
		t.Errorf("it sampled %v", r.samples)
	}
}

func TestAnOverrunThatFollowsAnotherIsLoggedWhenItsTimeComes(t *testing.T) {
	r := start(t, 10*ms)
	for _, took := range []time.Duration{11 * ms, 12 * ms} {
		r.Overran(took)
		r.run("", ms)
	}
	before := r.text.String()
	r.run("", logInterval)
	if strings.Contains(before, "longest=12ms") || !strings.Contains(r.text.String(), "longest=12ms") {
		t.Errorf("the log is:\n%s", &r.text)
	}
}
