// Package ball holds the systems that know where the ball is.
package ball

import (
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/examples/polyglot/types/target"
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/types/body"
)

// leaveMargin keeps a rover that stands at the edge from arriving again and again.
const leaveMargin = 0.1 // m

// Arrive is the system ball/arrive. It runs on the tick, so it sees each pose, and not only those at a frame.
type Arrive struct {
	Within float64 // m

	Ball    engine.Reads[target.Ball]
	Pose    engine.Reads[body.Pose]
	Last    engine.Recalls[target.Arrival]
	Arrival engine.Writes[target.Arrival]
}

// Run counts a visit each time that the rover comes near the ball.
func (s Arrive) Run(engine.Tick) error {
	ball, _ := s.Ball.Get(engine.Self)
	pose, _ := s.Pose.Get(engine.Self)
	last, _ := s.Last.Get(engine.Self)
	reach := s.Within
	if last.Arrived {
		reach += leaveMargin
	}
	now := target.Arrival{Arrived: ball.Known && portable.Hypot(ball.X-pose.X, ball.Y-pose.Y) < reach, Visits: last.Visits}
	if now.Arrived && !last.Arrived {
		now.Visits++
	}
	s.Arrival.Set(engine.Self, now)
	return nil
}
