package turn

import (
	"math"
	"slices"
	"testing"
	"time"
)

// FuzzGatherer takes each three bytes for a step, a distance and a pause.
func FuzzGatherer(f *testing.F) {
	f.Add(slices.Repeat([]byte{20, 9, 1}, 800), true)
	f.Add(slices.Repeat([]byte{255, 0, 200, 3, 1, 0}, 50), false)
	f.Fuzz(func(t *testing.T, data []byte, upsideDown bool) {
		g := newGatherer(Settings{UpsideDown: upsideDown}, Optics{Parallax: 10})
		var s Sample
		for b := range slices.Chunk(data[:len(data)/3*3], 3) {
			step := float64(int8(b[0]))
			s = Sample{math.Mod(s.Angle+step*step*step/4000+720, 360), 10 / float64(b[1]), s.Time + time.Duration(b[2])*100*time.Microsecond}
			scan, _ := g.add(s)
			if scan.Ranges == nil {
				continue
			}
			if len(scan.Ranges) != slotsPerTurn || slices.Contains(scan.Ranges, 0) || scan.Time > s.Time || scan.TimeStep > 0 != upsideDown {
				t.Fatalf("got %+v", scan)
			}
		}
	})
}
