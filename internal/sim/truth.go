package sim

import (
	"image/color"
	"math"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/internal/scenery/simcam"
	"github.com/cognet-robot/cognet/types/body"
)

// Truth is how things really are, whatever the robot believes.
type Truth struct {
	Time    float64               `json:"time"` // s
	Pose    body.Pose             `json:"pose"`
	Roll    float64               `json:"roll"`    // rad
	Linear  float64               `json:"linear"`  // m/s
	Angular float64               `json:"angular"` // rad/s
	Lateral float64               `json:"lateral"` // m/s, to the left
	Travel  float64               `json:"travel"`  // m
	Voltage float64               `json:"voltage"`
	Joints  map[string]JointTruth `json:"joints"`
	Balls   map[string]BallTruth  `json:"balls"`
	// Clearance is the metres from the body's outline to the nearest wall or obstacle: 0 if
	// they touch, and 1000 if there is none, since JSON has no infinity.
	Clearance float64 `json:"clearance"`
}

// JointTruth is an emulated joint, in the direction and from the zero of its config.
type JointTruth struct {
	Position float64 `json:"position"` // rad
	Velocity float64 `json:"velocity"` // rad/s
	Driven   bool    `json:"driven"`   // its controller is trying to move it
	Torque   bool    `json:"torque"`   // its controller is moving, braking or holding it
	// Demand is the speed that its controller was told, in rad/s.
	Demand float64 `json:"demand"`
	// Goal is where a servo was told to go.
	Goal float64 `json:"goal"`
	// Tolerance is how far from Demand a sound wheel may settle, in rad/s.
	Tolerance float64 `json:"-"`
}

// BallTruth is where a ball is, and how it lies from the robot.
type BallTruth struct {
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	Distance float64 `json:"distance"` // m
	Bearing  float64 `json:"bearing"`  // rad, to the left
}

// Truth returns the state of the simulation now. Real joints are not in it.
func (r *Rig) Truth() Truth {
	var t Truth
	r.ReadTruth(&t)
	return t
}

// ReadTruth is Truth, reusing the maps of an earlier result.
func (r *Rig) ReadTruth(t *Truth) {
	r.advance()
	r.mu.Lock()
	defer r.mu.Unlock()
	if t.Joints == nil {
		t.Joints, t.Balls = map[string]JointTruth{}, map[string]BallTruth{}
	}
	b := &r.body
	t.Time, t.Voltage = (r.now - r.began).Seconds(), r.voltage
	t.Pose, t.Roll, t.Linear, t.Angular, t.Travel = b.Pose, b.Roll, b.Linear, b.Angular, b.Travel
	t.Lateral, t.Clearance = b.Lateral, r.clearanceAt(b.Pose)
	for _, j := range r.joints {
		t.Joints[j.key] = j.truth()
	}
	r.placeBalls(t)
}

func (r *Rig) placeBalls(t *Truth) {
	for key, ball := range r.settings.Balls {
		at := ball.at(t.Time)
		dx, dy := at.X-t.Pose.X, at.Y-t.Pose.Y
		t.Balls[key] = BallTruth{at.X, at.Y, math.Hypot(dx, dy), math.Remainder(math.Atan2(dy, dx)-t.Pose.Heading, 2*math.Pi)}
	}
}

func (b Ball) at(seconds float64) simcam.Ball {
	return simcam.Ball{X: b.X + b.VX*seconds, Y: b.Y + b.VY*seconds, Radius: b.Radius, Color: color.RGBA(b.Color)}
}

func (j *joint) truth() JointTruth {
	s := j.state
	t := JointTruth{Position: j.position(), Velocity: j.sign * s.Velocity, Driven: s.Driven, Torque: s.Drive.Kind != physics.Released}
	t.Goal, t.Tolerance = t.Position, s.Tolerance
	switch s.Drive.Kind {
	case physics.BySpeed:
		t.Demand = j.sign * s.Drive.Speed
	case physics.ByDuty:
		t.Demand = j.sign * motor.Joint{FullSpeed: j.shaft.FullSpeed(), DeadBand: j.deadBand}.SpeedAt(s.Drive.Duty)
	case physics.ByPosition:
		t.Demand, t.Goal = min(math.Abs(s.Drive.Speed), j.shaft.FullSpeed()), j.sign*s.Drive.Position-j.offset
	}
	for _, v := range []*float64{&t.Position, &t.Velocity, &t.Demand, &t.Goal} {
		if *v == 0 {
			*v = 0 // a reversed joint at rest would show as -0
		}
	}
	return t
}
