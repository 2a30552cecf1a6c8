package base

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/internal/sim/chassis"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

func names(letters string) (wheels []string) {
	for _, letter := range letters {
		wheels = append(wheels, string(letter))
	}
	return wheels
}

// samples returns a sound config for each layout.
func samples() map[string]Config {
	all := map[string]Config{
		"mecanum":      {Kind: "mecanum", Left: names("ab"), Right: names("cd"), Track: 0.2, Wheelbase: 0.16},
		"three omni":   {Kind: "omni", Wheels: names("abc"), Angles: []float64{1.047, 3.142, 5.236}, BaseRadius: 0.125},
		"five omni":    {Kind: "omni", Wheels: names("abcde"), Angles: []float64{-0.3, 2.9, 0.8, -2, 2.1}, BaseRadius: 0.3},
		"car":          {Kind: "ackermann", Wheels: names("a"), Steering: "s", Wheelbase: 0.2, MaxSteer: 0.45},
		"car of sides": {Kind: "ackermann", Left: names("a"), Right: names("b"), Track: 0.18, Steering: "s", Wheelbase: 0.2, MaxSteer: 1.2},
	}
	for name, c := range all {
		c.WheelRadius, c.MaxSpeed, c.MaxTurn = 0.05, 0.8, 3
		all[name] = c
	}
	return all
}

func eachSample(t *testing.T, test func(t *testing.T, c Config, b Base)) {
	for name, c := range samples() {
		t.Run(name, func(t *testing.T) {
			Check(c, func(key, problem string) { t.Fatalf("%s: %s", key, problem) })
			b, _ := New(c)
			test(t, c, b)
		})
	}
}

// draw returns a number from -most to most, with the same bits on every CPU.
func draw(r *rand.Rand, most float64) float64 {
	return float64(float64(r.IntN(2_000_001)-1_000_000) / 1e6 * most)
}

func drawCommand(r *rand.Rand, groups int) (want drive.Twist, ceilings []float64) {
	for range groups {
		ceilings = append(ceilings, 16+draw(r, 15))
	}
	scale := []float64{0.1, 1, 1, 1e307}[r.IntN(4)]
	return drive.Twist{Linear: draw(r, scale), Angular: draw(r, 5*scale), Lateral: draw(r, scale)}, ceilings
}

// travel is what Forward takes after a second of these commands.
func travel(c Config, commands []joint.Command) (rolled []float64) {
	for _, command := range commands {
		rolled = append(rolled, float64(command.Velocity*c.WheelRadius)+command.Position)
	}
	return rolled
}

func TestABaseKeepsItsCurveAndGoesAsFastAsItMay(t *testing.T) {
	eachSample(t, func(t *testing.T, c Config, b Base) {
		random, commands := rand.New(rand.NewPCG(2, 2)), make([]joint.Command, len(b.Groups()))
		for range 2000 {
			want, ceilings := drawCommand(random, len(commands))
			got := b.Limit(want, ceilings)
			b.Inverse(got, commands)

			if c.Steering != "" {
				most := math.Abs(want.Linear) / c.Wheelbase * math.Tan(c.MaxSteer)
				want = drive.Twist{Linear: want.Linear, Angular: max(-most, min(want.Angular, most))}
			}
			used := max(math.Abs(got.Angular)/c.MaxTurn, math.Hypot(got.Linear, got.Lateral)/c.MaxSpeed) // of the nearest limit
			for i, command := range commands {
				used = max(used, math.Abs(command.Velocity)/min(ceilings[i], c.MaxSpeed/c.WheelRadius))
			}
			share := got.Linear / want.Linear
			switch {
			case share <= 0 || share > 1 || !near(got.Angular, share*want.Angular) || !near(got.Lateral, share*want.Lateral):
				t.Fatalf("%+v became another curve, %+v", want, got)
			case used > 1+1e-9 || share < 1 && !near(used, 1):
				t.Fatalf("%+v within %v gave %+v, which uses %g of a limit", want, ceilings, got, used)
			}
			if dx, dy, turn := b.Forward(travel(c, commands)); !near(dx, got.Linear) || !near(dy, got.Lateral) || !near(turn, got.Angular) {
				t.Fatalf("the commands for %+v give %g, %g, %g", got, dx, dy, turn)
			}
		}
	})
}

