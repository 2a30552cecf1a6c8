package avoid

import (
	"math"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/body"
)

func TestTheVerdictPlacesTheReturnThatLimitsTheSpeed(t *testing.T) {
	r := newRig(t, round(), lidar)
	r.pose = body.Pose{X: 1, Y: 2, Heading: math.Pi / 2}
	expect := func(want Verdict) {
		t.Helper()
		r.ask(ahead)
		if got, _ := engine.Get[Verdict](r.world, engine.Self); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	// Of these, the nearest is beside the way, and the first is further along it than the last.
	scan := scanOf(360, open)
	scan.Ranges[0], scan.Ranges[90], scan.Ranges[350] = 0.9, 0.3, 0.5
	r.set(lidar.Key, scan)
	expect(Verdict{"lidar sees something in the way", true, 1.09, 2.49})

	r.set(lidar.Key, scanOf(360, open))
	expect(Verdict{})

	r.set(lidar.Key, scanOf(360, func(float64) float64 { return math.NaN() }))
	expect(Verdict{Reason: unseenReason})
}
