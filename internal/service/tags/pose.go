package tags

import (
	"math"
)

// cornerNoise is the least that a corner is taken to be wrong by, in pixels along each axis.
const cornerNoise = 0.15

// square is the corners of a tag whose side is 1, in its own frame and the library's order.
var square = [4]vector{{0, -0.5, -0.5}, {0, 0.5, -0.5}, {0, 0.5, 0.5}, {0, -0.5, 0.5}}

// pose places that square in the camera's frame, which has x along the line of sight, y left and z up.
type pose struct {
	centre vector
	axes   axes
}

func rayThrough(ideal complex128) vector { return vector{1, -real(ideal), -imag(ideal)} }

// solvePose finds the pose that shows a tag's corners at these ideal places, and how many
// radians its axes may be wrong by. A pixel is 1/focal of an ideal unit.
//
// A flat square looks much the same when it leans the other way about the line of sight.
// Both poses are tried, and if the worse one fits nearly as well, the error spans them both.
func solvePose(corners [4]complex128, focal float64) (best pose, angleError float64, ok bool) {
	best, other := guessPoses(corners)
	best, cost := refine(best, corners)
	other, otherCost := refine(other, corners)
	if otherCost < cost {
		best, cost, other, otherCost = other, otherCost, best, cost
	}
	// Eight measurements of six unknowns leave two to tell the noise by.
	variance := max(cost/2, cornerNoise*cornerNoise/(focal*focal))
	angleError = 2 * math.Sqrt(variance*linearise(best, corners).turnVariance())
	if otherCost-cost < 16*variance { // four standard deviations
		angleError += best.axes.angleTo(other.axes)
	}
	facesTheCamera := best.centre[0] > 0 && best.axes[0].Dot(best.centre) < 0
	return best, min(angleError, math.Pi), facesTheCamera && !math.IsNaN(angleError)
}

// guessPoses returns the two poses that would fit if the tag were too far away to show perspective.
func guessPoses(corners [4]complex128) (pose, pose) {
	middle := line{corners[0], corners[2] - corners[0]}.meets(line{corners[1], corners[3] - corners[1]})
	sight := unit(rayThrough(middle))
	var y, z vector // the tag's axes as they look, one unit along the line of sight
	for i, corner := range corners {
		ray := rayThrough(corner)
		offset := ray.Times(1 / ray.Dot(sight)).Minus(sight)
		y, z = y.PlusScaled(square[i][1], offset), z.PlusScaled(square[i][2], offset)
	}
	// Some direction in the tag is square to the line of sight, so it is not foreshortened, and tells the distance.
	yy, zz, yz := y.Dot(y), z.Dot(z), y.Dot(z)
	longest := (yy+zz)/2 + math.Hypot((yy-zz)/2, yz)
	depthY, depthZ := math.Sqrt(max(0, longest-yy)), math.Copysign(math.Sqrt(max(0, longest-zz)), -yz)
	leaning := func(sign float64) pose {
		left, up := unit(y.PlusScaled(sign*depthY, sight)), unit(z.PlusScaled(sign*depthZ, sight))
		return pose{sight.Times(1 / math.Sqrt(longest)), axes{left.Cross(up), left, up}}
	}
	return leaning(1), leaning(-1)
}

// refine moves a pose to where the sum of its corners' squared errors is least, by Levenberg and Marquardt's method.
func refine(p pose, corners [4]complex128) (refined pose, cost float64) {
	const steps = 40
	now, damping := linearise(p, corners), 1e-3
	for range steps {
		step := now.solve(now.descent, damping)
		next := pose{p.centre.Plus(vector(step[3:])), p.axes.turned(vector(step[:3]))}
		if then := linearise(next, corners); then.cost < now.cost {
			p, now, damping = next, then, damping/10
		} else {
			damping *= 10
		}
	}
	return p, now.cost
}

// equations are the normal equations of a small change to a pose: three turns, then three shifts.
type equations struct {
	matrix  [6][6]float64
	descent [6]float64
	cost    float64
}

func linearise(p pose, corners [4]complex128) (e equations) {
	for i, corner := range corners {
		arm := p.axes.outer(square[i])
		at, seen := p.centre.Plus(arm), rayThrough(corner)
		for axis := 1; axis <= 2; axis++ {
			shown := at[axis] / at[0]
			byShift := vector{-shown / at[0]}
			byShift[axis] = 1 / at[0]
			byTurn := arm.Cross(byShift)
			slopes := [6]float64{byTurn[0], byTurn[1], byTurn[2], byShift[0], byShift[1], byShift[2]}
			miss := seen[axis] - shown
			e.cost += miss * miss
			for row, slope := range slopes {
				e.descent[row] += slope * miss
				for column := range slopes {
					e.matrix[row][column] += slope * slopes[column]
				}
			}
		}
	}
	return e
}

// solve needs no pivots, since the matrix is positive definite.
func (e equations) solve(right [6]float64, damping float64) [6]float64 {
	m := e.matrix
	for i := range m {
		m[i][i] *= 1 + damping
	}
	for pivot := range m {
		for row := range m {
			if row == pivot {
				continue
			}
			factor := m[row][pivot] / m[pivot][pivot]
			for column := range m {
				m[row][column] -= factor * m[pivot][column]
			}
			right[row] -= factor * right[pivot]
		}
	}
	for i := range right {
		right[i] /= m[i][i]
	}
	return right
}

// turnVariance is the variance of the pose's three angles together, for a variance of 1 in each measurement.
func (e equations) turnVariance() (sum float64) {
	for i := range 3 {
		var one [6]float64
		one[i] = 1
		sum += e.solve(one, 0)[i]
	}
	return sum
}
