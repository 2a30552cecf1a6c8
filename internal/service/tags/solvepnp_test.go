//go:build opencv && gocv_calib3d

package tags

import (
	"math"
	"math/rand/v2"
	"testing"

	"gocv.io/x/gocv"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/types/vision"
)

// solvePnP is OpenCV's pose for a tag's corners, turned from its camera's axes into ours.
func solvePnP(t *testing.T, tag vision.Tag, size float32, l camera.Lens) pose {
	matrix := func(rows int, values ...float64) gocv.Mat {
		m := gocv.NewMatWithSize(rows, len(values)/rows, gocv.MatTypeCV64F)
		t.Cleanup(func() { _ = m.Close() })
		for i, value := range values {
			m.SetDoubleAt(i/m.Cols(), i%m.Cols(), value)
		}
		return m
	}
	var pixels []gocv.Point2f
	for _, c := range tag.Corners {
		pixels = append(pixels, gocv.Point2f{X: float32(c.X - 0.5), Y: float32(c.Y - 0.5)})
	}
	h := size / 2
	object := gocv.NewPoint3fVectorFromPoints([]gocv.Point3f{{Y: -h, Z: -h}, {Y: h, Z: -h}, {Y: h, Z: h}, {Y: -h, Z: h}})
	defer object.Close()
	image := gocv.NewPoint2fVectorFromPoints(pixels)
	defer image.Close()
	turn, shift := matrix(3, 0, 0, 0), matrix(3, 0, 0, 0)
	if !gocv.SolvePnP(object, image, matrix(3, l.FX, 0, l.CX, 0, l.FY, l.CY, 0, 0, 1), matrix(1, l.Distortion[:]...), &turn, &shift, false, 0) {
		t.Fatal("solvePnP failed")
	}
	column := func(m gocv.Mat) vector { return vector{m.GetDoubleAt(0, 0), m.GetDoubleAt(1, 0), m.GetDoubleAt(2, 0)} }
	rightDownAhead := axes{{0, -1, 0}, {0, 0, -1}, {1, 0, 0}}
	return pose{rightDownAhead.outer(column(shift)), rightDownAhead.outerAxes(unturned.turned(column(turn)))}
}

// OpenCV shares nothing with the simulator, so this also checks how that bends its rays.
func TestPosesAreThoseOfOpenCV(t *testing.T) {
	config := plainCamera()
	config.Lens = &realLens
	l, _ := scaleLens(config.Lens, 640, 480)
	shoot, random := studio(t, config), rand.New(rand.NewPCG(5, 5))
	var place, angle, samePlace, sameAngle float64
	for range 30 {
		drawn := randomTag(random, camera.Mount{})
		drawn.Size, drawn.Yaw = 0.1*(0.5+drawn.X), math.Pi-math.Copysign(0.5, drawn.Y) // so that one pose fits clearly best
		found := findIn(t, sized(drawn.Size), shoot(drawn), config)
		if len(found) != 1 {
			t.Fatalf("%+v gave %+v", drawn, found)
		}
		got, want := found[0], solvePnP(t, found[0], float32(drawn.Size), realLens)
		q, w := got.Orientation, want.axes.quaternion()
		place = max(place, vector{got.Position.X, got.Position.Y, got.Position.Z}.Minus(want.centre).Length()/want.centre.Length())
		angle = max(angle, 2*math.Acos(min(1, math.Abs(q.W*w.W+q.X*w.X+q.Y*w.Y+q.Z*w.Z))))

		var corners [4]complex128 // the library's, without measuring the edges again
		for i, c := range got.Corners {
			corners[i], _ = l.ideal(pixelOf(c))
		}
		same, _, _ := solvePose(corners, l.fx)
		samePlace = max(samePlace, same.centre.Times(drawn.Size).Minus(want.centre).Length())
		sameAngle = max(sameAngle, same.axes.angleTo(want.axes))
	}
	t.Logf("at worst %.2f%% and %.2f°; from the same corners, %.3f mm and %.3f°", 100*place, angle*180/math.Pi, 1000*samePlace, sameAngle*180/math.Pi)
	if !(place < 0.015 && angle < 0.05 && samePlace < 0.0005 && sameAngle < 0.003) {
		t.Fail()
	}
}
