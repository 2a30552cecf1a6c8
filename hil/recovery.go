package hil

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/hints"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

// recoveryPatience covers the longest backoff, and a camera's blocked read.
const recoveryPatience = 30 * time.Second

// checkRecovery heals every fault, and requires a robot that is whole and obeys
// again. Without that, one that never moved would keep all the other rules.
func (r *run) checkRecovery() error {
	r.repeats = nil
	err := r.heal(func(*fault) bool { return true })
	if err == nil {
		err = r.resetCutOut()
	}
	if err == nil && r.robot == nil {
		err = r.startRobot()
	}
	if err == nil {
		err = r.pass(100*time.Millisecond, nil) // for a fault just injected to show
	}
	if err == nil {
		err = r.resetLatched()
	}
	if err == nil {
		err = r.awaitHealth(recoveryPatience, "every device to return to ok after the faults heal")
	}
	if err != nil {
		return err
	}
	r.rig.ClearFloor() // so that nothing is left to hold back for
	err = r.checkObeys(-1)
	if _, failed := errors.AsType[*Failure](err); failed && r.failure == nil && r.heldBackUnseeing() {
		err = r.checkObeys(1)
	}
	return err
}

// checkObeys gives a small command, backwards for a direction of -1 if it can.
func (r *run) checkObeys(direction float64) error {
	command, moves := r.smallCommand(direction)
	if moves == nil {
		return nil
	}
	r.repeats = []*repeat{{message: message{engine.Self, "safety/stop", `{"engaged":false}`}}, {message: command}}
	var moved bool
	err := r.pass(recoveryPatience, func() bool {
		moved = moves()
		return moved
	})
	if err == nil && !moved {
		r.mu.Lock()
		defer r.mu.Unlock()
		return r.fail(0, "the robot to obey a fresh command after the faults heal", fmt.Sprintf("no motion, with the status %+v", r.view.status))
	}
	return err
}

// resetCutOut cycles the power of each servo that has cut its own torque, and of
// each controller that a flat battery may have halted, as a person would.
func (r *run) resetCutOut() error {
	for _, j := range r.referee.joints {
		overloaded := j.Mode == motor.Position && j.jammed != never && !j.hadTorque
		if !overloaded && !j.mayHaveHalted {
			continue
		}
		if err := r.cyclePower(j.controller); err != nil {
			return err
		}
	}
	return nil
}

// resetLatched cycles the power of each controller that keeps an error after a fault has
// healed, and whose health asks a person to do so.
func (r *run) resetLatched() error {
	for _, c := range r.referee.controllers {
		if c.troubled == never {
			continue
		}
		var latched bool
		err := r.pass(recoveryPatience, func() bool {
			health, _ := reflect.TypeAssert[device.Health](c.health.value)
			latched = health.State == device.Lost && strings.Contains(health.Error, hints.OrCyclePower)
			return latched || health.State == device.OK
		})
		if err == nil && latched {
			err = r.cyclePower(c.key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) cyclePower(controller string) error {
	reset, err := r.rig.Fault("reset", controller)
	if err != nil {
		return err
	}
	cycled := &fault{kind: "reset", target: controller}
	for _, j := range r.referee.joints {
		j.noteFault(cycled, r.clock.Now())
	}
	for _, c := range r.referee.controllers {
		c.noteFault(cycled, r.clock.Now())
	}
	return reset(true, 0)
}

// smallCommand returns a small command, and the test of whether it is being obeyed.
func (r *run) smallCommand(direction float64) (command message, moves func() bool) {
	for _, j := range r.referee.joints {
		switch {
		case j.steers:
		case j.state != nil && r.accepts("drive/teleop"):
			if command, moves := r.smallDrive(j, direction); moves != nil {
				return command, moves
			}
		case j.Mode == motor.Position && j.Min != nil && j.Max != nil && r.accepts("joint/goal"):
			at := r.view.truth.Joints[j.key].Position
			goal := at + math.Copysign(min(0.1, (*j.Max-*j.Min)/3), (*j.Min+*j.Max)/2-at)
			return message{engine.Entity(j.key), "joint/goal", fmt.Sprintf(`{"position":%g}`, goal)}, func() bool {
				return math.Abs(r.view.truth.Joints[j.key].Position-min(max(goal, *j.Min), *j.Max)) < 0.01
			}
		}
	}
	return message{}, nil
}

// smallDrive is smallCommand for a wheel, which is asked to turn against its last
// command. The test is nil for a wheel that hardly turns when the base goes straight.
func (r *run) smallDrive(j *judgedJoint, direction float64) (command message, moves func() bool) {
	w := r.referee.wheeled
	group := slices.IndexFunc(w.groups, func(group []*judgedJoint) bool { return slices.Contains(group, j) })
	commands := make([]joint.Command, len(w.groups))
	for _, linear := range []float64{direction * w.config.MaxSpeed / 2, -direction * w.config.MaxSpeed / 2} {
		motion := w.expected(drive.Twist{Linear: linear})
		w.Inverse(motion, commands)
		speed := commands[group].Velocity
		least := max(j.speedStep/2, 0.1*math.Abs(motion.Linear)/w.config.WheelRadius)
		if math.Abs(speed) > least && speed*r.view.truth.Joints[j.key].Demand <= 0 {
			return message{engine.Self, "drive/teleop", fmt.Sprintf(`{"linear":%g}`, linear)}, func() bool {
				return r.view.truth.Joints[j.key].Velocity/speed > 0.1
			}
		}
	}
	return message{}, nil
}

func (r *run) accepts(component string) bool { return slices.Contains(r.referee.inputs, component) }
