package control

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cognet-robot/cognet/systems/base"
	motion "github.com/cognet-robot/cognet/types/drive"
)

// tunedDrivers returns a driver for each base that needs no world to ramp.
func tunedDrivers(t *testing.T) map[string]driver {
	drivers := map[string]driver{}
	for kind, c := range map[string]DriveConfig{
		"differential": {Left: []string{"a"}, Right: []string{"b"}, Track: 0.2},
		"mecanum":      {Left: []string{"a", "b"}, Right: []string{"c", "d"}, Track: 0.2, Wheelbase: 0.16},
		"omni":         {Wheels: []string{"a", "b", "c"}, Angles: []float64{1.05, 3.14, 5.24}, BaseRadius: 0.12},
	} {
		c.SetDefaults()
		c.Kind, c.WheelRadius = kind, 0.05
		b, err := base.New(base.Config(c))
		if err != nil {
			t.Fatal(err)
		}
		drivers[kind] = newDriver(Settings{Drive: &c}, b)
	}
	return drivers
}

func randomTwist(r *rand.Rand) motion.Twist {
	part := func(most float64) float64 { return float64(r.IntN(2)) * most * (2*r.Float64() - 1) }
	return motion.Twist{Linear: part(1), Angular: part(6), Lateral: part(1)}
}

func TestALowerMaxAccelNeverBrakesLessAndGainsNoFaster(t *testing.T) {
	const rounding = 1e-9
	for kind, plain := range tunedDrivers(t) {
		random, gentle := rand.New(rand.NewPCG(1, 2)), plain
		gentle.Tuned.MaxAccel = 0.1
		for range 2000 {
			last, want := plain.base.Limit(randomTwist(random), plain.readCeilings()), randomTwist(random)
			usual, got := plain.approach(last, want, 0, tick), gentle.approach(last, want, 0, tick)
			// Of the motion that it had, no more may be left than without the tuning.
			left := kept(last, got)
			excess, gained := difference(left, kept(left, usual)), difference(got, left)
			switch fastest := plain.base.Fastest; {
			case kind != "omni" && fastest(excess) > rounding:
				t.Fatalf("%s from %+v to %+v: braked to %+v, and untuned to %+v", kind, last, want, got, usual)
			case want == (motion.Twist{}) && fastest(difference(got, usual)) > rounding:
				t.Fatalf("%s from %+v to a standstill: %+v, and untuned %+v", kind, last, got, usual)
			case fastest(gained) > 0.1*tick.Seconds()+rounding:
				t.Fatalf("%s from %+v to %+v: gained %+v", kind, last, want, gained)
			case fastest(got) > plain.config.MaxSpeed+rounding || fastest(difference(got, last)) > plain.config.MaxAccel*tick.Seconds()+rounding:
				t.Fatalf("%s from %+v to %+v: %+v is beyond the config", kind, last, want, got)
			}
		}
	}
}

func TestATunedDriveArrivesAtTheWantedCurveWithinItsLimits(t *testing.T) {
	for kind, d := range tunedDrivers(t) {
		random := rand.New(rand.NewPCG(3, 4))
		d.Tuned = tuned{MaxSpeed: 0.2, MaxTurn: 0.5, MaxAccel: 0.5}
		var twist motion.Twist
		for range 100 {
			want := randomTwist(random)
			for range 100 {
				if twist = d.approach(twist, want, 0, tick); d.base.Fastest(twist) > 0.2001 || math.Abs(twist.Angular) > 0.5001 {
					t.Fatalf("%s: %+v is beyond the tuned limits", kind, twist)
				}
			}
			full := d.base.Limit(want, d.readCeilings())
			share := min(1, 0.2/d.base.Fastest(full), 0.5/math.Abs(full.Angular))
			if off := d.base.Fastest(difference(twist, base.Slow(full, 1, share))); off > 1e-9 {
				t.Fatalf("%s: asked for %+v, it settled at %+v", kind, want, twist)
			}
		}
	}
}

func TestNoTunedValueMakesTheDriveFaster(t *testing.T) {
	for kind, plain := range tunedDrivers(t) {
		for _, value := range []float64{100, math.Inf(1), math.NaN()} {
			d, last, want := plain, motion.Twist{Linear: 0.49}, motion.Twist{Linear: 9, Angular: 9}
			d.Tuned = tuned{value, value, value}
			if got, usual := d.approach(last, want, 0, tick), plain.approach(last, want, 0, tick); got != usual {
				t.Errorf("%s with limits of %v: %+v, not %+v", kind, value, got, usual)
			}
		}
	}
}
