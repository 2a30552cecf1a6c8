package fusion

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/portable"
)

const degree = math.Pi / 180

type vector = geometry.Vector

// scaled returns k×v. Unlike v.Times(k) it never gives -0, and recordings pin that.
func scaled(k float64, v vector) vector { return vector{}.PlusScaled(k, v) }

// rotation is a geometry.Rotation as the filter's state records it.
type rotation struct {
	W float64 `json:"w"`
	V vector  `json:"v"`
}

// about returns the rotation about an axis by the axis's length in radians.
func about(axis vector) rotation {
	angle := axis.Length()
	if angle == 0 {
		return rotation{W: 1}
	}
	sin, cos := portable.Sincos(float64(angle / 2))
	return rotation{cos, scaled(sin/angle, axis)}
}

// upright returns the shortest rotation that points v straight up.
func upright(v vector) rotation {
	w := v.Length() + v[2]
	if w <= float64(1e-12*v.Length()) {
		return rotation{V: vector{1, 0, 0}}
	}
	return rotation{w, vector{v[1], -v[0], 0}}.unit()
}

// after returns the rotation b followed by a.
func (a rotation) after(b rotation) rotation {
	return rotation(geometry.Rotation(a).After(geometry.Rotation(b)))
}

func (a rotation) inverse() rotation { return rotation{a.W, scaled(-1, a.V)} }

func (a rotation) unit() rotation {
	length := math.Sqrt(float64(a.W*a.W) + a.V.Dot(a.V))
	return rotation{a.W / length, scaled(1/length, a.V)}
}

func (a rotation) apply(v vector) vector {
	twice := scaled(2, a.V.Cross(v))
	return v.PlusScaled(a.W, twice).PlusScaled(1, a.V.Cross(twice))
}
