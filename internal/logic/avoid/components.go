package avoid

import (
	"time"

	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	ranging "github.com/cognet-robot/cognet/types/range"
)

// Wanted is the motion that control/drive would command if nothing were in the way.
type Wanted drive.Twist

// Verdict is what was made of it. It is written when it changes.
type Verdict struct {
	Reason string `json:"reason"` // why the motion is held back, or empty
	// Obstacle says that it is held back for a return, and not for want of sight. X and Y
	// are then where that return lies in the odometry frame, to the centimetre.
	Obstacle bool    `json:"obstacle"`
	X        float64 `json:"x" unit:"m"`
	Y        float64 `json:"y" unit:"m"`
}

// waypoint is where odometry had the body at some time.
type waypoint struct {
	Time time.Duration `json:"time" unit:"ns"`
	Pose body.Pose     `json:"pose"`
}

// since is how long before this something was measured, or zero if that is not known.
func (w waypoint) since(measured time.Duration) time.Duration {
	if measured == 0 {
		return 0
	}
	return w.Time - measured
}

// anchor ties a sensor's reading to the floor, so that what it saw stays in place while the body moves on.
type anchor struct {
	Tick   uint64   `json:"tick"`   // on which the reading was written
	Latest waypoint `json:"latest"` // when it came
	Before waypoint `json:"before"` // when the one before it came, or Latest if that was long ago
	// Distance is a range sensor's last valid reading. What it saw is still there once it is too near to be seen.
	Distance ranging.Distance `json:"distance"`
}

// lastScan is the scan of a lidar that has fallen silent, whose own component is about to be withdrawn.
type lastScan struct {
	Tick uint64       `json:"tick"` // as in its anchor
	Scan ranging.Scan `json:"scan"`
}
