package tags

import (
	"image"
	"math"
	"math/cmplx"
)

// The library's corners may be half a pixel out, most of all on an upright tag, and
// that is many degrees of a tag that is seen head on. So a pose is made from corners
// that are measured again, from the greys along each edge.

const (
	samplesPerEdge = 24
	leastContrast  = 20  // of 255, across an edge
	leastReach     = 1.5 // pixels to each side of an edge: any less would not span its blur
	mostReach      = 4
)

// line passes through a place, in a direction.
type line struct{ through, direction complex128 }

func (a line) meets(b line) complex128 {
	return a.through + a.direction*complex(cross(b.through-a.through, b.direction)/cross(a.direction, b.direction), 0)
}

// sharpen takes and returns ideal places, between which a tag's edges are straight. It leaves
// an edge as it is where it cannot do better. The tag is some cells wide.
func sharpen(grey *image.Gray, l lens, corners [4]complex128, cells int) [4]complex128 {
	var edges [4]line
	for i, from := range corners {
		along := corners[(i+1)%4] - from
		edges[i] = line{from, along}
		// The search must end before the next edge, which may be one cell away.
		cell := math.Abs(cross(along, corners[(i+2)%4]-from)) / cmplx.Abs(along) * l.fx / float64(cells)
		if reach := min(0.6*cell, mostReach); reach >= leastReach {
			edges[i] = measureEdge(grey, l, edges[i], reach)
		}
	}
	for i := range corners {
		corners[i] = edges[(i+3)%4].meets(edges[i])
	}
	return corners
}

// measureEdge fits a line to the places where the grey changes, near a rough edge whose direction is its whole length.
func measureEdge(grey *image.Gray, l lens, rough line, reach float64) line {
	sideways := rough.direction * 1i / complex(cmplx.Abs(rough.direction)*l.fx, 0) // about a pixel long
	var n, sumT, sumShift, sumTT, sumTShift float64
	for i := range samplesPerEdge {
		t := 0.1 + 0.8*(float64(i)+0.5)/samplesPerEdge // clear of the corners
		at := rough.through + rough.direction*complex(t, 0)
		if shift, ok := findStep(grey, l.pixel(at), l.pixel(at+sideways)-l.pixel(at), reach); ok {
			n, sumT, sumShift = n+1, sumT+t, sumShift+shift
			sumTT, sumTShift = sumTT+t*t, sumTShift+t*shift
		}
	}
	if n < samplesPerEdge/2 {
		return rough
	}
	slope := (n*sumTShift - sumT*sumShift) / (n*sumTT - sumT*sumT)
	return line{rough.through + sideways*complex((sumShift-slope*sumT)/n, 0), rough.direction + sideways*complex(slope, 0)}
}

// findStep returns where the grey changes along a way through a pixel, in multiples of that way.
func findStep(grey *image.Gray, pixel, way complex128, reach float64) (shift float64, ok bool) {
	const steps = 16
	at := func(i float64) float64 { return reach * (2*i/steps - 1) }
	var last, change, moment float64
	for i := range steps + 1 {
		value, inside := greyAt(grey, pixel+way*complex(at(float64(i)), 0))
		if !inside {
			return 0, false
		}
		if i > 0 {
			change += value - last
			moment += (value - last) * at(float64(i)-0.5)
		}
		last = value
	}
	shift = moment / change
	return shift, math.Abs(change) >= leastContrast && math.Abs(shift) < reach
}

// greyAt blends the four pixels round a place.
func greyAt(grey *image.Gray, pixel complex128) (value float64, inside bool) {
	x, y := real(pixel)-0.5, imag(pixel)-0.5
	if !(x >= 0 && y >= 0 && x < float64(grey.Rect.Dx()-1) && y < float64(grey.Rect.Dy()-1)) {
		return 0, false
	}
	column, right := math.Modf(x)
	row, down := math.Modf(y)
	upper := grey.Pix[int(row)*grey.Stride+int(column):]
	lower := upper[grey.Stride:]
	blend := func(pair []byte) float64 { return (1-right)*float64(pair[0]) + right*float64(pair[1]) }
	return (1-down)*blend(upper) + down*blend(lower), true
}
