package estimate

import (
	"cmp"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

// odometry integrates wheel travel and heading into a pose. The turn comes from
// the gyro while there is one, because wheels slip.
type odometry struct {
	base        base.Base
	groups      []base.Group
	wheelRadius float64
	commandLife time.Duration
	encoders    [][]engine.Entity // for each group of wheels; nil if some group has none
	rolled      []float64         // room for Base.Forward, which is filled anew on every tick

	Joints       engine.Reads[joint.State]   `engine:"optional"`
	Attitude     engine.Reads[body.Attitude] `engine:"optional"`
	Twist        engine.Recalls[drive.Twist] `engine:"optional"`
	LastPose     engine.Recalls[body.Pose]
	LastOdometer engine.Recalls[odometer]
	Pose         engine.Writes[body.Pose]
	Odometer     engine.Writes[odometer]
}

func newOdometry(b Base) odometry {
	if b.Geometry == nil {
		sides := base.Config{Left: keys(b.Left), Right: keys(b.Right), WheelRadius: b.WheelRadius, Track: b.Track}
		b.Geometry, _ = base.New(sides) // the default kind is always there
		b.Encoders = slices.Concat(b.Left, b.Right)
	}
	groups := b.Geometry.Groups()
	s := odometry{base: b.Geometry, groups: groups, wheelRadius: b.WheelRadius, rolled: make([]float64, len(groups))}
	s.commandLife = cmp.Or(b.CommandLife, settling)
	for _, group := range groups {
		var encoders []engine.Entity
		for _, wheel := range group.Wheels {
			if slices.Contains(b.Encoders, engine.Entity(wheel)) {
				encoders = append(encoders, engine.Entity(wheel))
			}
		}
		if len(encoders) == 0 {
			s.encoders = nil
			break
		}
		s.encoders = append(s.encoders, encoders)
	}
	return s
}

func keys(entities []engine.Entity) (keys []string) {
	for _, e := range entities {
		keys = append(keys, string(e))
	}
	return keys
}

func (odometry) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s odometry) Run(t engine.Tick) error {
	pose, _ := s.LastPose.Get(engine.Self)
	o, _ := s.LastOdometer.Get(engine.Self)
	told, _ := s.Twist.Get(engine.Self)
	age, _ := s.Twist.Age(engine.Self)
	if stamp, _ := s.Twist.Stamp(engine.Self); stamp.Tick+1 != t.Number() {
		told = drive.Twist{} // control/joints took its absence as a stop
	}

	var dx, dy, turn float64
	if s.encoders == nil {
		dt := min(age, s.commandLife).Seconds()
		dx, dy, turn = float64(told.Linear*dt), float64(told.Lateral*dt), float64(told.Angular*dt)
	} else if s.readEncoders() {
		o.sinceLast(s.groups, s.rolled)
		dx, dy, turn = s.base.Forward(s.rolled)
	}
	if dx != 0 || dy != 0 || turn != 0 || told != (drive.Twist{}) {
		o.RollingUntil = t.Now() + settling
	}

	if a, _ := s.Attitude.Get(engine.Self); s.Attitude.Fresh(engine.Self) && geometry.Finite(a.Yaw-a.Compass) {
		turn = o.turnFromGyro(a, turn, t.Now())
	} else {
		o.WheelTurn += turn
	}
	s.Pose.Set(engine.Self, advance(pose, dx, dy, turn))
	s.Odometer.Set(engine.Self, o)
	return nil
}

// readEncoders fills rolled with the mean distance that each group's wheels have
// rolled in all, or the mean angle of a group that steers. It reports whether
// every encoder has a usable reading.
func (s odometry) readEncoders() bool {
	for group, wheels := range s.encoders {
		var sum float64
		for _, wheel := range wheels {
			state, ok := s.Joints.Get(wheel)
			if !ok {
				return false
			}
			sum += state.Position
		}
		if !s.groups[group].Steers {
			sum *= s.wheelRadius
		}
		s.rolled[group] = sum / float64(len(wheels))
		if !geometry.Finite(s.rolled[group]) {
			return false
		}
	}
	return true
}
