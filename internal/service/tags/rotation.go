package tags

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
)

type vector = geometry.Vector

// axes are the x, y and z of one frame, as seen in another.
type axes [3]vector

var unturned = axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}

func unit(v vector) vector { return v.Times(1 / v.Length()) }

// outer takes a vector from the frame that has these axes to the one in which they are given.
func (a axes) outer(v vector) vector {
	return a[0].Times(v[0]).PlusScaled(v[1], a[1]).PlusScaled(v[2], a[2])
}

func (a axes) outerAxes(inner axes) axes {
	return axes{a.outer(inner[0]), a.outer(inner[1]), a.outer(inner[2])}
}

// turned turns the axes about a vector, by its length in radians.
func (a axes) turned(about vector) axes {
	angle := about.Length()
	if angle == 0 {
		return a
	}
	sin, cos := math.Sincos(angle)
	k := unit(about)
	for i, v := range a {
		a[i] = v.Times(cos).PlusScaled(sin, k.Cross(v)).PlusScaled((1-cos)*k.Dot(v), k)
	}
	return a
}

func (a axes) angleTo(b axes) float64 {
	trace := a[0].Dot(b[0]) + a[1].Dot(b[1]) + a[2].Dot(b[2])
	return math.Acos(max(-1, min(1, (trace-1)/2)))
}

func (a axes) quaternion() body.Quaternion {
	x, y, z := a[0], a[1], a[2]
	// Each row is the quaternion times one of its own parts. That of the largest part is the most exact.
	rows := [4][4]float64{
		{1 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]},
		{y[2] - z[1], 1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2]},
		{z[0] - x[2], x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1]},
		{x[1] - y[0], z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2]},
	}
	best := 0
	for i := range rows {
		if rows[i][i] > rows[best][best] {
			best = i
		}
	}
	q := rows[best]
	length := math.Copysign(2*math.Sqrt(q[best]), q[0])
	return body.Quaternion{W: q[0] / length, X: q[1] / length, Y: q[2] / length, Z: q[3] / length}
}