// The wheels' travel is drawn freely, so that they disagree as slipping ones do.
func TestOdometryAgreesWithTheSimulatorsChassis(t *testing.T) {
	eachSample(t, func(t *testing.T, c Config, b Base) {
		chassis, err := chassis.New(emulate.Drive{
			Kind: c.Kind, Left: c.Left, Right: c.Right, Track: c.Track,
			Wheels: c.Wheels, Steering: c.Steering, Wheelbase: c.Wheelbase, BaseRadius: c.BaseRadius, Angles: c.Angles,
		})
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(3, 3))
		for range 200 {
			var rolled []float64
			for range b.Groups() {
				rolled = append(rolled, draw(random, 1))
			}
			dx, dy, turn := b.Forward(rolled)
			ahead, left, round := chassis.Move(rolled[:len(chassis.Wheels)], rolled[len(chassis.Wheels):])
			if !near(dx, ahead) || !near(dy, left) || !near(turn, round) {
				t.Fatalf("%v gives %g, %g, %g, but moves the chassis %g, %g, %g", rolled, dx, dy, turn, ahead, left, round)
			}
		}
	})
}

func TestACarStandsStillWhenItIsNotToRoll(t *testing.T) {
	b, _ := New(samples()["car of sides"])
	spin, commands := drive.Twist{Angular: 1, Lateral: 1}, slices.Repeat([]joint.Command{{Move: true}}, 3)
	b.Inverse(spin, commands)
	if got := b.Limit(spin, []float64{9, 9, 9}); got != (drive.Twist{}) || !slices.Equal(commands, make([]joint.Command, 3)) {
		t.Errorf("got %+v and %+v", got, commands)
	}
}

func TestABaseDoesNotAllocate(t *testing.T) {
	eachSample(t, func(t *testing.T, _ Config, b Base) {
		numbers, commands := slices.Repeat([]float64{1}, len(b.Groups())), make([]joint.Command, len(b.Groups()))
		if n := alloctest.Count(100, func() {
			b.Inverse(b.Limit(drive.Twist{Linear: 1, Angular: 1, Lateral: 1}, numbers), commands)
			b.Forward(numbers)
		}); n != 0 {
			t.Errorf("%d allocations", n)
		}
	})
}

// scripts/checks.d/portable.sh also runs this test as arm64 and armv7.
func TestBasesAreTheSameOnEveryCPU(t *testing.T) {
	for name, golden := range map[string]uint64{
		"mecanum": 0xea0aaea94f046527, "three omni": 0x46fb2e7ffb3a86b8, "five omni": 0xbd13aa964f604e3a,
		"car": 0x9a2643143b09a2d8, "car of sides": 0xa80496d4698e5a8e,
	} {
		c, random, hash := samples()[name], rand.New(rand.NewPCG(4, 4)), fnv.New64a()
		b, _ := New(c)
		commands := make([]joint.Command, len(b.Groups()))
		for range 500 {
			got := b.Limit(drawCommand(random, len(commands)))
			b.Inverse(got, commands)
			rolled := travel(c, commands)
			dx, dy, turn := b.Forward(rolled)
			for _, x := range append(rolled, got.Linear, got.Angular, got.Lateral, b.Fastest(got), dx, dy, turn) {
				hash.Write(binary.LittleEndian.AppendUint64(nil, math.Float64bits(x)))
			}
		}
		if got := hash.Sum64(); got != golden {
			t.Errorf("%s: results hash to %#x, want %#x; old recordings would no longer replay", name, got, golden)
		}
	}
}
