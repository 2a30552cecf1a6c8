package plane

import (
	"math"
	"math/cmplx"
)

// Wall is a segment on the floor, with no thickness. A place is x + iy, in metres.
type Wall struct{ From, To complex128 }

// Post is a round obstacle.
type Post struct {
	At     complex128
	Radius float64
}

// Scene is what a robot can run into, and its range sensors see.
type Scene struct {
	Walls []Wall
	Posts []Post
}

// Range returns the distance from a place to the nearest obstacle within a beam of
// some whole width, up to π, or +Inf.
func (s *Scene) Range(from complex128, bearing, spread float64) float64 {
	nearest, back := math.Inf(1), cmplx.Rect(1, -bearing)
	edge := cmplx.Rect(1, spread/2)
	for _, w := range s.Walls {
		nearest = min(nearest, Wall{(w.From - from) * back, (w.To - from) * back}.inBeam(edge))
	}
	for _, p := range s.Posts {
		nearest = min(nearest, Post{(p.At - from) * back, p.Radius}.inBeam(edge))
	}
	return nearest
}

// inBeam is Range for a beam from the origin along x, given the direction of its left edge.
func (w Wall) inBeam(edge complex128) float64 {
	a, b := w.From, w.To
	for _, inwards := range [...]complex128{1, edge * -1i, cmplx.Conj(edge) * 1i} {
		switch da, db := dot(a, inwards), dot(b, inwards); {
		case da < 0 && db < 0:
			return math.Inf(1)
		case da < 0:
			a += (b - a) * complex(da/(da-db), 0)
		case db < 0:
			b += (a - b) * complex(db/(db-da), 0)
		}
	}
	return length(Wall{a, b}.nearestTo(0))
}

func (p Post) inBeam(edge complex128) float64 {
	centre := complex(real(p.At), math.Abs(imag(p.At))) // the beam is the same on both sides
	fromEdge := centre * cmplx.Conj(edge)
	along, beside := real(fromEdge), imag(fromEdge)
	switch distance := length(centre); {
	case distance <= p.Radius:
		return 0
	case beside <= 0 && real(centre) >= 0:
		return distance - p.Radius
	case along > 0 && beside < p.Radius:
		return along - math.Sqrt(p.Radius*p.Radius-beside*beside)
	}
	return math.Inf(1)
}

func (w Wall) nearestTo(p complex128) complex128 {
	along := w.To - w.From
	if along == 0 {
		return w.From
	}
	return w.From + along*complex(max(0, min(dot(p-w.From, along)/dot(along, along), 1)), 0)
}

func (w Wall) crosses(other Wall) bool {
	apart := func(a, b Wall) bool {
		across := (a.To - a.From) * 1i
		return dot(b.From-a.From, across)*dot(b.To-a.From, across) < 0
	}
	return apart(w, other) && apart(other, w)
}

func dot(a, b complex128) float64 { return real(a)*real(b) + imag(a)*imag(b) }

func length(a complex128) float64 { return math.Sqrt(dot(a, a)) }
