package bringup

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

type (
	vector = geometry.Vector
	matrix [3]vector
)

// faceOf is the side of a cube that v points at: +x, -x, +y, -y, +z or -z.
func faceOf(v vector) int {
	axis := 0
	for i := range v {
		if math.Abs(v[i]) > math.Abs(v[axis]) {
			axis = i
		}
	}
	if v[axis] < 0 {
		return 2*axis + 1
	}
	return 2 * axis
}

func faceDirection(face int) (v vector) {
	v[face/2] = float64(1 - 2*(face%2))
	return v
}

func mean(points []vector) (sum vector) {
	for _, p := range points {
		sum = sum.Plus(p)
	}
	return sum.Times(1 / float64(len(points)))
}

func (m matrix) apply(v vector) vector { return vector{m[0].Dot(v), m[1].Dot(v), m[2].Dot(v)} }
func (m matrix) times(k float64) matrix {
	return matrix{m[0].Times(k), m[1].Times(k), m[2].Times(k)}
}
func (m matrix) determinant() float64 { return m[0].Dot(m[1].Cross(m[2])) }

// inverse is that of a symmetric matrix.
func (m matrix) inverse() matrix {
	return matrix{m[1].Cross(m[2]), m[2].Cross(m[0]), m[0].Cross(m[1])}.times(1 / m.determinant())
}

// root is the symmetric square root, by the Denman-Beavers iteration. Any other
// root would make the same sphere, but turn it against the other sensors' axes.
func (m matrix) root() matrix {
	y, z := m, matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	for range 30 {
		yInverse, zInverse := y.inverse(), z.inverse()
		for i := range y {
			y[i], z[i] = y[i].Plus(zInverse[i]).Times(0.5), z[i].Plus(yInverse[i]).Times(0.5)
		}
	}
	return y
}

// ellipsoid is the points p for which toSphere × (p - centre) has length one.
type ellipsoid struct {
	centre   vector
	toSphere matrix
}

// fitEllipsoid fits a quadric by least squares, and reports whether it is an
// ellipsoid. Unless it may be skewed, its axes are x, y and z.
func fitEllipsoid(points []vector, skewed bool) (ellipsoid, bool) {
	// Working around the points' mean, at their size, keeps the equations well conditioned.
	origin, size := mean(points), 0.0
	for _, p := range points {
		size = max(size, p.Minus(origin).Length())
	}
	n := 6
	if skewed {
		n = 9
	}
	var normal [9][10]float64
	for _, p := range points {
		p = p.Minus(origin).Times(1 / size)
		x, y, z := p[0], p[1], p[2]
		terms := [10]float64{x * x, y * y, z * z, 2 * x, 2 * y, 2 * z, 2 * x * y, 2 * x * z, 2 * y * z, 1}
		for i := range n {
			for j := range terms {
				normal[i][j] += terms[i] * terms[j]
			}
		}
	}
	k := solve(normal, n)
	shape := matrix{{k[0], k[6], k[7]}, {k[6], k[1], k[8]}, {k[7], k[8], k[2]}}
	if !(k[0] > 0 && k[0]*k[1] > k[6]*k[6] && shape.determinant() > 0) {
		return ellipsoid{}, false
	}
	centre := shape.inverse().apply(vector{-k[3], -k[4], -k[5]})
	shape = shape.times(1 / (1 + centre.Dot(shape.apply(centre))))
	return ellipsoid{origin.Plus(centre.Times(size)), shape.root().times(1 / size)}, true
}

// solve eliminates the first n of the normal equations, whose last column is
// their right side. They need no pivoting; singular ones give NaN.
func solve(rows [9][10]float64, n int) (unknowns [9]float64) {
	for pivot := range n {
		if !(rows[pivot][pivot] > 1e-9) {
			return [9]float64{math.NaN()}
		}
		for i := range n {
			if i == pivot {
				continue
			}
			factor := rows[i][pivot] / rows[pivot][pivot]
			for j := range rows[i] {
				rows[i][j] -= factor * rows[pivot][j]
			}
		}
	}
	for i := range n {
		unknowns[i] = rows[i][9] / rows[i][i]
	}
	return unknowns
}

// rmsError is the root mean square of the points' distances from the surface, as
// a share of its radius.
func (e ellipsoid) rmsError(points []vector) float64 {
	var sum float64
	for _, p := range points {
		miss := e.toSphere.apply(p.Minus(e.centre)).Length() - 1
		sum += miss * miss
	}
	return math.Sqrt(sum / float64(len(points)))
}
