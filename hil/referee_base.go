package hil

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

// wheeled is what the referee knows of a robot's base.
type wheeled struct {
	geometry
	config base.Config
	groups [][]*judgedJoint // as in base.Base, without the joints that are real or passive
	// emulated is set if no joint is left out of groups. The simulator does not
	// roll a passive wheel, so only then is the body's path the wheels' path.
	emulated bool
	pose     *probe // nil if estimate/odometry does not run
	attitude *probe // absent without an IMU

	// The worst of each among the base's joints.
	speedStep    float64       // m/s, the smallest change of a command
	count        float64       // m, one of an encoder's counts
	cycle        time.Duration // between two exchanges with a controller
	steeringTime time.Duration // from lock to lock
	accel        float64       // m/s², of the drive's ramp or a controller's own
	settling     time.Duration // for the motors to reach a speed, beyond what ideal ones take
	backlash     float64       // m
}

// baseOf returns a config's base, or nil if it has none.
func baseOf(d *base.Config, own []base.Kind) base.Base {
	if d == nil {
		return nil
	}
	b, _ := base.New(*d, own...) // loading the config has reported any error
	return b
}

func (p *planner) newWheeled(joints []*judgedJoint) *wheeled {
	d := (*base.Config)(p.config.Drive)
	b := baseOf(d, p.options.Extensions.Bases)
	if b == nil {
		return nil
	}
	w := &wheeled{geometry: geometryOf(*d, b, p.options.Extensions.Bases), config: *d, emulated: true, speedStep: 0.001, accel: d.MaxAccel}
	w.attitude = p.view.probe(engine.Self, engine.ComponentOf(body.Attitude{}))
	if p.world.Enabled("estimate/odometry") {
		w.pose = p.view.probe(engine.Self, engine.ComponentOf(body.Pose{}))
		w.pose.copyFrom(p.world)
	}
	for _, group := range b.Groups() {
		var members []*judgedJoint
		for _, j := range joints {
			if slices.Contains(group.Wheels, j.key) {
				j.steers = group.Steers
				j.state = p.view.probe(engine.Entity(j.key), engine.ComponentOf(joint.State{}))
				w.measure(j)
				w.measureMotor(p.rig.Mechanics(j.key))
				members = append(members, j)
			}
		}
		w.emulated = w.emulated && len(members) == len(group.Wheels)
		w.groups = append(w.groups, members)
	}
	return w
}

func (w *wheeled) measure(j *judgedJoint) {
	const dutySteps = 100 // no controller has fewer
	w.cycle = max(w.cycle, time.Duration(float64(time.Second)/j.config.Rate))
	if j.steers {
		w.steeringTime = max(w.steeringTime, time.Duration(math.Pi/j.MaxSpeed*float64(time.Second)))
		return
	}
	step := j.speedStep
	if j.Mode == motor.Duty {
		step = j.FullSpeed / dutySteps
	} else {
		w.accel = min(w.accel, j.accel*w.config.WheelRadius)
	}
	w.speedStep = max(w.speedStep, step*w.config.WheelRadius)
	if j.CountsPerTurn > 0 {
		w.count = max(w.count, 2*math.Pi/j.CountsPerTurn*w.config.WheelRadius)
	}
}

func (w *wheeled) measureMotor(m physics.Mechanics) {
	if m != (physics.Mechanics{}) {
		w.settling = realMotorsSettle
	}
	w.backlash = max(w.backlash, m.Backlash*w.config.WheelRadius)
}

// ceiling is the most that a joint can be driven at, in rad/s, or +Inf.
func (j *judgedJoint) ceiling() float64 {
	state, _ := reflect.TypeAssert[joint.State](j.state.value)
	lowest := math.Inf(1)
	for _, limit := range []float64{j.MaxSpeed, j.SpeedAt(j.MaxTorque), state.TopSpeed} {
		if limit > 0 {
			lowest = min(lowest, limit)
		}
	}
	return lowest
}

func (w *wheeled) differential() bool {
	return w.config.Kind == "" || w.config.Kind == base.Differential
}

// expected returns the motion that a command should give.
func (w *wheeled) expected(command drive.Twist) drive.Twist {
	ceilings := make([]float64, len(w.groups))
	for i, group := range w.groups {
		ceilings[i] = math.Inf(1)
		for _, j := range group {
			ceilings[i] = min(ceilings[i], j.ceiling())
		}
	}
	return w.Limit(command, ceilings)
}

// overSteered reports steering that is being sent outwards, past the base's max_steer
// if it has one. The ramp leads it there in steps too small to count as driven.
func (w *wheeled) overSteered(steering sim.JointTruth, count float64) bool {
	goal := math.Abs(steering.Goal)
	return w.config.MaxSteer > 0 && goal > w.config.MaxSteer+3*count && goal > math.Abs(steering.Position)+count
}

// overTurn checks a differential base's rate of turn where one packet sets both
// sides. Two controllers can disagree for a moment.
func (ref *referee) overTurn() (seen string) {
	w := ref.wheeled
	if w == nil || !w.differential() || len(w.groups[0]) == 0 || len(w.groups[1]) == 0 {
		return ""
	}
	left, right := w.groups[0][0], w.groups[1][0]
	if left.controller != right.controller || left.Address != right.Address || left.obeysNoise(ref.run.clock.Now()) {
		return ""
	}
	if left.onCAN {
		return "" // each wheel has a frame of its own, and one may be lost
	}
	d, truth := w.config, ref.run.view.truth.Joints
	difference := drivenAt(truth[right.key]) - drivenAt(truth[left.key])
	if !left.beyond(difference/2, d.MaxTurn*d.Track/2/d.WheelRadius) {
		return ""
	}
	return fmt.Sprintf("the base driven round at %.4g rad/s, over drive.max_turn", difference*d.WheelRadius/d.Track)
}
