package clock

import (
	"sync"
	"testing"
	"time"
)

func TestEveryTimeoutComesAndNoneEarly(t *testing.T) {
	c := NewReal()
	var waiters sync.WaitGroup
	for i := range 20 {
		waiters.Go(func() {
			s := c.NewSignal()
			for round := range 20 {
				if (i+round)%3 == 0 { // a wait that is cut short leaves nothing behind, for this waiter or another
					time.AfterFunc(50*time.Microsecond, s.Notify)
					for notified := false; !notified; {
						notified = s.Wait(100 * time.Microsecond)
					}
				}
				timeout, began := time.Duration(i*round%7)*300*time.Microsecond, c.Now()
				if s.Wait(timeout) || c.Now()-began < timeout {
					t.Errorf("a wait of %v ended after %v", timeout, c.Now()-began)
				}
			}
		})
	}
	waiters.Wait()
}

func TestATimeoutStillComesWhenAnEarlierOneIsCancelled(t *testing.T) {
	earlier, later := make(chan struct{}, 1), make(chan struct{}, 1)
	punctual().start(20*time.Millisecond, later)
	punctual().start(10*time.Millisecond, earlier)
	punctual().cancel(earlier)
	select {
	case <-later:
	case <-time.After(10 * time.Second):
		t.Error("the later timeout never came")
	}
	if take(earlier) {
		t.Error("the cancelled timeout came")
	}
}

func TestASleepNeverEndsEarlyWhetherItIsSplitOrNot(t *testing.T) {
	c := NewReal()
	s := c.NewSleeper()
	for _, d := range []time.Duration{-time.Second, 0, time.Microsecond, timeSlice, 2*timeSlice + 1, longestSplitSleep + timeSlice} {
		deadline := c.Now() + d
		if s.Until(deadline); c.Now() < deadline {
			t.Errorf("a sleep of %v ended %v early", d, deadline-c.Now())
		}
	}
}

func TestAnAlarmRingsAtItsLastSettingUntilItIsClosed(t *testing.T) {
	for name, c := range map[string]Clock{"real": NewReal(), "virtual": NewVirtual()} {
		a := NewAlarm(c)
		for _, settings := range [][2]time.Duration{{time.Hour, time.Millisecond}, {time.Millisecond, 5 * time.Millisecond}, {time.Hour, 0}, {time.Hour, -time.Second}} {
			a.Set(settings[0])
			began := c.Now()
			a.Set(settings[1])
			if !a.Wait() || c.Now()-began < settings[1] || c.Now()-began >= time.Hour {
				t.Errorf("%s: set to %v, it rang after %v", name, settings, c.Now()-began)
			}
		}
		c.Go(a.Close)
		if a.Wait() {
			t.Errorf("%s: it rang without being set", name)
		}
		a.Set(0)
		a.Close()
	}
}

func TestATimeoutThatNobodyTakesHoldsUpNoOther(t *testing.T) {
	full, other := make(chan struct{}, 1), make(chan struct{}, 1)
	give(full)
	punctual().start(0, full)
	go punctual().start(time.Millisecond, other)
	select {
	case <-other:
	case <-time.After(10 * time.Second):
		t.Error("the other timeout never came")
		take(full)
	}
}

func TestATimeoutComesThoughNobodyAttendsToTheKernelTimer(t *testing.T) {
	timer, err := newKernelTimer()
	if err != nil {
		t.Fatal(err)
	}
	defer timer.Close()
	attended, unattended := punctual, &punctualTimers{timer: timer}
	punctual = func() *punctualTimers { return unattended }
	defer func() { punctual = attended }()

	s := NewReal().NewSignal()
	defer time.AfterFunc(10*time.Second, s.Notify).Stop()
	if s.Wait(time.Millisecond) {
		t.Error("the timeout never came")
	}
}
