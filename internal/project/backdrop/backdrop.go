// Package backdrop draws pictures that are as hard to compress and to track in as a camera's:
// an orange ball before a wall of mottled tiles, with a sensor's noise. It is for tests and benchmarks.
package backdrop

import (
	"image"
	"math"
	"math/rand/v2"
)

// Ball is measured as a vision.Blob is: its centre from -1 to 1 each way. Its radius is a fraction of the picture's width.
type Ball struct{ X, Y, Radius float64 }

// Circling is a ball that has gone so many turns round the middle of the picture.
func Circling(turns float64) Ball {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return Ball{X: 0.6 * cos, Y: 0.6 * sin, Radius: 0.04}
}

type colour [3]float64 // red, green, blue

var (
	orange = colour{250, 125, 20}
	tiles  = []colour{{150, 150, 145}, {90, 130, 80}, {100, 125, 170}, {170, 150, 125}, {70, 70, 80}, {190, 195, 200}, {140, 90, 120}}
)

// Scene is a wall. The same size gives the same pictures, in the same order.
type Scene struct {
	width, height int
	wall          []colour
	random        *rand.Rand
}

// New draws a wall of a size in pixels.
func New(width, height int) *Scene {
	s := &Scene{width, height, make([]colour, width*height), rand.New(rand.NewPCG(1, 2))}
	for i := range s.wall {
		s.wall[i] = tiles[(i%width/93*3+i/width/71*5)%len(tiles)]
	}
	for size := 2; size <= 128; size *= 2 { // as in nature, there is detail at every scale
		s.mottle(size)
	}
	return s
}

// mottle lightens and darkens the wall smoothly, in spots of about a size in pixels.
func (s *Scene) mottle(size int) {
	across := s.width/size + 2
	knots := make([]float64, across*(s.height/size+2))
	for i := range knots {
		knots[i] = 1 + 0.05*s.random.NormFloat64()
	}
	between := func(a, b float64, at int) float64 { return a + (b-a)*float64(at%size)/float64(size) }
	for i := range s.wall {
		x, y := i%s.width, i/s.width
		near := knots[y/size*across+x/size:]
		light := between(between(near[0], near[1], x), between(near[across], near[across+1], x), y)
		for channel := range s.wall[i] {
			s.wall[i][channel] *= light
		}
	}
}

// With returns a picture of the wall with a ball before it, and with fresh noise.
func (s *Scene) With(ball Ball) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, s.width, s.height))
	radius := ball.Radius * float64(s.width)
	centreX, centreY := (ball.X+1)*float64(s.width)/2, (ball.Y+1)*float64(s.height)/2
	for i, wall := range s.wall {
		dx, dy := float64(i%s.width)+0.5-centreX, float64(i/s.width)+0.5-centreY
		covered := min(max(radius+0.5-math.Sqrt(dx*dx+dy*dy), 0), 1)
		shade := 0.8 - 0.14*(dx+dy)/radius // it is lit from the top left
		noise := 2 * s.random.NormFloat64()
		for channel, behind := range wall {
			picture.Pix[4*i+channel] = byte(min(max(behind+covered*(shade*orange[channel]-behind)+noise, 0), 255))
		}
		picture.Pix[4*i+3] = 0xFF
	}
	return picture
}
