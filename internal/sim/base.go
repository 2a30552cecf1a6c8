package sim

import (
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/internal/sim/chassis"
)

// addBase lets the joints of the config's drive move the body.
func (r *Rig) addBase() error {
	if r.hardware.Drive == nil {
		return nil
	}
	chassis, err := chassis.New(*r.hardware.Drive, r.options.Own.Bases...)
	if err != nil {
		return fmt.Errorf("drive.kind: %w", err)
	}
	r.baseJoints = slices.Concat(chassis.Wheels, chassis.Steering)
	var wheels []*physics.Wheel
	for _, key := range chassis.Wheels {
		wheels = append(wheels, r.addWheel(key))
	}
	var steering []func() float64
	for _, key := range chassis.Steering {
		position, _ := r.positionOf(key)
		steering = append(steering, position)
	}
	rolled, angles := make([]float64, len(wheels)), make([]float64, len(steering))
	r.body.Move = func() (ahead, left, turn float64) {
		for i, wheel := range wheels {
			rolled[i] = wheel.Rolled()
		}
		for i, position := range steering {
			angles[i] = position()
		}
		ahead, left, turn = chassis.Move(rolled, angles)
		return ahead, left, turn / r.settings.Scrub
	}
	return nil
}

func (r *Rig) addWheel(key string) *physics.Wheel {
	position, emulated := r.positionOf(key)
	start := position()
	wheel := &physics.Wheel{Angle: func() float64 { return position() - start }, Radius: r.hardware.Drive.WheelRadius}
	if emulated {
		r.offer(key, map[string]Switch{"slip": r.level(&wheel.Slip, 0)})
	}
	return wheel
}

// positionOf returns the function that reads a joint's angle. A real joint stays at zero.
func (r *Rig) positionOf(key string) (position func() float64, emulated bool) {
	for _, j := range r.joints {
		if j.key == key {
			return j.position, true
		}
	}
	return func() float64 { return 0 }, false
}

// Settings returns the config's sim section, with its defaults.
func (r *Rig) Settings() Settings { return r.settings }
