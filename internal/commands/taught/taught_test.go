package taught

import (
	"math"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/logic/smooth"
)

// recordedAt50Hz has a joint that moves as a function says, and one that stands.
func recordedAt50Hz(seconds int, position func(t float64) float64) Recorded {
	r := Recorded{}
	for i := range 50 * seconds {
		t := float64(i) / 50
		r["lead"], r["wrist"] = append(r["lead"], reading{100 + t, position(t)}), append(r["wrist"], reading{100 + t, 0.5})
	}
	return r
}

func TestTheMotionIsKeptAndTheStillnessAroundItIsNot(t *testing.T) {
	r := recordedAt50Hz(20, func(t float64) float64 { return max(0, min(t-5, 2)) / 2 })
	pairs, err := r.Match([]string{"elbow", "wrist"}, []string{"elbow=lead", "wrist"})
	if err != nil {
		t.Fatal(err)
	}
	trajectory, err := r.Trajectory(pairs, 0.5)
	if err != nil {
		t.Fatal(err)
	}
	if err := smooth.Check(trajectory, []string{"elbow", "wrist"}); err != nil {
		t.Fatal(err)
	}
	points := trajectory.Points
	first, middle, last := points[0], points[len(points)/2], points[len(points)-1]
	if first.Positions[0] != 0 || math.Abs(middle.Positions[0]-0.5) > 0.03 || last.Positions[0] != 1 || last.Positions[1] != 0.5 || math.Abs(last.Time-5.1) > 0.15 {
		t.Errorf("it goes from %v by %v to %v", first, middle, last)
	}
}

func TestWhatCannotBePlayedIsExplained(t *testing.T) {
	r := recordedAt50Hz(600, math.Sin)
	for want, c := range map[string]struct{ arm, wanted []string }{
		"pair them with --joint":  {arm: []string{"elbow"}},
		`no arm joint "lead"`:     {[]string{"elbow"}, []string{"lead"}},
		`has no joint "elbow"`:    {[]string{"elbow"}, []string{"elbow"}},
		"named twice":             {[]string{"elbow"}, []string{"elbow=lead", "elbow=wrist"}},
		"none of wrist moves":     {arm: []string{"wrist"}},
		"a trajectory holds 500 ": {arm: []string{"lead"}},
	} {
		pairs, err := r.Match(c.arm, c.wanted)
		if err == nil {
			_, err = r.Trajectory(pairs, 1)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
