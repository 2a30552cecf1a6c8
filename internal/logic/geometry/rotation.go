package geometry

import (
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/types/body"
)

// Rotation is a unit quaternion.
type Rotation struct {
	W float64
	V Vector
}

// Euler turns about z by yaw, then about the new y by pitch, then about the new x by roll.
func Euler(roll, pitch, yaw float64) Rotation {
	return aboutAxis(2, yaw).After(aboutAxis(1, pitch)).After(aboutAxis(0, roll))
}

func aboutAxis(axis int, angle float64) (r Rotation) {
	r.V[axis], r.W = portable.Sincos(float64(angle / 2))
	return r
}

// After returns the rotation b followed by a.
func (a Rotation) After(b Rotation) Rotation {
	return Rotation{float64(a.W*b.W) - a.V.Dot(b.V), a.V.Cross(b.V).PlusScaled(a.W, b.V).PlusScaled(b.W, a.V)}
}

// Quaternion converts to a component's form.
func (a Rotation) Quaternion() body.Quaternion {
	return body.Quaternion{W: a.W, X: a.V[0], Y: a.V[1], Z: a.V[2]}
}
