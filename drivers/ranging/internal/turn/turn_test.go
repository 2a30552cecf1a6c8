package turn

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	ranging "github.com/cognet-robot/cognet/types/range"
)

var inf = math.Inf(1)

// spin feeds a gatherer a little over two turns of 100 ms, from 1 s on. A sample whose distance
// is NaN is lost. It returns the scan of the second turn, and what was said with it.
func spin(s Settings, step float64, distanceAt func(clockwise float64) float64) (scan ranging.Scan, err error) {
	g := newGatherer(s, Optics{RangeMin: 0.02, RangeMax: 12})
	for i := 0; float64(i)*step < 900; i++ {
		turned := 1 + float64(i)*step
		angle := math.Mod(turned, 360)
		if distance := distanceAt(angle); !math.IsNaN(distance) {
			if got, said := g.add(Sample{angle, distance, time.Second + seconds(turned/3600)}); got.Ranges != nil || said != nil {
				scan, err = got, said
			}
		}
	}
	return scan, err
}

// sector is one distance between two clockwise angles, and another elsewhere.
func sector(from, to, inside, outside float64) func(float64) float64 {
	return func(angle float64) float64 {
		if angle >= from && angle <= to {
			return inside
		}
		return outside
	}
}

// wantRanges checks that ranges first to last are inside, and all the others outside.
func wantRanges(t *testing.T, scan ranging.Scan, first, last int, inside, outside float64) {
	t.Helper()
	if len(scan.Ranges) != slotsPerTurn {
		t.Fatalf("the scan has %d ranges", len(scan.Ranges))
	}
	for i, got := range scan.Ranges {
		want := outside
		if i >= first && i <= last {
			want = inside
		}
		if got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
			t.Errorf("ranges[%d] is %v, want %v", i, got, want)
		}
	}
}

func TestAClockwiseTurnComesOutAnticlockwiseWithTheFrontLast(t *testing.T) {
	scan, err := spin(Settings{}, 0.25, sector(89.6, 90.4, 1, 5)) // on the right
	wantRanges(t, scan, 270, 270, 1, 5)
	if err != nil || scan.AngleMin != 0 || scan.AngleStep != math.Pi/180 || scan.RangeMin != 0.02 || scan.RangeMax != 12 {
		t.Errorf("got %v and %+v", err, scan)
	}
	if (scan.Time-1200*time.Millisecond).Abs() > time.Microsecond || (scan.TimeStep+100*time.Millisecond/360).Abs() > 2 {
		t.Errorf("the front is measured at %v, in steps of %v", scan.Time, scan.TimeStep)
	}
}

func TestUpsideDownTheTurnIsMirroredAndTheFrontFirst(t *testing.T) {
	scan, _ := spin(Settings{UpsideDown: true}, 0.25, sector(89.6, 90.4, 1, 5))
	wantRanges(t, scan, 90, 90, 1, 5)
	if (scan.Time-1100*time.Millisecond).Abs() > time.Microsecond || (scan.TimeStep-100*time.Millisecond/360).Abs() > 2 {
		t.Errorf("the front is measured at %v, in steps of %v", scan.Time, scan.TimeStep)
	}
}

func TestARangeIsItsNearestReturn(t *testing.T) {
	for _, at := range []float64{9.5, 9.75, 10, 10.25} {
		scan, _ := spin(Settings{}, 0.25, sector(at, at, 2, inf))
		wantRanges(t, scan, 350, 350, 2, inf)
	}
}

func TestCoarseSamplesLeaveNoGapAndTheNearerFillsIt(t *testing.T) {
	scan, err := spin(Settings{}, 2, sector(101, 101, 1, inf))
	if wantRanges(t, scan, 258, 260, 1, inf); err != nil {
		t.Error(err)
	}
}

func TestLostSamplesAreInvalidAndNeverFree(t *testing.T) {
	scan, err := spin(Settings{}, 0.5, sector(19.5, 24, math.NaN(), inf)) // one packet at the lowest speed
	if wantRanges(t, scan, 336, 340, math.NaN(), inf); !errors.Is(err, errLost) {
		t.Errorf("got %v", err)
	}
	if scan, err = spin(Settings{}, 0.5, sector(100, 200, math.NaN(), 3)); scan.Ranges != nil || !errors.Is(err, errLost) {
		t.Errorf("with over a quarter lost, got %v and %v", scan.Ranges, err)
	}
}

func TestAMaskIsInvalidAndWhatItHidesDoesNotSpread(t *testing.T) {
	for _, mask := range [][2]float64{{170 * degree, 200 * degree}, {-190 * degree, -160 * degree}} {
		scan, err := spin(Settings{Mask: [][2]float64{mask}}, 3, sector(160, 190, 0.05, 4))
		if wantRanges(t, scan, 170, 200, math.NaN(), 4); err != nil {
			t.Error(err)
		}
	}
	scan, _ := spin(Settings{Mask: [][2]float64{{10 * degree, 350 * degree}}, UpsideDown: true}, 1, sector(0, 0, 4, 4))
	wantRanges(t, scan, 10, 350, math.NaN(), 4)
}

func TestParallaxMakesNoGapAndHidesNoObstacle(t *testing.T) {
	g := newGatherer(Settings{}, Optics{Parallax: 10})
	var scan ranging.Scan
	for i := 1; scan.Ranges == nil; i++ {
		s := Sample{float64(i % 360), 2, time.Duration(i) * 500 * time.Microsecond}
		if s.Angle > 100 && s.Angle < 355 { // a sample with no return is reported 7° ahead
			s.Angle, s.Distance = math.Mod(s.Angle+7, 360), inf
		}
		scan, _ = g.add(s)
	}
	wantRanges(t, scan, 6, 258, inf, 2)
}

func TestMistakesInAMask(t *testing.T) {
	for mask, want := range map[string]string{
		"[[150, 210]]":                           "degrees: give radians, [2.618, 3.665]",
		"[[350, 10]]":                            "degrees: give radians, [-0.175, 0.175]",
		"[[-5, 5]]":                              "degrees: give radians, [-0.087, 0.087]",
		"[[2.8, -2.8]]":                          "[2.800, 3.483] for the rest",
		"[[6, 0.3]]":                             "[-0.283, 0.300] for the rest",
		"[[1, 1]]":                               "no width",
		"[[0, 3.2], [3.2, 6.28]]":                "whole turn",
		"[1, 2]":                                 "a list of 2 values",
		"[" + strings.Repeat("[1,2],", 33) + "]": "32 is the most",
	} {
		node, _ := yamlfile.Parse("robot.yaml", []byte("{port: p, mask: "+mask+"}"))
		if err := yamlfile.Decode(node, new(Settings)).Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", mask, err, want)
		}
	}
}
