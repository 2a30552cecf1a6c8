package robot

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/alike"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/logic/smooth"
	"github.com/cognet-robot/cognet/systems/control"
	"github.com/cognet-robot/cognet/types/joint"
)

// leaderSource stands in joints.sources for the joint that each one follows.
const leaderSource = "leader"

var trajectoryType = reflect.TypeFor[joint.Trajectory]()

// addArm declares the components of control/joints that give way to a user's, and completes its settings.
func (a *assembly) addArm(settings *control.Settings) {
	settings.Arm, settings.EarlierArm = a.config.Joints, a.config.earlierArm
	for _, exported := range []any{joint.Source{}, joint.Trajectory{}, joint.Progress{}} {
		a.declareLater(exported, true)
	}
	if len(settings.Joints) == 0 {
		return
	}
	for _, memory := range []any{smooth.Course{}, smooth.Stream{}, smooth.Playhead{}} {
		a.declareLater(memory, false)
	}
}

// armJoints lists the joints that take goals.
func (c *Config) armJoints() []string {
	joints := c.joints()
	return slices.DeleteFunc(sortedKeys(joints), func(key string) bool { return !c.isArmJoint(key, joints[key]) })
}

// isArmJoint reports whether a joint holds positions, and is not the base's steering.
func (c *Config) isArmJoint(key string, j motor.Joint) bool {
	return j.Mode == motor.Position && !c.steers(key)
}

// followers lists those of the arm's joints that follow a leader.
func (c *Config) followers() []string {
	joints := c.joints()
	return slices.DeleteFunc(c.armJoints(), func(key string) bool { return joints[key].Follows == "" })
}

// resolveJointSources finds what joints.sources lists, and returns the components that move the arm under auto.
func (r *Robot) resolveJointSources(components []engine.Component) []string {
	trajectory := nameOfType(components, trajectoryType)
	if r.config.Joints == nil || len(r.config.Joints.Sources) == 0 {
		return []string{"joint/auto", trajectory}
	}
	listed := r.config.Joints.Sources
	if len(listed) > maxListed {
		r.report("joints.sources", fmt.Sprintf("it lists more than %d sources: let one system choose among some of them", maxListed))
		return nil
	}
	for i, name := range listed {
		at := fmt.Sprintf("joints.sources[%d]", i)
		if name == "joint/trajectory" {
			name = trajectory
		} else if name != leaderSource {
			// The word leader is offered too, for whoever misspells it.
			c, found := r.findComponent(append(slices.Clip(components), engine.Component{Name: leaderSource}), at, name)
			if !found {
				continue
			}
			if err := checkJointSource(c.Type); err != nil {
				r.report(at, fmt.Sprintf("%s %v", c.Name, err))
			}
			name = c.Name
		}
		if slices.Contains(r.jointSources, name) {
			r.report(at, name+" is listed twice: remove one")
		}
		r.jointSources = append(r.jointSources, name)
	}
	return slices.DeleteFunc(append(slices.Clone(r.jointSources), trajectory), func(name string) bool { return name == leaderSource })
}

func checkJointSource(t reflect.Type) error {
	switch t {
	case nil:
		return errors.New("is written in lower case: change it")
	case trajectoryType:
		return errors.New("must be written in full here, as joint/trajectory")
	case reflect.TypeFor[joint.Goal]():
		return errors.New("is always above every source, and needs no safety/auto: take it off this list")
	case reflect.TypeFor[joint.Command]():
		return errors.New("is what the sources come to, so it cannot be one: take it off this list")
	case reflect.TypeFor[joint.State]():
		return errors.New("is where a joint already is: to copy another joint, give this one follows, and list leader")
	}
	return alike.Check[joint.Auto](t)
}

// fitArmInput says where an input that moves the arm has an effect.
func (r *Robot) fitArmInput(in *input.Input) {
	switch {
	case in.Type == trajectoryType:
		in.Entities, in.Joints = []engine.Entity{engine.Self}, r.config.armJoints()
	case slices.Contains(r.jointSources, in.Name):
		in.Entities = entities(r.config.armJoints())
	}
}

// checkJointSources warns of a source that can never move a joint.
func (r *Robot) checkJointSources() {
	if writer, live := r.writerOf(r.nameInWorld(trajectoryType)); writer != "" && !live {
		r.warn("world", "a starting value of joint/trajectory is older than the robot's first stop, so it is never played: send it as an input, or from a system")
	}
	arm, followers, joints := r.config.armJoints(), r.config.followers(), r.config.joints()
	writer, autoIsWritten := r.writerOf("joint/auto")
	if len(r.jointSources) == 0 {
		if autoIsWritten && len(arm) > 0 && len(followers) == len(arm) {
			r.warn("", writer+" writes joint/auto, which can never move a joint, since each follows a leader: to switch between them, add joints: {sources: [joint/auto, leader]}")
		}
		return
	}
	if len(arm) == 0 {
		r.warn("joints.sources", "no joint takes goals, so these can never move one: give a joint mode: position, or remove this list")
		return
	}
	leader := slices.Index(r.jointSources, leaderSource)
	for i, name := range r.jointSources {
		switch at := fmt.Sprintf("joints.sources[%d]", i); {
		case i == leader && len(followers) == 0:
			r.warn(at, "leader can never move a joint, since none follows one: give each joint a key such as follows: lead_pan, or take it off this list")
		case i == leader:
		case !r.isWritten(name):
			r.warn(at, name+" can never move a joint, since nothing keeps writing it: add its writer, list it under inputs, or take it off this list")
		case leader >= 0 && i > leader && len(followers) == len(arm):
			r.warn(at, name+" can never move a joint, since it is below leader, which is always fresh: put it above leader")
		}
	}
	if leader < 0 && len(followers) > 0 {
		r.warn("joints.sources", fmt.Sprintf("%s follows %s, which can never move it, since leader is not on this list: add it", followers[0], joints[followers[0]].Follows))
	}
	if autoIsWritten && !slices.Contains(r.jointSources, "joint/auto") {
		r.warn("joints.sources", writer+" writes joint/auto, which can never move a joint, since it is not on this list: add it")
	}
}
