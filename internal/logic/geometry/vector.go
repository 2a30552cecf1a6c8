// Package geometry is the arithmetic of angles, limits, vectors and rotations in three dimensions.
//
// Its results are the same on every processor, and recordings pin them bit for
// bit. Each product is wrapped in float64(), which rounds it and so keeps the
// compiler from fusing it with the sum that follows.
//
// The simulator must not use this package: a mistake that the simulated truth
// shared with the estimate would pass every scenario.
package geometry

import (
	"math"

	"github.com/cognet-robot/cognet/types/body"
)

// Vector is x, y and z. It is an array because recorded state holds it as one.
type Vector [3]float64

// From converts a component's vector.
func From(v body.Vec3) Vector { return Vector{v.X, v.Y, v.Z} }

// Vec3 converts to a component's vector.
func (a Vector) Vec3() body.Vec3 { return body.Vec3{X: a[0], Y: a[1], Z: a[2]} }

// Plus returns a + b.
func (a Vector) Plus(b Vector) Vector { return Vector{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

// Minus returns a - b.
func (a Vector) Minus(b Vector) Vector { return Vector{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// Times returns k×a.
func (a Vector) Times(k float64) Vector {
	return Vector{float64(k * a[0]), float64(k * a[1]), float64(k * a[2])}
}

// PlusScaled returns a + k×b.
func (a Vector) PlusScaled(k float64, b Vector) Vector { return a.Plus(b.Times(k)) }

// Dot returns the scalar product.
func (a Vector) Dot(b Vector) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])
}

// Cross returns the vector product, by the right-hand rule.
func (a Vector) Cross(b Vector) Vector {
	return Vector{
		float64(a[1]*b[2]) - float64(a[2]*b[1]),
		float64(a[2]*b[0]) - float64(a[0]*b[2]),
		float64(a[0]*b[1]) - float64(a[1]*b[0]),
	}
}

// Length returns the Euclidean length.
func (a Vector) Length() float64 { return math.Sqrt(a.Dot(a)) }

// Largest returns the greatest magnitude of the three.
func (a Vector) Largest() float64 { return max(math.Abs(a[0]), math.Abs(a[1]), math.Abs(a[2])) }
