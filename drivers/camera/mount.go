package camera

import (
	"fmt"
	"math"
)

// Mount is a camera's place in the body's frame. The zero value looks straight ahead
// from the body's origin.
type Mount struct {
	X     float64 `yaml:"x" doc:"Metres ahead of the body's origin."`
	Y     float64 `yaml:"y" doc:"Metres to the left of it."`
	Z     float64 `yaml:"z" doc:"Metres above it."`
	Roll  float64 `yaml:"roll" doc:"Radians clockwise about the line of sight, as seen from behind; π is upside down."`
	Pitch float64 `yaml:"pitch" doc:"Radians by which it looks down."`
	Yaw   float64 `yaml:"yaw" doc:"Radians by which it looks to the left."`
}

// maxReach is the furthest that a camera may be from the body's origin along an axis, in metres.
const maxReach = 5

// Check reports a length that cannot be in metres, and an angle that cannot be in radians.
func (m *Mount) Check(report func(key, problem string)) {
	length := func(key string, value float64) {
		if !(math.Abs(value) <= maxReach) {
			report(key, fmt.Sprintf("%g is over %d m from the body's origin: give it in metres", value, maxReach))
		}
	}
	angle := func(key string, value float64) {
		if !(math.Abs(value) <= 2*math.Pi) {
			report(key, fmt.Sprintf("%g is more than a whole turn: give it in radians, in which %g° is %.4g", value, value, value*math.Pi/180))
		}
	}
	length("x", m.X)
	length("y", m.Y)
	length("z", m.Z)
	angle("roll", m.Roll)
	angle("pitch", m.Pitch)
	angle("yaw", m.Yaw)
}
