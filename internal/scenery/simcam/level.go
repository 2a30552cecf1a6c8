package simcam

import (
	"bytes"
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/types/body"
)

const (
	lensHeight  = 0.1                // m above the floor
	fieldOfView = 62 * math.Pi / 180 // across, as on a Pi's camera
	nearestSeen = 0.02               // m
	wallHeight  = 0.4                // m, of every obstacle
)

// Ball lies on the floor, in the frame of the robot's pose. Lengths are in metres.
type Ball struct {
	X, Y, Radius float64
	Color        color.RGBA
}

// levelView is a level pinhole camera. Its background and the obstacles are grey, so
// that only the balls have a hue.
type levelView struct {
	width, height int
	focal         float64 // pixels
	background    []byte
	columns       []column // empty on an empty floor
}

// column is the obstacle that one column of pixels shows.
type column struct {
	ahead       float64 // m, or +Inf
	top, bottom int     // rows
	grey        byte
}

func newLevelView(width, height int) levelView {
	v := levelView{width: width, height: height, focal: float64(width) / 2 / math.Tan(fieldOfView/2)}
	for y := range height {
		grey := 215 - 40*y/height // the distance
		if y >= height/2 {
			grey = 60 + 70*y/height // the floor
		}
		v.background = append(v.background, bytes.Repeat([]byte{byte(grey)}, 3*width)...)
	}
	return v
}

// draw shows what a Camera sees from a pose of the body.
func (v *levelView) draw(c *Camera, pose body.Pose) []byte {
	if c.obstacles != nil {
		v.findObstacles(pose, c.obstacles)
	}
	return v.render(pose, c.balls())
}

func (v *levelView) findObstacles(from body.Pose, distance func(from body.Pose, angle, spread float64) float64) {
	v.columns = v.columns[:0]
	for x := range v.width {
		angle := math.Atan2(float64(v.width)/2-float64(x)-0.5, v.focal)
		metres := distance(from, angle, 1/v.focal)
		ahead := max(metres*math.Cos(angle), nearestSeen)
		row := func(height float64) int {
			return pixelEdge(float64(v.height)/2+v.focal/ahead*(lensHeight-height), v.height)
		}
		v.columns = append(v.columns, column{ahead, row(wallHeight), row(0), byte(120 + 130/(1+metres))}) // nearer is brighter
	}
}

func (v levelView) drawObstacles(pixels []byte) {
	for y := range v.height {
		for x, c := range v.columns {
			if y >= c.top && y < c.bottom {
				pixel := pixels[3*(y*v.width+x):][:3]
				pixel[0], pixel[1], pixel[2] = c.grey, c.grey, c.grey
			}
		}
	}
}

// hides reports whether a pixel shows an obstacle that is less than some metres ahead.
func (v levelView) hides(x, y int, ahead float64) bool {
	return x < len(v.columns) && v.columns[x].ahead < ahead && y >= v.columns[x].top
}

func (v levelView) render(from body.Pose, balls []Ball) []byte {
	sin, cos := math.Sincos(from.Heading)
	seen := make([]Ball, 0, len(balls)) // with X ahead of the lens and Y to its left
	for _, b := range balls {
		dx, dy := b.X-from.X, b.Y-from.Y
		if b.X, b.Y = cos*dx+sin*dy, cos*dy-sin*dx; b.X > nearestSeen {
			seen = append(seen, b)
		}
	}
	slices.SortStableFunc(seen, func(a, b Ball) int { return cmp.Compare(b.X, a.X) })
	pixels := bytes.Clone(v.background)
	v.drawObstacles(pixels)
	for _, b := range seen {
		v.drawBall(pixels, b)
	}
	return pixels
}

// pixelEdge returns the boundary between two pixels that is nearest to a place.
func pixelEdge(at float64, size int) int { return int(max(0, min(float64(size), math.Round(at)))) }

func (v levelView) drawBall(pixels []byte, b Ball) {
	zoom := v.focal / b.X
	centreX, centreY, radius := float64(v.width)/2-zoom*b.Y, float64(v.height)/2+zoom*(lensHeight-b.Radius), zoom*b.Radius
	for y := pixelEdge(centreY-radius, v.height); y < pixelEdge(centreY+radius, v.height); y++ {
		dy := float64(y) + 0.5 - centreY
		half := math.Sqrt(max(0, radius*radius-dy*dy))
		for x, end := pixelEdge(centreX-half, v.width), pixelEdge(centreX+half, v.width); x < end; x++ {
			if !v.hides(x, y, b.X) {
				pixel := pixels[3*(y*v.width+x):][:3]
				pixel[0], pixel[1], pixel[2] = b.Color.B, b.Color.G, b.Color.R
			}
		}
	}
}
