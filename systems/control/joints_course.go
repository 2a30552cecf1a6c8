package control

import (
	"cmp"
	"math"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/internal/logic/smooth"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

// arm is the part of control/joints that commands the joints which take goals. For each it
// chooses a source, and moves the joint as that asks. docs/arms.md has the rules.
type arm struct {
	joints  []armJoint
	keys    []string
	limits  []smooth.Limits // room for those of a trajectory's joints
	sources []jointSource
	timeout time.Duration
	ranked  bool // the config lists sources
	smooths bool
	earlier bool // as in Settings.EarlierArm

	Goals      engine.Reads[joint.Goal]       `engine:"optional"`
	Auto       engine.Reads[joint.Auto]       `engine:"optional"`
	States     engine.Reads[joint.State]      `engine:"optional"`
	Trajectory engine.Reads[joint.Trajectory] `engine:"optional"`
	Listed     engine.ReadsListed

	LastCourses  engine.Recalls[smooth.Course]
	LastStreams  engine.Recalls[smooth.Stream]
	LastPlayhead engine.Recalls[smooth.Playhead]
	LastProgress engine.Recalls[joint.Progress]
	Courses      engine.Writes[smooth.Course]
	Streams      engine.Writes[smooth.Stream]
	Playhead     engine.Writes[smooth.Playhead]
	Progress     engine.Writes[joint.Progress]
	Sources      engine.Writes[joint.Source]
}

// armJoint is a joint with its limits, and room for one tick's work on it.
type armJoint struct {
	actuator
	limits smooth.Limits
	jointTick
}

// jointTick is filled anew on every tick.
type jointTick struct {
	course   smooth.Course
	stream   smooth.Stream
	reading  smooth.Reading
	measured bool
	column   int // in the trajectory, or -1
	order    order
	pauses   bool // it is held for this tick
	replans  bool // it has a new goal with a duration
	command  joint.Command
}

func newArm(s Settings, all []actuator) arm {
	config := s.Arm
	if config == nil {
		config = new(JointsConfig)
		config.SetDefaults()
	}
	a := arm{timeout: config.Timeout, ranked: len(config.Sources) > 0, smooths: config.Smooth && !s.EarlierArm, earlier: s.EarlierArm}
	a.sources, a.Listed.Components = rankSources(config.Sources)
	none := math.Inf(1)
	for _, j := range all {
		if j.Position && !j.steers {
			limits := smooth.Limits{Min: *cmp.Or(j.Min, new(-none)), Max: *cmp.Or(j.Max, &none), Speed: cmp.Or(j.MaxSpeed, none), Accel: cmp.Or(j.MaxAccel, none)}
			a.joints, a.keys = append(a.joints, armJoint{actuator: j, limits: limits}), append(a.keys, string(j.Key))
		}
	}
	a.limits = make([]smooth.Limits, len(a.joints))
	return a
}

// run leaves each joint's command in its armJoint. The status says whether anything may move.
func (s *arm) run(t engine.Tick, status safety.Status) error {
	for i := range s.joints {
		s.recall(&s.joints[i], t, status)
	}
	p, err := s.takeTrajectory(t, status)
	if err != nil {
		return err
	}
	for i := 0; i < len(s.joints) && !status.Stopped; i++ {
		j := &s.joints[i]
		if s.sources[j.course.Rank].kind == fromTrajectory && (!p.holdsJoints || j.column < 0) {
			j.course.Since = t.Number() // the trajectory hands it back
		}
		if j.order, err = s.choose(j, status, t.Now(), p.holdsJoints); err != nil {
			return err
		}
		s.changeHands(j)
	}
	s.play(&p, t)
	s.takeGoals(t.Now())
	for i := range s.joints {
		j := &s.joints[i]
		if s.obeysGoal(j) {
			j.reach(t)
		}
		if last, _ := s.LastCourses.Get(j.Key); last != j.course {
			s.Courses.Set(j.Key, j.course)
		}
		if last, _ := s.LastStreams.Get(j.Key); last != j.stream {
			s.Streams.Set(j.Key, j.stream)
		}
		s.Sources.Set(j.Key, joint.Source{Name: s.nameOf(j.course.Rank)})
	}
	return nil
}

// recall begins a joint's tick. A stop leaves nothing of what the joint was doing.
func (s *arm) recall(j *armJoint, t engine.Tick, status safety.Status) {
	j.jointTick = jointTick{column: -1}
	if status.Stopped {
		return
	}
	j.course, _ = s.LastCourses.Get(j.Key)
	j.stream, _ = s.LastStreams.Get(j.Key)
	if j.course.Rank < 0 || j.course.Rank >= len(s.sources) { // a replay has another list than its recording
		j.course = smooth.Course{}
	}
	state, read := s.States.Get(j.Key)
	age, _ := s.States.Age(j.Key)
	j.reading = smooth.Reading{Position: state.Position, Velocity: state.Velocity, Age: min(age, staleLeader).Seconds()}
	j.measured = read && geometry.Finite(state.Position) && geometry.Finite(state.Velocity)
	if j.course.Steered && j.measured {
		j.course.Follower.Advance(j.reading, t.Elapsed().Seconds())
	}

	_, hasGoal := sinceStop(s.Goals, j.Key, status)
	switch kind := s.sources[j.course.Rank].kind; {
	case s.earlier:
	case kind == fromPerson && !hasGoal, kind == fromListed && !status.Auto:
		j.course.Since = t.Number()
	}
}

// changeHands gives a joint to the source of its order. One that comes from another source
// is held for a tick, and then catches up gently. A person's goal is obeyed at once.
func (s *arm) changeHands(j *armJoint) {
	last := j.course
	if j.order.rank == last.Rank {
		return
	}
	j.course, j.stream = smooth.Course{Rank: j.order.rank, Since: last.Since}, smooth.Stream{}
	switch kind := s.sources[j.order.rank].kind; {
	case kind == fromPerson:
		j.course.Steered, j.course.Follower = last.Steered, last.Follower
	case kind != noSource && !s.earlier:
		j.pauses = last.Rank != int(noSource)
		j.course.CatchesUp = j.pauses || s.ranked
	}
}
