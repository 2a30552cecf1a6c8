package control

import (
	"math"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/smooth"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

// The states of joint/progress.
const (
	trajectoryIdle        = "idle"
	trajectoryWaiting     = "waiting"
	trajectoryApproaching = "approaching"
	trajectoryPlaying     = "playing"
	trajectoryDone        = "done"
	trajectoryInterrupted = "interrupted"
	trajectoryRefused     = "refused"
)

// playback is the trajectory during one tick.
type playback struct {
	joint.Progress
	head        smooth.Playhead
	path        smooth.Path
	holdsJoints bool // it is a source, for the joints that have a column
}

func (p *playback) underWay() bool {
	return p.State == trajectoryApproaching || p.State == trajectoryPlaying
}

// takeTrajectory notices a new trajectory, and decides whether the trajectory may go on.
func (s *arm) takeTrajectory(t engine.Tick, status safety.Status) (p playback, err error) {
	trajectory, _ := s.Trajectory.Get(engine.Self)
	stamp, _ := s.Trajectory.Stamp(engine.Self)
	if len(trajectory.Points) == 0 {
		return playback{Progress: joint.Progress{State: trajectoryIdle}}, nil
	}
	p.Progress, _ = s.LastProgress.Get(engine.Self)
	p.head, _ = s.LastPlayhead.Get(engine.Self)
	if stamp.Tick != p.head.Written || p.State == "" {
		s.load(&p, trajectory, stamp.Tick)
	}
	settling := p.State == trajectoryDone && t.Now()-p.head.Ended < s.timeout
	if p.State != trajectoryWaiting && !p.underWay() && !settling {
		return p, nil
	}
	p.path = smooth.Path{Points: trajectory.Points, Limits: s.limits[:len(trajectory.Joints)]}
	for i := range s.joints {
		j := &s.joints[i]
		if j.column = slices.Index(trajectory.Joints, string(j.Key)); j.column >= 0 {
			p.path.Limits[j.column] = j.limits
		}
	}
	obstacle, err := s.obstacle(&p, stamp, status, t)
	switch {
	case obstacle != "" && settling:
		p.head.Ended = t.Now() - s.timeout
	case obstacle != "":
		p.State, p.Reason = trajectoryInterrupted, obstacle
	case !status.Auto:
		p.Reason = "safety/auto is off"
	case p.State == trajectoryWaiting:
		p.State, p.Reason, p.holdsJoints = trajectoryApproaching, "", true
	default:
		p.holdsJoints = true
	}
	return p, err
}

// load begins again with a trajectory that has been written, unless it is the one under way.
func (s *arm) load(p *playback, trajectory joint.Trajectory, tick uint64) {
	digest := smooth.Digest(trajectory)
	if digest == p.head.Digest && (p.underWay() || p.State == trajectoryRefused) {
		p.head.Written = tick
		return
	}
	p.head = smooth.Playhead{Written: tick, Digest: digest}
	p.Progress = joint.Progress{State: trajectoryWaiting, Sent: tick}
	if err := smooth.Check(trajectory, s.keys); err != nil {
		p.State, p.Reason = trajectoryRefused, err.Error()
		return
	}
	p.Duration = trajectory.Points[len(trajectory.Points)-1].Time
}

// obstacle says why the trajectory must end. It moves all its joints or none.
func (s *arm) obstacle(p *playback, stamp engine.Stamp, status safety.Status, t engine.Tick) (string, error) {
	switch {
	case status.Stopped || !madeSinceStop(stamp, status):
		return "the robot stopped", nil
	case !status.Auto && p.State == trajectoryWaiting:
		return "", nil
	case !status.Auto:
		return "safety/auto was turned off", nil
	}
	for i := range s.joints {
		j := &s.joints[i]
		if j.column < 0 {
			continue
		}
		o, err := s.choose(j, status, t.Now(), true)
		switch {
		case err != nil:
			return "", err
		case s.sources[o.rank].kind != fromTrajectory:
			return s.nameOf(o.rank) + " has " + string(j.Key), nil
		case !j.counts(stamp, status):
			return string(j.Key) + " was handed back after this was sent", nil
		case !j.measured:
			return "the position of " + string(j.Key) + " is not known", nil
		}
	}
	return "", nil
}

// play commands the joints that the trajectory has, and says how far it has got.
func (s *arm) play(p *playback, t engine.Tick) {
	pauses := false
	for i := range s.joints {
		pauses = pauses || s.joints[i].column >= 0 && s.joints[i].pauses
	}
	if p.holdsJoints && !pauses {
		s.advance(p, t)
	}
	if last, _ := s.LastPlayhead.Get(engine.Self); last != p.head {
		s.Playhead.Set(engine.Self, p.head)
	}
	s.Progress.Set(engine.Self, p.Progress)
}

func (s *arm) advance(p *playback, t engine.Tick) {
	if !p.head.Planned {
		s.planApproach(p, t)
	}
	elapsed, rate := t.Elapsed().Seconds(), 0.0
	if p.State == trajectoryApproaching {
		begins := p.path.Points[0].Time
		if left := p.head.Approach.Left(t.Now()); left > 0 {
			p.Time = max(0, begins-left)
		} else {
			p.State, p.Time, elapsed = trajectoryPlaying, begins, min(-left, elapsed)
		}
	}
	if p.State == trajectoryPlaying {
		if p.Time, rate = p.path.Advance(p.Time, elapsed); p.Time >= p.path.End() {
			p.State, p.head.Ended = trajectoryDone, t.Now()
		}
	}
	for i := range s.joints {
		switch j := &s.joints[i]; {
		case j.column < 0:
		case p.State == trajectoryApproaching:
			j.steerBy(j.course.Move.At(t.Now(), p.path.Position(0, j.column)), t)
		default:
			j.steerBy(p.path.At(p.Time, rate, j.column), t)
		}
	}
}

// planApproach plans the way to the first point. If the limits do not let the joints
// be there at its time, as when that is zero, they go there gently.
func (s *arm) planApproach(p *playback, t engine.Tick) {
	var brisk, gentle smooth.Timing
	there := true
	for i := range s.joints {
		if j := &s.joints[i]; j.column >= 0 {
			j.beginSteering()
			j.course.CatchesUp = false
			from, to := j.course.Follower, p.path.Position(0, j.column)
			brisk.Add(from, to, j.limits)
			gentle.Add(from, to, j.limits.Gentle())
			there = there && math.Abs(to-from.Position) < caughtUp
		}
	}
	begins := p.path.Points[0].Time
	for i := range s.joints {
		j := &s.joints[i]
		switch {
		case j.column < 0:
		case brisk.Least() <= begins:
			j.course.Move = brisk.Plan(t.Now(), begins, j.course.Follower, p.path.Position(0, j.column), j.limits)
		case there && begins == 0:
			j.course.Move = smooth.Move{Began: t.Now()}
		default:
			j.course.Move = gentle.Plan(t.Now(), begins, j.course.Follower, p.path.Position(0, j.column), j.limits.Gentle())
		}
		if j.column == 0 {
			p.head.Approach = j.course.Move
		}
	}
	p.head.Planned = true
}
