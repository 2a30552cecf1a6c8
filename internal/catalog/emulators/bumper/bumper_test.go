package bumper

import (
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/scenery/plane"
)

func TestItIsPressedByWhatReachesItsBar(t *testing.T) {
	for wall, want := range map[plane.Wall]bool{
		{From: 0.003 - 1i, To: 0.003 + 1i}:   true,
		{From: 0.006 - 1i, To: 0.006 + 1i}:   false,
		{From: -0.01 - 1i, To: -0.01 + 1i}:   true,  // it is pushed in
		{From: 0.002 + 0.09i, To: 1 + 0.09i}: true,  // a wall's end, near the bar's
		{From: -1 - 0.11i, To: 1 - 0.11i}:    false, // alongside
	} {
		scene, high := plane.Scene{Walls: []plane.Wall{wall}}, false
		newBar(func(angle, spread float64) float64 { return scene.Range(0, angle, spread) }, func(_ time.Duration, level bool) { high = level }, 0.2).Advance(time.Second)
		if high == want {
			t.Errorf("%v: pressed is %v", wall, !high)
		}
	}
}
