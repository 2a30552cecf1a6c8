package hil

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/types/body"
)

const neverTouches = "the body never touches a standing obstacle that a sensor can see"

// wheelsSettle is how long a watchdog may take to run out, or a speed loop to unwind.
const wheelsSettle = time.Second

// The excuses for a touch.
const (
	obstacleMoved = "the obstacle had moved"
	outOfSight    = "no sensor points there"
	neverSeen     = "a faulty sensor had not seen it"
	misplaced     = "odometry drifted while a sensor was faulty"
	linkCut       = "the motors' link was cut"
	wheelsFailed  = "a wheel or the steering had a fault"
)

// lookout judges a robot that has avoid by what it runs into. A nil one does nothing.
type lookout struct {
	run     *run
	sensors []*judgedSensor
	pose    *probe
	holding *avoidHoldback // nil unless the scenario asks for invariants
	// stopping is the longest that the config allows from seeing something to standing.
	stopping time.Duration

	bumps               int
	linkCut, wheelFault time.Duration // when each was last so
}

// approach is how near one run came to its obstacles.
type approach struct {
	nearest float64
	near    bool
	excuses []string
}

func (p *planner) addLookout() {
	a := p.config.Avoid
	if a == nil || p.rig.Knows("clearance") != nil {
		return
	}
	l := &lookout{run: p.run, pose: p.view.probe(engine.Self, engine.ComponentOf(body.Pose{})), linkCut: never, wheelFault: never}
	l.stopping = wholeReading + a.Delay + time.Duration(p.config.Drive.MaxSpeed/a.Braking*float64(time.Second))
	for _, d := range rangeSensors(p.config) {
		if p.rig.IsReal(d.Key) {
			return // it does not see the simulator's obstacles
		}
		l.sensors = append(l.sensors, p.newJudgedSensor(d))
	}
	if p.scenario.Invariants {
		l.holding = p.newHolding()
	}
	p.lookout, p.result.approach = l, &approach{nearest: math.Inf(1)}
}

func (l *lookout) judge() *Failure {
	if l == nil {
		return nil
	}
	r := l.run
	now, result := r.clock.Now(), r.result.approach
	l.noteFaults(now)
	result.nearest = min(result.nearest, r.view.truth.Clearance)
	result.near = result.nearest < 1.5*r.config.Avoid.Margin
	if bump := r.rig.LastBump(); bump.Number != l.bumps {
		l.bumps = bump.Number
		excuse := l.excuse(bump, now)
		if excuse == "" {
			return r.fail(0, neverTouches, fmt.Sprintf("it ran into %s at %.2f m/s, at x %.2f and y %.2f", bump.Obstacle, bump.Speed, real(bump.At), imag(bump.At)))
		}
		result.excuses = append(result.excuses, excuse)
	}
	if seen := l.withinMargin(now); seen != "" {
		return r.fail(0, keepsItsMargin, seen)
	}
	if seen := l.tooFastUnseeing(now); seen != "" {
		return r.fail(0, creepsWhenBlind, seen)
	}
	if seen := l.heldBackForNothing(now); seen != "" {
		return r.fail(0, holdsForAReason, seen)
	}
	return nil
}

func (l *lookout) noteFaults(now time.Duration) {
	r := l.run
	for _, f := range r.faults {
		for key, m := range r.config.Motors {
			if _, isJoint := m.Joints[f.target]; isJoint && r.rig.MovesBody(f.target) {
				l.wheelFault = now
			}
			if f.target == key && f.kind != "split" && slices.ContainsFunc(m.Keys(), r.rig.MovesBody) {
				l.linkCut = now
			}
		}
	}
	if r.killed {
		l.linkCut = now
	}
	for _, s := range l.sensors {
		s.note(r, l.whereabouts(now))
	}
}

func (l *lookout) whereabouts(now time.Duration) datedPoses {
	believed, _ := probed[body.Pose](l.pose)
	return datedPoses{now, l.run.view.truth.Pose, believed}
}

// excuse returns why a bump breaks no rule, or nothing.
func (l *lookout) excuse(bump sim.Bump, now time.Duration) string {
	if bump.Stood < l.stopping {
		return obstacleMoved
	}
	if excuse := l.unseen(bump, now); excuse != "" {
		return excuse
	}
	switch {
	case now-l.linkCut < wheelsSettle:
		return linkCut
	case now-l.wheelFault < wheelsSettle:
		return wheelsFailed
	}
	return ""
}

// unseen returns why the robot could not know of what it bumped into, or nothing.
func (l *lookout) unseen(bump sim.Bump, now time.Duration) string {
	r, here := l.run, l.whereabouts(now)
	excuse := outOfSight
	for _, s := range l.sensors {
		saw := s.saw(r.rig, bump.At) && now-s.lastSound().time+wholeReading < bump.Stood
		switch {
		case saw && (s.sound || s.lastSound().drift(here, bump.At) < r.config.Avoid.Margin/2):
			return ""
		case saw:
			excuse = misplaced
		case !s.sound && excuse == outOfSight && s.pointsAt(r.rig, here.truth, bump.At):
			excuse = neverSeen
		}
	}
	// A real motor overshoots a slow speed.
	if excuse != outOfSight && bump.Speed > 1.25*r.config.Avoid.UnseenSpeed+0.02 {
		return ""
	}
	return excuse
}
