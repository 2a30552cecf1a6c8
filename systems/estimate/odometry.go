package estimate

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/types/body"
)

const (
	// settling is how long after its wheels last moved the base may still be turning.
	settling = 500 * time.Millisecond
	// driftRate is the turn, in rad/s, below which a parked base is taken to be
	// still and its gyro to be drifting. An uncalibrated gyro can be out by 0.35.
	driftRate = 0.4
)

// odometer is what odometry remembers besides the pose. Recordings hold it, so
// its JSON names cannot change.
type odometer struct {
	// Left, Right and Others are how far each group of wheels had rolled in all,
	// in the base's order. They are known once Counting is set.
	Counting bool    `json:"counting"`
	Left     float64 `json:"left" unit:"m"`
	Right    float64 `json:"right" unit:"m"`

	RollingUntil time.Duration `json:"rolling_until" unit:"ns"`

	// Yaw, Gaps and At describe the last attitude, once HasYaw is set.
	HasYaw    bool          `json:"sighted"`
	Yaw       float64       `json:"yaw" unit:"rad"`
	Gaps      uint32        `json:"gaps"`
	At        time.Duration `json:"at" unit:"ns"`
	WheelTurn float64       `json:"guessed" unit:"rad"` // the turn taken from the wheels since then

	Others [base.MaxGroups - 2]float64 `json:"others" unit:"m" added:"true"`
}

// sinceLast takes how far each group of wheels has rolled in all, and replaces
// that with how far it has rolled since the last call. A steering angle stays.
func (o *odometer) sinceLast(groups []base.Group, rolled []float64) {
	for group, total := range rolled {
		if groups[group].Steers {
			continue
		}
		last := o.total(group)
		if !o.Counting {
			*last = total
		}
		rolled[group] = total - *last
		*last = total
	}
	o.Counting = true
}

func (o *odometer) total(group int) *float64 {
	switch group {
	case 0:
		return &o.Left
	case 1:
		return &o.Right
	}
	return &o.Others[group-2]
}

// turnFromGyro takes a new attitude and returns the turn to make in place of the
// wheels' one. Only changes of yaw are used, and none across a gap, so the
// heading does not jump when an IMU comes, goes or finds north.
func (o *odometer) turnFromGyro(a body.Attitude, wheelTurn float64, now time.Duration) (turn float64) {
	yaw := a.Yaw - a.Compass
	gyroTurn, elapsed := geometry.Wrap(yaw-o.Yaw), now-o.At
	switch {
	case !o.HasYaw || a.Gaps != o.Gaps || elapsed > silentIMU:
		turn = wheelTurn
	case now < o.RollingUntil || math.Abs(gyroTurn) > driftRate*elapsed.Seconds():
		turn = gyroTurn - o.WheelTurn
	}
	o.HasYaw, o.Yaw, o.Gaps, o.At = true, yaw, a.Gaps, now
	o.WheelTurn = 0
	return turn
}

// advance moves a pose along an arc, taken as a line at its middle heading.
func advance(p body.Pose, dx, dy, turn float64) body.Pose {
	sin, cos := portable.Sincos(p.Heading + float64(turn/2))
	return body.Pose{
		X:       p.X + float64(dx*cos) - float64(dy*sin),
		Y:       p.Y + float64(dx*sin) + float64(dy*cos),
		Heading: geometry.Wrap(p.Heading + turn),
	}
}
