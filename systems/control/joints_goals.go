package control

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/internal/logic/smooth"
	"github.com/cognet-robot/cognet/types/joint"
)

const (
	// together is how far apart goals with one duration may arrive, and still be one move.
	together = 100 * time.Millisecond
	// caughtUp is how near to its new source, in radians, a joint gets its own limits back.
	caughtUp = 0.03
	// unhurried is the duration, in seconds, from which a new source's move needs no slowing.
	unhurried = 1
)

// obeysGoal reports whether a joint's source gives it goals, and it is not held for this tick.
func (s *arm) obeysGoal(j *armJoint) bool {
	kind := s.sources[j.course.Rank].kind
	return kind != noSource && kind != fromTrajectory && !j.pauses
}

// takeGoals notes the goals that have changed, and plans those that have a duration.
func (s *arm) takeGoals(now time.Duration) {
	for i := range s.joints {
		if j := &s.joints[i]; s.obeysGoal(j) {
			j.takeGoal(now, s.smooths)
		}
	}
	for i := range s.joints {
		if s.joints[i].replans {
			s.planWith(s.joints[i].course, now)
		}
	}
}

// takeGoal decides how a new goal is reached. The same goal again changes nothing.
func (j *armJoint) takeGoal(now time.Duration, smooths bool) {
	c := &j.course
	if !geometry.Finite(j.order.Position) || !geometry.Finite(j.order.Duration) {
		j.forgetGoal()
		return
	}
	goal, duration := j.limits.Within(j.order.Position), max(0, min(j.order.Duration, longestMove))
	if c.Aimed && goal == c.Goal && duration == c.Duration {
		return
	}
	if smooths {
		j.stream.Add(j.order.at, goal, j.limits)
	}
	// A sender that gives each goal of a stream the time until the next means no halt between them.
	timed := duration > 0 && (!j.stream.Flows() || duration > 2*j.stream.Interval)
	c.CatchesUp = c.CatchesUp && duration < unhurried
	needsSteering := timed || j.MaxAccel > 0 || c.CatchesUp
	if needsSteering && !j.measured { // there is no telling where the move begins
		j.forgetGoal()
		return
	}
	if steered := j.measured && (needsSteering || j.stream.Flows()); steered {
		j.beginSteering()
	} else {
		c.Steered, c.Follower = false, smooth.Follower{}
	}
	if !c.Aimed && c.CatchesUp {
		c.Behind = math.Copysign(1, goal-c.Follower.Position)
	}
	c.Aimed, c.Goal, c.Duration, c.Move, j.replans = true, goal, duration, smooth.Move{}, timed
	if timed {
		c.Given = now
	}
}

// forgetGoal holds a joint that cannot obey its source.
func (j *armJoint) forgetGoal() {
	j.course, j.stream = smooth.Course{Rank: j.course.Rank, Since: j.course.Since, CatchesUp: j.course.CatchesUp}, smooth.Stream{}
	j.pauses = true
}

// beginSteering starts from how the joint is moving, or from rest if it has changed hands.
func (j *armJoint) beginSteering() {
	switch c := &j.course; {
	case c.Steered:
	case c.CatchesUp:
		c.Steered, c.Follower = true, smooth.Follower{Position: j.reading.Position}
	default:
		c.Steered, c.Follower = true, smooth.Join(j.reading, j.limits)
	}
}

// planWith plans one move for all the joints that have just had the same duration from the same source.
func (s *arm) planWith(first smooth.Course, now time.Duration) {
	belongs := func(j *armJoint) bool {
		c := &j.course
		return c.Rank == first.Rank && c.Duration == first.Duration && (j.replans || c.Move.Length > 0 && now-c.Given <= together)
	}
	var timing smooth.Timing
	for i := range s.joints {
		if j := &s.joints[i]; belongs(j) {
			timing.Add(j.course.Follower, j.course.Goal, j.limitsNow())
		}
	}
	for i := range s.joints {
		if j := &s.joints[i]; belongs(j) {
			j.course.Move, j.replans = timing.Plan(now, first.Duration, j.course.Follower, j.course.Goal, j.limitsNow()), false
		}
	}
}

func (j *armJoint) limitsNow() smooth.Limits {
	if j.course.CatchesUp {
		return j.limits.Gentle()
	}
	return j.limits
}

// reach commands a joint that has a goal.
func (j *armJoint) reach(t engine.Tick) {
	c := &j.course
	if j.stream.Flows() && j.stream.Ended(t.Now()) && j.MaxAccel == 0 && !c.CatchesUp && c.Move.Length == 0 {
		c.Steered, c.Follower = false, smooth.Follower{} // the servo finds the shortest way to the last goal
	}
	if !c.Steered {
		j.command = j.goTo(c.Goal)
		return
	}
	if c.CatchesUp && c.Behind*(c.Goal-c.Follower.Position) < caughtUp {
		c.CatchesUp, c.Behind = false, 0
	}
	switch {
	case c.Move.Length > 0:
		j.steerBy(c.Move.At(t.Now(), c.Goal), t)
	case j.stream.Flows():
		j.steerBy(j.stream.At(t.Now(), j.limits), t)
	default:
		j.steerBy(smooth.Rest(c.Goal), t)
	}
}

// steerBy commands a joint to keep to a reference. Whatever the arithmetic gives, the limits hold.
func (j *armJoint) steerBy(ref smooth.Reference, t engine.Tick) {
	goal, speed := j.course.Follower.Steer(ref, j.reading, j.limitsNow(), t.Elapsed().Seconds())
	if !j.measured || !geometry.Finite(goal) || !geometry.Finite(speed) {
		j.forgetGoal()
		return
	}
	j.command = joint.Command{Move: true, Position: j.limits.Within(goal), Velocity: min(speed, j.limits.Speed)}
}
