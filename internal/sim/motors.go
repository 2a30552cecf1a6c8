package sim

import (
	"errors"
	"fmt"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
)

// joint is an emulated motor, seen in the direction and from the zero of its config.
type joint struct {
	key          string
	shaft        *physics.Shaft
	sign, offset float64

	sampled physics.ShaftState // guarded by the rig's stepping lock
	state   physics.ShaftState // guarded by the rig's mu
}

func (j *joint) position() float64 { return j.sign*j.state.Position - j.offset }

func (j *joint) moveTo(position float64) { j.shaft.MoveTo(j.sign * (position + j.offset)) }

func (r *Rig) addMotors() error {
	var problems []error
	for _, key := range sorted(r.hardware.Motors) {
		config := r.hardware.Motors[key]
		if r.IsReal(key) {
			for name := range config.Joints {
				r.realFor[name] = key
			}
			r.addRealPort(key, config.Port)
			continue
		}
		var motors []emulate.Motor
		for _, name := range config.Keys() {
			c := config.Joints[name]
			motors = append(motors, emulate.Motor{ID: c.ID, Address: c.Address, CountsPerTurn: c.CountsPerTurn, Shaft: r.addJoint(name, c)})
		}
		device, err := emulate.NewMotors(config.Protocol, motors, r.options.Own.Motors...)
		if err != nil {
			problems = append(problems, fmt.Errorf("motors.%s: %w", key, err))
			continue
		}
		r.motors = append(r.motors, r.addLine(key, config.Port, device))
	}
	return errors.Join(problems...)
}

func (r *Rig) addJoint(key string, c motor.Joint) *physics.Shaft {
	j := &joint{key: key, shaft: physics.NewShaft(c.FullSpeed), sign: 1, offset: c.Offset}
	if c.Reverse {
		j.sign = -1
	}
	if start := r.settings.Joints[key].Position; start != nil {
		j.moveTo(*start)
	}
	j.state = j.shaft.State()
	r.joints = append(r.joints, j)
	encoder := func(fault physics.EncoderFault) Switch {
		return between(func() { j.shaft.SetEncoder(fault) }, func() { j.shaft.SetEncoder(physics.EncoderSound) })
	}
	r.offer(key, map[string]Switch{
		"stall":            Toggle(j.shaft.Stall),
		"dead_encoder":     encoder(physics.EncoderDead),
		"reversed_encoder": encoder(physics.EncoderReversed),
		"push": func(on bool, position float64) error {
			if on {
				j.moveTo(position)
			}
			return nil
		},
	})
	return j.shaft
}
