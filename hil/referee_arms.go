package hil

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/types/joint"
)

// movesArm reports whether a component may move any arm joint while safety/auto is enabled.
// A trajectory that is an input does not, since the referee sees which joints it names.
func (p *planner) movesArm(c engine.ComponentInfo) bool {
	if c.Type == reflect.TypeFor[joint.Trajectory]() {
		return c.WrittenBy != engine.Input
	}
	fits := func(name string) bool { return shortname.Fits(name, c.Name) }
	return c.Name == "joint/auto" || p.config.Joints != nil && slices.ContainsFunc(p.config.Joints.Sources, fits)
}

// handsBack reports whether a joint/goal that the robot took gives the joint up.
func handsBack(m message) bool {
	var value struct{ Release json.RawMessage }
	_ = json.Unmarshal([]byte(m.json), &value) // it has been validated
	return value.Release != nil
}

func (ref *referee) sentTrajectory(m message) {
	var value struct {
		Joints []string
		Points []json.RawMessage
	}
	_ = json.Unmarshal([]byte(m.json), &value) // it has been validated
	for _, j := range ref.joints {
		j.inTrajectory = len(value.Points) > 0 && slices.Contains(value.Joints, j.key)
	}
}

// creeps reports whether an arm joint that must hold is being led away. A smooth motion
// keeps its servo's goal just ahead of the shaft, so the distance between them does not show it.
func (j *judgedJoint) creeps(now time.Duration, mustHold bool, truth sim.JointTruth) bool {
	const allowed = 0.03 // rad, by which a hold that is given again may differ

	// After any of these, the driver holds the joint anew wherever it finds it.
	disturbed := now-max(j.handled, j.jammed, j.cutOff, j.robotDown) <= reconnection
	if !mustHold || disturbed || !truth.Torque || !j.hadTorque {
		j.heldAt = truth.Goal
	}
	return j.Mode == motor.Position && !j.steers && math.Abs(truth.Goal-j.heldAt) > allowed
}
