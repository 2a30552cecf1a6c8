package geometry

import (
	"math"
	"testing"
)

func TestEulerAnglesTurnByYawThenPitchThenRoll(t *testing.T) {
	const quarter = math.Pi / 2
	half := math.Sqrt(0.5)
	for name, c := range map[string]struct{ got, want Rotation }{
		"none":           {Euler(0, 0, 0), Rotation{W: 1}},
		"roll":           {Euler(quarter, 0, 0), Rotation{half, Vector{half, 0, 0}}},
		"pitch":          {Euler(0, quarter, 0), Rotation{half, Vector{0, half, 0}}},
		"yaw":            {Euler(0, 0, quarter), Rotation{half, Vector{0, 0, half}}},
		"yaw and pitch":  {Euler(0, quarter, quarter), Rotation{0.5, Vector{-0.5, 0.5, 0.5}}},
		"pitch and roll": {Euler(quarter, quarter, 0), Rotation{0.5, Vector{0.5, 0.5, -0.5}}},
		"yaw and roll":   {Euler(-quarter, 0, -quarter), Rotation{0.5, Vector{-0.5, 0.5, -0.5}}},
	} {
		if math.Abs(c.got.W-c.want.W)+c.got.V.Minus(c.want.V).Length() > 1e-12 {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}
