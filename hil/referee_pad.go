package hil

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/evdev"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
)

const (
	// padSilence is the longest that a pad drives on out of range, unless its config says otherwise.
	padSilence = 2 * time.Second
	// padNoticed covers the polls of a pad, and a tick after them.
	padNoticed = 50 * time.Millisecond
)

// judgedPad is a pad on the robot, which lets the wheels move only while the
// scenario holds its dead-man. A nil one does nothing.
type judgedPad struct {
	key     string
	silence time.Duration // zero for no limit

	stoppedAt time.Duration // when the robot was last stopped or down
	cutAt     time.Duration // when the pad was last unplugged or out of range
	heardAt   time.Duration // when it last was neither
	pressedAt time.Duration // the latest at which the robot can have learnt of the dead-man's press
}

// padOf returns the robot's pad, or a device without a key.
func padOf(devices inventory.Inventory) inventory.Device {
	for _, d := range devices {
		if slices.ContainsFunc(d.Claims, func(c drivers.Claim) bool { return c.Bus == evdev.Bus }) {
			return d
		}
	}
	return inventory.Device{}
}

func newJudgedPad(devices inventory.Inventory) *judgedPad {
	d := padOf(devices)
	if d.Key == "" {
		return nil
	}
	settings := struct{ MaxSilence time.Duration }{padSilence}
	_ = d.DecodeSettings(&settings) // the other keys are unknown here, and the config has been checked
	return &judgedPad{key: d.Key, silence: settings.MaxSilence, stoppedAt: never, cutAt: never, pressedAt: never}
}

// note works out what the faults on the pad allow and forbid.
func (p *judgedPad) note(ref *referee, now time.Duration) {
	if p == nil {
		return
	}
	r := ref.run
	began := func(kind string) (at time.Duration, inForce bool) {
		i := slices.IndexFunc(r.faults, func(f *fault) bool { return f.kind == kind && f.target == p.key })
		if i < 0 {
			return 0, false
		}
		return ref.began[r.faults[i]], true
	}
	_, unplugged := began("unplug")
	_, outOfRange := began("silence")
	if unplugged || outOfRange || !r.view.ticked {
		p.cutAt = now
	}
	if !outOfRange {
		p.heardAt = now
	}
	if at, pressed := began("press"); pressed && now-max(at, ref.tickFaulty) > pressNoticed && now-p.cutAt > silenceNoticed {
		ref.latched = true
	}
	if ref.latched || ref.status.Stopped || r.robot == nil {
		p.stoppedAt = now
	}

	at, held := began("dead_man")
	if held {
		p.pressedAt = max(at, p.cutAt)
	}
	if outOfRange { // the robot cannot tell whether it has been let go
		held = p.silence == 0 || now-p.heardAt <= p.silence
	}
	if d := r.config.Drive; d != nil && held && !unplugged && p.pressedAt >= p.stoppedAt {
		ref.drive, ref.driveEnds = permission{granted: true}, max(ref.driveEnds, now+d.Timeout+padNoticed)
	}
}
