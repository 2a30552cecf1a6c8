package route

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
)

const (
	// A body that moves less than so many metres and radians in this time is standing.
	standingTime               = 500 * time.Millisecond
	standingWay, standingAngle = 0.005, 0.02
	// nudgeRate is how fast the least speed then rises, in m/s².
	nudgeRate = 0.3
)

// nudge finds the least speed at which the wheels turn. Some stand still when they are
// asked to creep, as a VESC's do, and the robot would wait for ever just short of a point.
type nudge struct {
	Least float64       `json:"least" unit:"m/s"`
	At    body.Pose     `json:"at"` // where the body has stood
	Since time.Duration `json:"since" unit:"ns"`
}

// watch raises the least speed while the body stands, though the drive passes on all that was asked for.
func (n *nudge) watch(pose body.Pose, asked Command, told drive.Twist, now, elapsed time.Duration) {
	const most = 0.9
	obeyed := asked != Command{} && math.Abs(told.Linear) >= most*asked.Linear && math.Abs(told.Angular) >= most*math.Abs(asked.Angular)
	switch {
	case !obeyed, placeOf(pose).minus(placeOf(n.At)).length() > standingWay, math.Abs(geometry.Wrap(pose.Heading-n.At.Heading)) > standingAngle:
		n.At, n.Since = pose, now
	case now-n.Since > standingTime:
		n.Least += float64(nudgeRate * elapsed.Seconds())
	}
}

// atLeast scales a command up until its fastest wheel has some speed.
func (c chassis) atLeast(speed float64, command Command) Command {
	fastest := command.Linear
	if c.spins {
		fastest += float64(math.Abs(command.Angular) * c.spinReach)
	}
	if fastest == 0 || fastest >= speed {
		return command
	}
	return Command{Linear: command.Linear * speed / fastest, Angular: command.Angular * speed / fastest}
}
