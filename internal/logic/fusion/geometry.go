package fusion

import (
	"math"

	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/types/body"
)

const degree = math.Pi / 180

type vector [3]float64

func vectorOf(v body.Vec3) vector { return vector{v.X, v.Y, v.Z} }

// plus returns a + k×b.
func (a vector) plus(k float64, b vector) vector {
	return vector{a[0] + float64(k*b[0]), a[1] + float64(k*b[1]), a[2] + float64(k*b[2])}
}

func (a vector) minus(b vector) vector { return a.plus(-1, b) }

func (a vector) times(k float64) vector { return vector{}.plus(k, a) }

func (a vector) dot(b vector) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])
}

func (a vector) cross(b vector) vector {
	return vector{
		float64(a[1]*b[2]) - float64(a[2]*b[1]),
		float64(a[2]*b[0]) - float64(a[0]*b[2]),
		float64(a[0]*b[1]) - float64(a[1]*b[0]),
	}
}

func (a vector) length() float64 { return math.Sqrt(a.dot(a)) }

// largest returns the greatest magnitude of the three.
func (a vector) largest() float64 { return max(math.Abs(a[0]), math.Abs(a[1]), math.Abs(a[2])) }

// rotation is a unit quaternion.
type rotation struct {
	W float64 `json:"w"`
	V vector  `json:"v"`
}

// about returns the rotation about an axis by the axis's length in radians.
func about(axis vector) rotation {
	angle := axis.length()
	if angle == 0 {
		return rotation{W: 1}
	}
	sin, cos := portable.Sincos(float64(angle / 2))
	return rotation{cos, axis.times(sin / angle)}
}

// upright returns the shortest rotation that points v straight up.
func upright(v vector) rotation {
	w := v.length() + v[2]
	if w <= float64(1e-12*v.length()) {
		return rotation{V: vector{1, 0, 0}}
	}
	return rotation{w, vector{v[1], -v[0], 0}}.unit()
}

// after returns the rotation b followed by a.
func (a rotation) after(b rotation) rotation {
	return rotation{float64(a.W*b.W) - a.V.dot(b.V), a.V.cross(b.V).plus(a.W, b.V).plus(b.W, a.V)}
}

func (a rotation) inverse() rotation { return rotation{a.W, a.V.times(-1)} }

func (a rotation) unit() rotation {
	length := math.Sqrt(float64(a.W*a.W) + a.V.dot(a.V))
	return rotation{a.W / length, a.V.times(1 / length)}
}

func (a rotation) apply(v vector) vector {
	twice := a.V.cross(v).times(2)
	return v.plus(a.W, twice).plus(1, a.V.cross(twice))
}

// wrap brings an angle within ±π.
func wrap(angle float64) float64 { return math.Remainder(angle, 2*math.Pi) }

func clamp(x, limit float64) float64 { return max(-limit, min(limit, x)) }
