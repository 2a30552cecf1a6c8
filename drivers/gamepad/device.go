package gamepad

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/internal/pace"
	"github.com/cognet-robot/cognet/drivers/internal/radio"
	"github.com/cognet-robot/cognet/internal/board/evdev"
	"github.com/cognet-robot/cognet/internal/logic/input"
)

const (
	pollEvery = 10 * time.Millisecond
	// heartbeatLost is some 50 reports of a pad on Bluetooth.
	heartbeatLost = 200 * time.Millisecond
	// lookAgainAfter gives the kernel time to make a pad's motion node, which comes after its first.
	lookAgainAfter = 500 * time.Millisecond
)

var (
	errOutOfRange  = radio.OutOfReach("the gamepad is not being heard: bring it into range, or charge it")
	errNotYetHeard = drivers.Glitch(errors.New("the gamepad has made no report yet")) // which keeps a vital one starting
)

// device is one pad as the supervisor sees it.
type device struct {
	pace.Pacer
	settings
	env  drivers.Env
	out  *drivers.Mailbox[input.Pad]
	told input.Pad // the last value put in out

	pad       evdev.Device
	events    node
	heartbeat node // open only for a pad that has one
	state     state

	openedAt    time.Duration
	lookedAgain bool
	heardAt     time.Duration // the last heartbeat or, for a pad without one, the last change
	everHeard   bool          // a heartbeat

	// These are ready made, so that no poll allocates.
	errSilent    error
	errOffCentre []error // for each axis of the layout
}

func newDevice(s settings, env drivers.Env, out *drivers.Mailbox[input.Pad]) drivers.Device {
	s.operator = cmp.Or(s.operator, new(input.Operator))
	out.Put(input.Pad{})
	return &device{settings: s, env: env, out: out, errSilent: drivers.Degraded(fmt.Errorf(
		"nothing on the gamepad has changed for %v, so it may be out of range: ease the stick as you drive, or raise max_silence", s.MaxSilence))}
}

// Open implements drivers.Device. The supervisor's retries are the search for a pad that is missing.
func (d *device) Open() error {
	devices, err := evdev.List(d.env.Buses)
	if err != nil {
		return err
	}
	if d.pad, err = choosePad(devices, d.Name); err != nil {
		return err
	}
	l, err := layoutOf(d.pad, &d.settings, d.operator.Full.Lateral != 0)
	if err != nil {
		return err
	}
	d.state, d.errOffCentre = state{layout: l}, nil
	for _, code := range l.axes {
		d.errOffCentre = append(d.errOffCentre, drivers.Degraded(fmt.Errorf(
			"the gamepad is not driving: centre the sticks and press the dead-man again (%s is off centre; if it stays so, name another axis or raise dead_zone)", axisNames[code])))
	}
	d.openedAt = d.env.Clock.Now()
	d.heardAt, d.everHeard, d.lookedAgain = d.openedAt, false, false
	if err := d.events.open(d.env, d.pad.Path); err != nil {
		return err
	}
	return d.openHeartbeat(devices)
}

func (d *device) openHeartbeat(devices []evdev.Device) error {
	path := heartbeatOf(d.pad, devices)
	if path == "" {
		return nil
	}
	d.heardAt = d.env.Clock.Now()
	return d.heartbeat.open(d.env, path)
}

// Poll implements drivers.Device.
func (d *device) Poll() (time.Duration, error) {
	now := d.env.Clock.Now()
	if !d.inReach(now) { // what comes next may have waited for as long, if this process was held up
		d.report(now)
	}
	if err := d.read(now); err != nil {
		return 0, fmt.Errorf("the gamepad %q was lost: %w", d.pad.Name, err)
	}
	d.report(now)
	return d.NextPoll(now, pollEvery), d.trouble(now)
}

func (d *device) read(now time.Duration) error {
	// The heartbeat is read first. The kernel sends it after a report's buttons,
	// so the state that it vouches for is no older than itself.
	beat := false
	if _, err := d.heartbeat.drain(func(e event) { beat = beat || e.kind == evMsc && e.code == mscTimestamp }); err != nil {
		return err
	}
	emptied, err := d.events.drain(func(e event) {
		if !d.heartbeat.isOpen() && (e.kind == evKey || e.kind == evAbs) {
			d.heardAt = now
		}
		if d.state.apply(e) {
			d.report(now)
		}
	})
	switch {
	case err != nil:
		return err
	case !emptied:
		d.state.known = false
	case !d.state.known:
		if err := d.state.ask(d.events.Events); err != nil {
			return err
		}
	}
	if beat {
		d.heardAt, d.everHeard = now, true
	}
	if d.heartbeat.isOpen() || d.lookedAgain || now-d.openedAt < lookAgainAfter {
		return nil
	}
	d.lookedAgain = true
	devices, err := evdev.List(d.env.Buses)
	if err != nil {
		return err
	}
	return d.openHeartbeat(devices)
}

// inReach reports whether the pad's state can be believed. A pad without a
// heartbeat is silent at rest too, so its silence counts only while it asks for motion.
func (d *device) inReach(now time.Duration) bool {
	if d.heartbeat.isOpen() {
		return d.everHeard && now-d.heardAt <= heartbeatLost
	}
	asksForMotion := d.state.now.keys.isDown(d.state.deadMan) && d.state.sticks(d.DeadZone) != [3]float64{}
	return !asksForMotion || d.MaxSilence == 0 || now-d.heardAt <= d.MaxSilence
}

func (d *device) report(now time.Duration) { d.tell(d.state.reading(d.DeadZone, d.inReach(now)), now) }

func (d *device) tell(reading input.Pad, now time.Duration) {
	if reading.Driving = d.operator.Report(reading, now); reading != d.told {
		d.told = reading
		d.out.Put(reading)
	}
}

// trouble says why a person who wants to drive cannot.
func (d *device) trouble(now time.Duration) error {
	switch {
	case d.heartbeat.isOpen() && now-d.heardAt > heartbeatLost:
		return errOutOfRange
	case d.heartbeat.isOpen() && !d.everHeard:
		return errNotYetHeard
	case !d.heartbeat.isOpen() && !d.inReach(now):
		return d.errSilent
	case d.told.DeadMan && !d.told.Driving && d.operator.MayDrive():
		for i, deflection := range d.state.sticks(d.DeadZone) {
			if deflection != 0 {
				return d.errOffCentre[i]
			}
		}
	}
	return nil
}

// Close implements drivers.Device. The kernel's own release of the buttons never reaches a reader.
func (d *device) Close() error {
	d.tell(input.Pad{}, d.env.Clock.Now())
	return errors.Join(d.events.close(), d.heartbeat.close())
}
