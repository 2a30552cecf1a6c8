package base

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

func rover() Config {
	return Config{Left: []string{"left"}, Right: []string{"right"}, WheelRadius: 0.05, Track: 0.2, MaxSpeed: 0.8, MaxTurn: 4}
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestADifferentialBaseKeepsItsCurveAndGoesAsFastAsItMay(t *testing.T) {
	c := rover()
	b, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	commands := make([]joint.Command, 2)
	for range 2000 {
		want := drive.Twist{Linear: random.NormFloat64() / 2, Angular: 3 * random.NormFloat64(), Lateral: random.NormFloat64()}
		ceilings := []float64{1 + 30*random.Float64(), 1 + 30*random.Float64()}
		got, clamped := b.Limit(want, ceilings), c.Clamp(want)
		b.Inverse(got, commands)

		var used float64 // the share of its limit that the busiest wheel has
		for i, command := range commands {
			used = max(used, math.Abs(command.Velocity)/min(ceilings[i], c.MaxSpeed/c.WheelRadius))
		}
		share := got.Linear / clamped.Linear
		dx, dy, turn := b.Forward([]float64{commands[0].Velocity * c.WheelRadius, commands[1].Velocity * c.WheelRadius})
		switch {
		case share <= 0 || share > 1 || !near(got.Angular, share*clamped.Angular) || got.Lateral != 0:
			t.Fatalf("%+v became another curve, %+v", want, got)
		case used > 1+1e-9 || share < 1 && !near(used, 1):
			t.Fatalf("%+v within %v gave %+v, which uses %g of a wheel's limit", want, ceilings, got, used)
		case !near(dx, got.Linear) || dy != 0 || !near(turn, got.Angular):
			t.Fatalf("the wheels' speeds for %+v give %g, %g, %g", got, dx, dy, turn)
		}
	}
}

type withoutWheels struct{ Base }

func (withoutWheels) Groups() []Group { return nil }

func TestAnUnusableKindIsRefused(t *testing.T) {
	for want, kind := range map[string]Kind{
		"give yours another Name":    {Name: Differential, New: newDifferential},
		"has no New function":        {Name: "mine"},
		"returned nil":               {Name: "mine", New: func(Config) Base { return nil }},
		"has 0 groups":               {Name: "mine", New: func(Config) Base { return withoutWheels{} }},
		"one of other, differential": {Name: "other", New: newDifferential},
	} {
		c := rover()
		c.Kind = "mine"
		if _, err := New(c, kind); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
