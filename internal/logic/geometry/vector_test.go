package geometry

import (
	"math"
	"testing"
)

func TestArithmeticGivesKnownResults(t *testing.T) {
	a, b := Vector{2, -3, 6}, Vector{5, 7, -11}
	for name, c := range map[string]struct{ got, want any }{
		"plus":        {a.Plus(b), Vector{7, 4, -5}},
		"minus":       {a.Minus(b), Vector{-3, -10, 17}},
		"times":       {a.Times(-2), Vector{-4, 6, -12}},
		"plus scaled": {a.PlusScaled(2, b), Vector{12, 11, -16}},
		"dot":         {a.Dot(b), -77.0},
		"cross":       {a.Cross(b), Vector{-9, 52, 29}},
		"length":      {a.Length(), 7.0},
		"largest":     {b.Largest(), 11.0},
		"round trip":  {From(a.Vec3()), a},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestTimesKeepsTheSignOfZero(t *testing.T) {
	if got := (Vector{}).Times(-1); !math.Signbit(got[0]) {
		t.Errorf("got %v, where recorded behaviours hold -0", got)
	}
}
