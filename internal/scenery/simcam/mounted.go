package simcam

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/types/body"
)

const (
	tileSide = 16   // pixels; a tile that looks away from a thing is passed over
	onAWall  = 0.01 // m; a tag that is this little behind a wall's face still shows
)

// mountedView is a camera with any mount and lens. It follows a ray from each pixel,
// so it is slower to open than levelView, which serves a camera that has neither.
type mountedView struct {
	width, height int
	mount         camera.Mount
	aboveFloor    float64 // m
	rays          []ray
	background    []byte

	// Obstacles are upright, so one level beam tells what all the rays above and below it meet.
	beams  int       // in a whole turn
	inView []int32   // those that some ray uses
	ranges []float64 // m, by beam; nil on an empty floor
}

func newMountedView(config camera.Config) *mountedView {
	lens := *cmp.Or(config.Lens, new(DefaultLens(config.Width, config.Height)))
	v := &mountedView{width: config.Width, height: config.Height, mount: config.Mount, aboveFloor: config.Mount.Z, beams: 6 * config.Width}
	if v.aboveFloor <= 0 { // then the body's origin is not on the floor
		v.aboveFloor = lensHeight
	}
	v.rays = castRays(config, lens, v.beams)
	v.background = make([]byte, 0, 3*len(v.rays))
	used := make([]bool, v.beams)
	for _, r := range v.rays {
		grey := byte(195 + 50*r.up) // the distance
		if r.up < 0 {
			grey = byte(95 - 85*r.up) // the floor
		}
		v.background = append(v.background, grey, grey, grey)
		if !used[r.beam] {
			used[r.beam], v.inView = true, append(v.inView, r.beam)
		}
	}
	return v
}

// draw shows what a Camera sees from a pose of the body.
func (v *mountedView) draw(c *Camera, pose body.Pose) []byte {
	sin, cos := math.Sincos(pose.Heading)
	lens := body.Pose{X: pose.X + cos*v.mount.X - sin*v.mount.Y, Y: pose.Y + sin*v.mount.X + cos*v.mount.Y, Heading: pose.Heading}
	fromLens := func(x, y, up float64) triple {
		return triple{cos*(x-lens.X) + sin*(y-lens.Y), cos*(y-lens.Y) - sin*(x-lens.X), up}
	}
	pixels := bytes.Clone(v.background)
	if c.obstacles != nil {
		v.findObstacles(lens, c.obstacles)
		v.drawObstacles(pixels)
	}

	type thing struct {
		metres float64
		draw   func()
	}
	var things []thing
	for _, b := range c.balls() {
		at := fromLens(b.X, b.Y, b.Radius-v.aboveFloor)
		things = append(things, thing{at.length(), func() { v.drawBall(pixels, at, b) }})
	}
	for _, t := range c.tags {
		at := fromLens(t.X, t.Y, t.Z-v.mount.Z)
		t.X, t.Y, t.Z, t.Yaw = at[0], at[1], at[2], t.Yaw-pose.Heading
		things = append(things, thing{at.length(), func() { v.drawTag(pixels, t) }})
	}
	slices.SortStableFunc(things, func(a, b thing) int { return cmp.Compare(b.metres, a.metres) })
	for _, t := range things {
		t.draw()
	}
	return pixels
}

func (v *mountedView) findObstacles(lens body.Pose, distance func(from body.Pose, angle, spread float64) float64) {
	if v.ranges == nil {
		v.ranges = make([]float64, v.beams)
	}
	width := 2 * math.Pi / float64(v.beams)
	for _, beam := range v.inView {
		v.ranges[beam] = distance(lens, float64(beam)*width, width)
	}
}

// obstacle returns the distance over the floor to the obstacle that a ray meets, or +Inf.
func (v *mountedView) obstacle(r ray) float64 {
	metres, level := v.ranges[r.beam], float64(r.level)
	if height := v.aboveFloor*level + metres*float64(r.up); height >= 0 && height <= wallHeight*level {
		return metres
	}
	return math.Inf(1)
}

func (v *mountedView) drawObstacles(pixels []byte) {
	for i, r := range v.rays {
		if metres := v.obstacle(r); metres < math.Inf(1) {
			grey := byte(120 + 130/(1+metres)) // nearer is brighter
			pixels[3*i], pixels[3*i+1], pixels[3*i+2] = grey, grey, grey
		}
	}
}

// hidden reports whether an obstacle comes before the place some metres along a pixel's ray.
func (v *mountedView) hidden(pixel int, metres float64) bool {
	const beamError = 0.01 // a beam has a width, so it meets a slanting wall early
	r := v.rays[pixel]
	return v.ranges != nil && v.obstacle(r) < metres*float64(r.level)*(1-beamError)-onAWall
}

func (v *mountedView) drawBall(pixels []byte, centre triple, b Ball) {
	v.eachPixelNear(centre, b.Radius, func(pixel int) {
		along := v.rays[pixel].along(&centre)
		if along > nearestSeen && centre.dot(centre)-along*along < b.Radius*b.Radius && !v.hidden(pixel, along) {
			pixels[3*pixel], pixels[3*pixel+1], pixels[3*pixel+2] = b.Color.B, b.Color.G, b.Color.R
		}
	})
}

// eachPixelNear visits at least those pixels whose rays pass through a sphere.
func (v *mountedView) eachPixelNear(centre triple, radius float64, visit func(pixel int)) {
	metres := centre.length()
	for top := 0; top < v.height; top += tileSide {
		for left := 0; left < v.width; left += tileSide {
			bottom, right := min(top+tileSide, v.height), min(left+tileSide, v.width)
			first, last := v.rays[top*v.width+left].direction(), v.rays[(bottom-1)*v.width+right-1].direction()
			span := triple{last[0] - first[0], last[1] - first[1], last[2] - first[2]}.length()
			along := max(0, centre.dot(first))
			if reach := radius + 2*span*metres; metres*metres-along*along > reach*reach {
				continue
			}
			for row := top; row < bottom; row++ {
				for column := left; column < right; column++ {
					visit(row*v.width + column)
				}
			}
		}
	}
}

// neighbours returns a pixel in the same row as this one, and one in the same column.
func (v *mountedView) neighbours(pixel int) (beside, below int) {
	beside, below = pixel+1, pixel+v.width
	if beside%v.width == 0 {
		beside = pixel - 1
	}
	if below >= len(v.rays) {
		below = pixel - v.width
	}
	return beside, below
}
