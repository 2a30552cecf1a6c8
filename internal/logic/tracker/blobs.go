package tracker

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/types/vision"
)

// gridSize is the most pixels looked at along either side, which bounds the
// work for a frame of any size.
const gridSize = 320

// grid is how many evenly spread points of a frame are looked at.
type grid struct{ width, height int }

func gridOver(frame vision.Frame) grid {
	step := max(1, (max(frame.Width, frame.Height)+gridSize-1)/gridSize)
	return grid{max(1, frame.Width/step), max(1, frame.Height/step)}
}

// mask marks the points of a grid that have the colour.
type mask struct {
	grid
	set []bool
}

// find returns the connected patches of the colour.
func (c *Config) find(frame vision.Frame, points grid) (vision.Blobs, error) {
	if frame.Width < 1 || frame.Height < 1 || int64(len(frame.Pixels)) != 3*int64(frame.Width)*int64(frame.Height) {
		return vision.Blobs{}, fmt.Errorf("%d bytes are not a %d×%d frame of 3 bytes a pixel", len(frame.Pixels), frame.Width, frame.Height)
	}
	m := c.threshold(frame, points)
	found := []vision.Blob{}
	var stack []int
	for at := range m.set {
		if !m.set[at] {
			continue
		}
		var blob vision.Blob
		blob, stack = m.take(at, stack)
		if blob.Area >= c.MinArea {
			found = append(found, blob)
		}
	}
	slices.SortStableFunc(found, func(a, b vision.Blob) int { return cmp.Compare(b.Area, a.Area) })
	result := vision.Blobs{Frame: frame.Sequence, Blobs: found[:min(len(found), c.MaxBlobs)]}
	if len(found) > 0 {
		result.Found, result.Largest = true, found[0]
	}
	return result, nil
}

func (c *Config) threshold(frame vision.Frame, points grid) mask {
	m := mask{points, make([]bool, points.width*points.height)}
	columns := make([]int, m.width)
	for x := range columns {
		columns[x] = 3 * ((2*x + 1) * frame.Width / (2 * m.width))
	}
	hue, leastChroma := c.hue(), c.leastChroma()
	for y := range m.height {
		row := frame.Pixels[3*frame.Width*((2*y+1)*frame.Height/(2*m.height)):]
		set := m.set[y*m.width:][:len(columns)]
		for x, at := range columns {
			p := row[at : at+3]
			r, g, b := int(p[2]), int(p[1]), int(p[0])
			value := max(r, g, b)
			if chroma := value - min(r, g, b); chroma >= leastChroma[byte(value)] {
				set[x] = hueApart(hue, r, g, b, value, chroma) <= c.HueRange
			}
		}
	}
	return m
}

// leastChroma says, for each value of a pixel's brightest channel, how far below it the
// darkest must be for the pixel to be bright and vivid enough. Most pixels fail this test.
func (c *Config) leastChroma() (least [256]int) {
	for value := range least {
		least[value] = max(1, int(math.Ceil(c.MinSaturation*float64(value))))
		if float64(value) < 255*c.MinValue {
			least[value] = math.MaxInt
		}
	}
	return least
}

// hueApart returns the degrees between a hue and a pixel's.
func hueApart(want float64, r, g, b, value, chroma int) float64 {
	sixths := 4*chroma + r - g // of the colour circle, times chroma
	switch value {
	case r:
		sixths = g - b
	case g:
		sixths = 2*chroma + b - r
	}
	apart := math.Abs(float64(60*sixths)/float64(chroma) - want)
	return min(apart, math.Abs(360-apart))
}

// take measures the patch that holds a point and clears it from the mask. It
// returns the stack, emptied, to be used again.
func (m mask) take(start int, stack []int) (vision.Blob, []int) {
	var count, sumX, sumY, right, bottom int
	left, top := m.width, m.height
	visit := func(inside bool, at int) {
		if inside && m.set[at] {
			m.set[at], stack = false, append(stack, at)
		}
	}
	for visit(true, start); len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		x, y := at%m.width, at/m.width
		count, sumX, sumY = count+1, sumX+x, sumY+y
		left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
		visit(x > 0, at-1)
		visit(x < m.width-1, at+1)
		visit(y > 0, at-m.width)
		visit(y < m.height-1, at+m.width)
	}
	return vision.Blob{
		X:      float64(2*sumX+count)/float64(count*m.width) - 1,
		Y:      float64(2*sumY+count)/float64(count*m.height) - 1,
		Width:  float64(right-left+1) / float64(m.width),
		Height: float64(bottom-top+1) / float64(m.height),
		Area:   float64(count) / float64(len(m.set)),
	}, stack
}
