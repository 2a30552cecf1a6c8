package tags

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/drivers/camera"
)

// realLens is what OpenCV's sample calibration found for a real camera.
var realLens = camera.Lens{Width: 640, Height: 480, FX: 535.9, FY: 535.9, CX: 342.3, CY: 235.6, Distortion: [5]float64{-0.266, -0.0386, 0.0018, -0.0003, 0.238}}

// facing returns a tag at a place that faces the camera, and is then turned about a vector.
func facing(centre, turn vector) pose {
	return pose{centre, unturned.turned(vector{0, 0, math.Pi}).turned(turn)}
}

func (p pose) corners() (corners [4]complex128) {
	for i, corner := range square {
		at := p.centre.Plus(p.axes.outer(corner))
		corners[i] = complex(-at[1]/at[0], -at[2]/at[0])
	}
	return corners
}

func randomPose(random *rand.Rand, lean float64) pose {
	between := func(most float64) float64 { return most * (2*random.Float64() - 1) }
	far := 3 + 20*random.Float64()
	p := facing(vector{far, between(far / 3), between(far / 4)}, vector{between(math.Pi), 0, 0})
	p.axes = p.axes.turned(vector{0, between(lean), between(lean)})
	return p
}

func TestExactCornersGiveTheExactPose(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	poses := []pose{facing(vector{5, 0, 0}, vector{}), facing(vector{0.8, 0, 0}, vector{0, 0, 1.2})}
	for range 200 {
		poses = append(poses, randomPose(random, 0.7))
	}
	for _, want := range poses {
		got, _, ok := solvePose(want.corners(), 500)
		if !ok || got.centre.Minus(want.centre).Length() > 1e-4 || got.axes.angleTo(want.axes) > 1e-3 {
			t.Fatalf("got %v, %t, want %v", got, ok, want)
		}
	}
}

func TestAngleErrorCoversATagThatSeemsToLeanTheOtherWay(t *testing.T) {
	const focal, trials = 500, 500
	random := rand.New(rand.NewPCG(2, 2))
	flipped, uncovered := 0, 0
	for range trials {
		want := randomPose(random, 0.4)
		corners := want.corners()
		for i := range corners {
			corners[i] += complex(random.NormFloat64(), random.NormFloat64()) * cornerNoise / focal
		}
		got, angleError, _ := solvePose(corners, focal)
		wrong := got.axes.angleTo(want.axes)
		if wrong > 0.3 {
			flipped++
		}
		if wrong > angleError {
			uncovered++
		}
		if wrong > 0.3 && wrong > 1.2*angleError {
			t.Errorf("a pose is wrong by %.2f rad, and admits to %.2f", wrong, angleError)
		}
	}
	if t.Logf("%d flipped, %d not covered", flipped, uncovered); flipped < 5 || uncovered > trials/25 {
		t.Fail()
	}
	if _, angleError, _ := solvePose(facing(vector{3, 0, 0}, vector{}).corners(), focal); angleError > 0.02 {
		t.Errorf("a near tag that is seen head on has an error of %g rad", angleError)
	}
}

func TestCornersThatAreNoTagGiveNoPose(t *testing.T) {
	mirrored := facing(vector{5, 0, 0}, vector{0, 0, 3}).corners()
	for _, corners := range [][4]complex128{{}, {0, 0.1, 0.2, 0.3}, {cmplx.NaN()}, mirrored} {
		if got, _, ok := solvePose(corners, 500); ok {
			t.Errorf("%v gave %v", corners, got)
		}
	}
}

func TestAQuaternionIsHalfTheTurn(t *testing.T) {
	for _, about := range []vector{{0.1, 0.2, 0.3}, {3, 0.1, 0.2}, {0.2, -3, 0.1}, {0.1, 0.2, -3}} {
		sin, cos := math.Sincos(about.Length() / 2)
		q := unturned.turned(about).quaternion()
		if math.Abs(q.W-cos) > 1e-12 || (vector{q.X, q.Y, q.Z}).Minus(unit(about).Times(sin)).Length() > 1e-12 {
			t.Errorf("%v gave %+v", about, q)
		}
	}
}

func TestALensIsScaledAboutThePicturesCorner(t *testing.T) {
	half, err := scaleLens(&realLens, 320, 240)
	if want := complex(171.4, 118.05); err != nil || cmplx.Abs(half.pixel(0)-want) > 1e-9 || half.fx != realLens.FX/2 {
		t.Fatalf("got %+v, %v", half, err)
	}
	for _, pixel := range []complex128{0, 320, 240i, 320 + 240i, 100 + 50i} {
		if ideal, ok := half.ideal(pixel); !ok || cmplx.Abs(half.pixel(ideal)-pixel) > 1e-3 {
			t.Errorf("%v does not come back: %v, %t", pixel, half.pixel(ideal), ok)
		}
	}
	half.distortion = [5]float64{-0.9}
	if ideal, ok := half.ideal(0); ok {
		t.Errorf("no ray reaches that corner, but got %v", ideal)
	}
}

func TestALensThatCannotServeSaysWhy(t *testing.T) {
	for want, l := range map[string]*camera.Lens{"not known": nil, "above zero": {Width: 16, Height: 9}, "640×480, which is another shape": &realLens} {
		if err := LensProblem(l, 1280, 720); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := LensProblem(&camera.Lens{Width: 1280, Height: 720, FX: 900, FY: 900}, 848, 480); err != nil {
		t.Error(err)
	}
}
