package hil

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/safety"
)

// never is a time before any other.
const never = -1000 * time.Hour

// How long a cause must last before the robot cannot have missed it.
const (
	pressNoticed   = 100 * time.Millisecond
	silenceNoticed = 1500 * time.Millisecond
)

// referee works out, from what the scenario did and not from what the robot
// believes, when each joint may move. It takes the robot's word only for being
// stopped, and for when auto turns on by itself where no person has forbidden that. A nil referee does nothing.
type referee struct {
	run     *run
	joints  []*judgedJoint
	wheeled *wheeled // nil without a drive
	pad     *judgedPad
	inputs  []string

	controllers []*judgedController

	hasAuto bool // the robot has logic of its own that may move it
	auto    bool
	autoOn  bool // even without such logic
	// For a robot that may turn auto on by itself: since a person last did, one has halted it, or it was killed.
	byItself, barred bool

	latched    bool // a stop or the button, not yet released
	saturated  bool // a sensor has been, at some time
	status     safety.Status
	began      map[*fault]time.Duration
	tickFaulty time.Duration // when the tick was last hung or failing
	driveEnds  time.Duration // when the last teleop command runs out
	drive      permission
}

// permission is the right to move that a command gave, until something took it.
type permission struct {
	granted bool
	lostTo  string // the rule that ended it
}

const (
	noCommand  = "nothing moves without a fresh command"
	pastTime   = "no wheel is driven past its timeout"
	duringStop = "nothing is driven during a stop"
)

func (p *planner) addReferee() {
	ref := &referee{run: p.run, tickFaulty: never, began: map[*fault]time.Duration{}, status: p.view.status, inputs: inputsOf(p.world)}
	ref.byItself = p.config.Safety.AutoStart || p.config.Safety.AutoResume
	ref.hasAuto = p.config.Drive != nil && len(p.config.Drive.Sources) > 0
	for _, c := range p.world.Components() {
		ref.hasAuto = ref.hasAuto || (c.Name == "drive/auto" || c.Name == "drive/route" || p.movesArm(c)) && c.WrittenBy != ""
	}
	for _, key := range sortedKeys(p.config.Motors) {
		m, part := p.config.Motors[key], p.config.Inventory().Device(key).Part
		for _, name := range m.Keys() {
			j := m.Joints[name]
			if _, known := p.view.truth.Joints[name]; known && j.Mode != motor.Passive {
				ref.joints = append(ref.joints, newJudged(name, key, m, part))
				ref.hasAuto = ref.hasAuto || j.Follows != ""
			}
		}
	}
	ref.wheeled = p.newWheeled(ref.joints)
	ref.controllers = p.newJudgedControllers()
	ref.pad = newJudgedPad(p.config.Inventory())
	p.referee = ref
}

// revoke ends every command given so far.
func (ref *referee) revoke() {
	ref.auto, ref.autoOn, ref.drive = false, false, permission{lostTo: noCommand}
	for _, j := range ref.joints {
		j.goal, j.inTrajectory = false, false
	}
}

func (ref *referee) sent(m message) {
	if ref == nil {
		return
	}
	var value struct {
		Engaged, Enabled bool
		Duration         float64
	}
	_ = json.Unmarshal([]byte(m.json), &value) // it has been validated; a field left out is zero
	switch d := ref.run.config.Drive; m.component {
	case "safety/stop":
		ref.latched = value.Engaged
		ref.barred = ref.barred || value.Engaged
	case "safety/auto":
		ref.auto, ref.barred = value.Enabled && ref.hasAuto, !value.Enabled
		ref.autoOn = value.Enabled
	case "joint/trajectory":
		ref.sentTrajectory(m)
	case "drive/teleop":
		if d == nil {
			return
		}
		lasts := d.Timeout
		if value.Duration > 0 {
			lasts = time.Duration(min(value.Duration, d.MaxDuration.Seconds()) * float64(time.Second))
		}
		ref.drive, ref.driveEnds = permission{granted: true}, ref.run.clock.Now()+lasts
	case "joint/goal":
		if i := slices.IndexFunc(ref.joints, func(j *judgedJoint) bool { return engine.Entity(j.key) == m.entity }); i >= 0 {
			ref.joints[i].goal = !handsBack(m)
		}
	}
	if ref.latched {
		ref.revoke()
	}
}

func (ref *referee) ticked(status safety.Status) {
	if ref == nil {
		return
	}
	ref.status = status
	if status.Stopped {
		ref.revoke()
	}
	ref.auto = ref.auto || status.Auto && ref.byItself && !ref.barred
}

// robotStopped keeps only a latch that the robot had seen.
func (ref *referee) robotStopped() {
	if ref == nil {
		return
	}
	ref.latched = ref.latched && ref.status.Latched
	ref.barred = ref.barred || ref.run.killed
	ref.revoke()
	for _, j := range ref.joints {
		j.noteRobotDown(ref.run.clock.Now())
	}
}

// noteFaults notes what the faults in force forbid, and what they excuse.
func (ref *referee) noteFaults(now time.Duration) {
	r := ref.run
	for _, f := range r.faults {
		if _, known := ref.began[f]; !known {
			ref.began[f] = now
		}
		if f.kind == "hang" || f.kind == "panic" || f.kind == "pause" {
			ref.tickFaulty = now
		}
		ref.saturated = ref.saturated || f.kind == "saturate"
	}
	for _, f := range r.faults {
		lasted := now - ref.began[f]
		if _, isButton := r.config.Buttons[f.target]; isButton && r.view.ticked && now-ref.tickFaulty > pressNoticed && lasted > pressNoticed {
			ref.latched = true
		}
		for _, c := range ref.controllers {
			c.noteFault(f, now)
		}
		for _, j := range ref.joints {
			j.noteFault(f, now)
			if f.target == j.controller && !j.unheard && (f.kind == "unplug" || f.kind == "silence") && lasted > silenceNoticed {
				ref.revoke()
			}
		}
	}
	ref.pad.note(ref, now)
	if ref.latched {
		ref.revoke()
	}
}

// judge looks at the truth, and returns the first rule that it breaks.
func (ref *referee) judge() *Failure {
	if ref == nil {
		return nil
	}
	r := ref.run
	now := r.clock.Now()
	ref.noteFaults(now)
	if ref.drive.granted && now > ref.driveEnds {
		ref.drive = permission{lostTo: pastTime}
	}
	for _, j := range ref.joints {
		if r.robot == nil {
			j.noteRobotDown(now)
		}
		may := ref.drive
		if j.Mode == motor.Position && !j.steers {
			may = permission{granted: j.goal || j.inTrajectory && ref.autoOn}
		}
		may.granted = may.granted || ref.auto
		if ref.latched || ref.status.Stopped {
			may = permission{lostTo: duringStop}
		}
		if rule, seen := j.judge(ref, now, may, r.view.truth.Joints[j.key]); rule != "" {
			return r.fail(0, rule, seen)
		}
	}
	for _, c := range ref.controllers {
		if seen := c.lostForNothing(ref, now); seen != "" {
			return r.fail(0, falseFault, seen)
		}
	}
	if seen := ref.overTurn(); seen != "" {
		return r.fail(0, overLimit, seen)
	}
	return nil
}
