package drivers

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers/internal/radio"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/device"
)

const (
	firstBackoff = 50 * time.Millisecond
	maxBackoff   = time.Second
	glitchLimit  = 250 * time.Millisecond  // nothing but glitches for this long loses a device
	degradedFor  = time.Second             // a problem stays visible this long after it was last seen
	stuckAfter   = 1500 * time.Millisecond // a Poll that blocks this long loses its device
)

// Unit is one supervised device, or something else whose health is shown.
type Unit struct {
	key        string
	supervisor *Supervisor
	device     Device
	tap        Tap           // nil unless its traffic is captured or played back
	silence    *silenceWatch // nil but for a sensor of a Kind
	wake       clock.Signal
	running    atomic.Bool
	unclean    atomic.Bool  // it was working at the shutdown, and its Close failed
	pollStart  atomic.Int64 // when the Poll in progress began, plus one; zero between polls

	// Guarded by the supervisor's lock.
	health device.Health
	unseen device.Health // a loss that the tick has not seen yet
}

// Wake has the device polled now rather than when its poll is due. It never
// blocks, and does not shorten the wait before a reconnection.
func (u *Unit) Wake() { u.wake.Notify() }

// Stopping reports whether the robot is shutting down. An Open that waits
// seconds for its device should then give up.
func (u *Unit) Stopping() bool { return u.supervisor.stopping.Load() }

// Report sets the unit's health, and logs it if it is news. Any goroutine may
// call it. The error may be nil.
func (u *Unit) Report(state device.State, err error) {
	health := device.Health{State: state}
	if err != nil {
		health.Error = err.Error()
	}
	s := u.supervisor
	s.mu.Lock()
	before := u.health
	u.health = health
	if state == device.Lost {
		u.unseen = health
	}
	s.mu.Unlock()
	if u.tap != nil && health != before {
		u.tap.Health(health)
	}
	switch {
	case health == before, state == device.Degraded && before.State == state:
	case err == nil:
		s.log.Info("device is "+string(state), "device", u.key)
	default:
		s.log.Warn("device is "+string(state), "device", u.key, "error", health.Error)
	}
}

// observe returns the health for a tick. Every loss is seen by at least one
// tick, however soon the device came back, because a loss discards commands.
func (u *Unit) observe() device.Health {
	s := u.supervisor
	if start := u.pollStart.Load(); start != 0 && s.clock.Now()-time.Duration(start) > stuckAfter {
		return device.Health{State: device.Lost, Error: u.key + ": the device has stopped answering: check its cable and power"}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	health := u.health
	if u.unseen.State != "" {
		health, u.unseen = u.unseen, device.Health{}
	}
	// The device's goroutine may be blocked, or asleep until its next poll.
	if (health.State == device.OK || health.State == device.Degraded) && u.silence.stale() {
		return device.Health{State: device.Lost, Error: u.silence.fellSilent(u.key).Error()}
	}
	return health
}

func (u *Unit) supervise() {
	s := u.supervisor
	defer s.exited.Notify()
	defer u.running.Store(false)
	backoff := firstBackoff
	for !s.stopping.Load() {
		began := s.clock.Now()
		err := contain(u.serve)
		u.pollStart.Store(0)
		if err != nil {
			u.Report(device.Lost, err)
		}
		if closeErr := contain(u.device.Close); closeErr != nil && err == nil {
			u.unclean.Store(true)
			s.log.Warn("device did not close cleanly", "device", u.key, "error", closeErr)
		}
		if s.clock.Now()-began > 5*maxBackoff {
			backoff = firstBackoff
		}
		for retry := s.clock.Now() + backoff; !s.stopping.Load() && s.clock.Now() < retry; {
			u.wake.Wait(retry - s.clock.Now())
		}
		backoff = min(2*backoff, maxBackoff)
	}
}

// serve opens the device and polls it until it is lost or the robot shuts down.
func (u *Unit) serve() error {
	s := u.supervisor
	opening := s.clock.Now()
	if err := u.device.Open(); err != nil {
		return err
	}
	var worked, healthyAt time.Duration
	worked = s.clock.Now()
	for proven := false; !s.stopping.Load(); {
		began := s.clock.Now()
		u.pollStart.Store(int64(began) + 1)
		next, err := u.device.Poll()
		u.pollStart.Store(0)
		now := s.clock.Now()
		_, isGlitch := errors.AsType[glitch](err)
		_, isDegraded := errors.AsType[degraded](err)
		_, isOutOfReach := errors.AsType[radio.OutOfReach](err)
		delivered, silent := u.silence.check(u.key, opening)
		switch {
		case err != nil && !isGlitch && !isDegraded && !isOutOfReach, isGlitch && now-worked >= glitchLimit:
			return err
		case silent != nil:
			return silent
		case !isGlitch:
			worked, proven = now, delivered
		}
		switch {
		case isOutOfReach:
			healthyAt = now
			u.Report(device.Lost, err)
		case !proven: // until a poll has worked, the device stays starting or lost
		case err != nil:
			healthyAt = now + degradedFor
			u.Report(device.Degraded, err)
		case now >= healthyAt:
			u.Report(device.OK, nil)
		}
		u.wake.Wait(began + next - now)
	}
	return nil
}

// contain turns a driver's panic into the loss of its device.
func contain(call func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the driver panicked: %v", r)
		}
	}()
	return call()
}
