package plane

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/cognet-robot/cognet/types/body"
)

var (
	disc = Outline{Radius: 0.1}
	box  = Outline{Corners: []complex128{0.3 + 0.1i, -0.1 + 0.1i, -0.1 - 0.1i, 0.3 - 0.1i}}
	// fork has a notch, 0.1 m wide and deep, in its front.
	fork = Outline{Corners: []complex128{0.2 + 0.1i, -0.1 + 0.1i, -0.1 - 0.1i, 0.2 - 0.1i, 0.2 - 0.05i, 0.1 - 0.05i, 0.1 + 0.05i, 0.2 + 0.05i}}

	ahead = Scene{Walls: []Wall{{1 - 1i, 1 + 1i}}}
)

func post(at complex128, radius float64) Scene { return Scene{Posts: []Post{{at, radius}}} }

func TestABeamMeetsTheNearestPointWithinIt(t *testing.T) {
	none := math.Inf(1)
	for name, c := range map[string]struct {
		scene                 Scene
		bearing, spread, want float64
	}{
		"a wall ahead":         {ahead, 0, 0.01, 1},
		"a wall at an angle":   {ahead, 0.6, 0.2, 1 / math.Cos(0.5)},
		"past its end":         {ahead, 0.9, 0.2, none},
		"a wall behind":        {ahead, math.Pi, math.Pi - 0.01, none},
		"a post ahead":         {post(2, 0.5), 0, 0.01, 1.5},
		"a post to the left":   {post(2i, 0.5), math.Pi / 2, 0.01, 1.5},
		"not to the right":     {post(2i, 0.5), -math.Pi / 2, 0.01, none},
		"a post behind":        {post(-2, 0.5), 0, 1e-9, none},
		"the side of a post":   {post(2+0.3i, 0.5), 0, 1e-9, 1.6},
		"beside a post":        {post(2+0.6i, 0.5), 0, 1e-9, none},
		"from within one":      {post(-0.1, 0.5), 0, 0.01, 0},
		"a post before a wall": {Scene{ahead.Walls, []Post{{0.5, 0.1}}}, 0, 0.01, 0.4},
	} {
		if got := c.scene.Range(0, c.bearing, c.spread); got != c.want && !(math.Abs(got-c.want) < 1e-6) {
			t.Errorf("%s: got %g, want %g", name, got, c.want)
		}
	}
}

func TestClearanceIsFromTheOutline(t *testing.T) {
	for name, c := range map[string]struct {
		scene   Scene
		outline Outline
		pose    body.Pose
		want    float64
	}{
		"round":            {ahead, disc, body.Pose{}, 0.9},
		"the front":        {ahead, box, body.Pose{}, 0.7},
		"the back":         {ahead, box, body.Pose{Heading: math.Pi}, 0.9},
		"a corner":         {ahead, box, body.Pose{Heading: math.Pi / 4}, 1 - 0.4/math.Sqrt2},
		"a wall's end":     {ahead, box, body.Pose{X: 0.9, Y: 1.5}, 0.4},
		"a post":           {post(0.5i, 0.1), box, body.Pose{}, 0.3},
		"in the notch":     {post(0.18, 0.02), fork, body.Pose{}, 0.03},
		"across a wall":    {ahead, box, body.Pose{X: 0.9}, 0},
		"over a thin post": {post(0.1, 0.01), box, body.Pose{}, 0},
	} {
		if got := c.scene.Clearance(c.outline, c.pose).Metres; math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: got %g, want %g", name, got, c.want)
		}
	}
}

// step moves a pose as far as the scene lets it.
func step(s Scene, o Outline, from body.Pose, ahead, left, turn float64) body.Pose {
	share, _ := s.Free(o, from, ahead, left, turn)
	return Advance(from, share*ahead, share*left, share*turn)
}

func TestABodyStopsAtItsOutlineAtAnySpeedAndBacksOff(t *testing.T) {
	for _, stride := range []float64{0.0003, 0.0037, 0.01, 0.123, 5} {
		for _, s := range []Scene{ahead, post(1.001, 0.001)} {
			var pose body.Pose
			for range int(2/stride) + 2 {
				pose = step(s, box, pose, stride, 0, 0)
			}
			if math.Abs(pose.X-0.7) > 2*skin || s.Clearance(box, pose).Metres != 0 {
				t.Errorf("by %g m at a time it got to %g", stride, pose.X)
			}
			if back := step(s, box, pose, -stride, 0, 0); back.X != pose.X-stride {
				t.Errorf("it backed from %g to %g", pose.X, back.X)
			}
		}
	}
}

func TestOnlyARoundBodyTurnsOnTheSpotAgainstAWall(t *testing.T) {
	if got := step(ahead, disc, step(ahead, disc, body.Pose{}, 2, 0, 0), 0, 0, 1); got.Heading != 1 {
		t.Errorf("the round one turned by %g", got.Heading)
	}
	if got := step(ahead, box, step(ahead, box, body.Pose{}, 2, 0, 0), 0, 0, 1); got.Heading > 0.001 {
		t.Errorf("the box turned by %g", got.Heading)
	}
}

func TestABodyThatStartsInAnObstacleCanOnlyLeaveIt(t *testing.T) {
	for _, o := range []Outline{disc, box} {
		from := body.Pose{X: 0.95}
		if in, out := step(ahead, o, from, 0.5, 0, 0), step(ahead, o, from, -0.5, 0, 0); in != from || math.Abs(out.X-0.45) > 1e-9 {
			t.Errorf("%v went in to %g and out to %g", o, in.X, out.X)
		}
	}
}

func TestNoWalkLeavesARoomOrEntersAPost(t *testing.T) {
	room := Scene{Walls: []Wall{{-1 - 1i, 1 - 1i}, {1 - 1i, 1 + 1i}, {1 + 1i, -1 + 1i}, {-1 + 1i, -1 - 1i}}, Posts: []Post{{0.6 + 0.5i, 0.05}}}
	random := rand.New(rand.NewPCG(1, 2))
	var pose body.Pose
	var touches int
	for range 2000 {
		pose = step(room, box, pose, random.NormFloat64()/3, random.NormFloat64()/3, random.NormFloat64())
		origin, facing := complex(pose.X, pose.Y), cmplx.Rect(1, pose.Heading)
		for _, corner := range box.Corners {
			if at := origin + corner*facing; max(math.Abs(real(at)), math.Abs(imag(at))) >= 1 {
				t.Fatalf("a corner is at %v", at)
			}
		}
		centre := (room.Posts[0].At - origin) / facing
		if math.Hypot(max(math.Abs(real(centre)-0.1)-0.2, 0), max(math.Abs(imag(centre))-0.1, 0)) <= 0.05 {
			t.Fatalf("the post is at %v on the body", centre)
		}
		if room.Clearance(box, pose).Metres == 0 {
			touches++
		}
	}
	if touches < 200 {
		t.Errorf("only %d steps touched anything", touches)
	}
}
