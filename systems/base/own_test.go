package base_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/hil"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

// car has two driven rear wheels, and points its front ones with a servo.
type car struct{ base.Config }

const tightestCurve = 3 // rad/m

func (c car) Groups() []base.Group {
	return []base.Group{{Key: "left", Wheels: c.Left}, {Key: "right", Wheels: c.Right}, {Key: "kind", Wheels: []string{"steering"}, Steers: true}}
}

func (c car) Limit(want drive.Twist, ceilings []float64) drive.Twist {
	want = c.Clamp(want)
	most := math.Abs(want.Linear) * tightestCurve
	want = drive.Twist{Linear: want.Linear, Angular: max(-most, min(want.Angular, most))}
	return base.Slow(want, c.Fastest(want), min(c.MaxSpeed, ceilings[0]*c.WheelRadius, ceilings[1]*c.WheelRadius))
}

func (c car) Fastest(t drive.Twist) float64 {
	return math.Abs(t.Linear) + math.Abs(t.Lateral) + float64(math.Abs(t.Angular)*c.Track/2)
}

func (c car) Inverse(t drive.Twist, commands []joint.Command) {
	turn := float64(t.Angular * c.Track / 2)
	commands[0] = joint.Command{Move: true, Velocity: (t.Linear - turn) / c.WheelRadius}
	commands[1] = joint.Command{Move: true, Velocity: (t.Linear + turn) / c.WheelRadius}
	commands[2] = joint.Command{Move: true, Position: portable.Atan2(t.Angular*wheelbase/t.Linear, 1)}
}

func (c car) Forward(rolled []float64) (dx, dy, turn float64) {
	dx = (rolled[0] + rolled[1]) / 2
	sin, cos := portable.Sincos(rolled[2])
	return dx, 0, dx * sin / cos / wheelbase
}

func carChassis(c emulate.Drive) emulate.Chassis {
	return emulate.Chassis{
		Wheels: slices.Concat(c.Left, c.Right), Steering: []string{"steering"},
		Move: func(rolled, angles []float64) (ahead, left, turn float64) {
			ahead = (rolled[0] + rolled[1]) / 2
			return ahead, 0, ahead * math.Tan(angles[0]) / wheelbase
		},
	}
}

var (
	ownBases     = robot.Extensions{Bases: []base.Kind{rollersKind, {Name: "car", New: func(c base.Config) base.Base { return car{c} }}}}
	ownEmulators = emulate.Own{Bases: []emulate.BaseEmulator{rollersEmulator, {Kind: "car", New: carChassis}}}
)

func TestOwnBasesDrive(t *testing.T) {
	for _, c := range []struct {
		file string
		set  []string
	}{
		{"sideways.yaml", nil},
		{"sideways.yaml", []string{"motors.base.joints.front_left={address: 0x80, id: 1, mode: duty, full_speed: 20, counts_per_turn: null}"}},
		{"steering.yaml", nil},
	} {
		result := hil.Run(t.Context(), "testdata/"+c.file, hil.Options{Extensions: ownBases, Emulators: ownEmulators, Set: c.set})
		if result.Outcome != hil.Passed {
			t.Errorf("with %v: %v", c.set, result)
		}
	}
}

func soak(t *testing.T, config string, own robot.Extensions, seeds int) []hil.Finding {
	t.Helper()
	result, err := hil.Soak(t.Context(), "testdata/"+config, hil.SoakOptions{Extensions: own, Emulators: ownEmulators, Seeds: seeds, Out: t.TempDir()})
	if err != nil || result.Seeds != seeds {
		t.Fatalf("got %+v, %v", result, err)
	}
	return result.Findings
}

func TestOwnBasesSurviveASoak(t *testing.T) {
	for _, config := range []string{"rollers.yaml", "car.yaml"} {
		if findings := soak(t, config, ownBases, 3); len(findings) > 0 {
			t.Errorf("%s: %+v", config, findings)
		}
	}
}

// Each of these has one mistake that no rule of stopping would notice.
type (
	ignoresCeilings struct{ rollers }
	drivesMirrored  struct{ rollers }
	countsMirrored  struct{ rollers }
)

func (b ignoresCeilings) Limit(want drive.Twist, _ []float64) drive.Twist {
	return b.rollers.Limit(want, []float64{100, 100, 100, 100})
}

func (b drivesMirrored) Inverse(t drive.Twist, commands []joint.Command) {
	t.Lateral = -t.Lateral
	b.rollers.Inverse(t, commands)
}

func (b countsMirrored) Forward(rolled []float64) (dx, dy, turn float64) {
	dx, dy, turn = b.rollers.Forward(rolled)
	return dx, -dy, turn
}

func TestASoakFindsAWrongBase(t *testing.T) {
	const path, pose = "the path driven is the path commanded", "the pose is the truth"
	for name, c := range map[string]struct {
		base func(base.Config) base.Base
		rule string
	}{
		"Limit":   {func(c base.Config) base.Base { return ignoresCeilings{rollers{c}} }, path},
		"Inverse": {func(c base.Config) base.Base { return drivesMirrored{rollers{c}} }, path},
		"Forward": {func(c base.Config) base.Base { return countsMirrored{rollers{c}} }, pose},
	} {
		own := robot.Extensions{Bases: []base.Kind{{Name: "rollers", New: c.base}}}
		findings := soak(t, "rollers.yaml", own, 2)
		if len(findings) == 0 || findings[0].Failure.Expected != c.rule {
			t.Errorf("a wrong %s should break %q: got %+v", name, c.rule, findings)
			continue
		}
		t.Setenv("TMPDIR", t.TempDir()) // for the files of the failed run
		again := hil.Run(t.Context(), findings[0].File, hil.Options{Extensions: own, Emulators: ownEmulators})
		if again.Failure == nil || again.Failure.Expected != c.rule {
			t.Errorf("the scenario for a wrong %s should break %q: got %v", name, c.rule, again)
		}
	}
}

func TestMistakesInAnOwnBaseAreNamed(t *testing.T) {
	for _, c := range []struct{ file, set, want string }{
		{"sideways.yaml", "drive.kind=rolers", `did you mean "rollers"`},
		{"sideways.yaml", "drive.left=front_left", "this base has four wheels"},
		{"sideways.yaml", "motors.base.joints.rear_left.mode=passive", "drive.left: every wheel here (rear_left) is passive"},
		{"steering.yaml", "motors.front.joints.steering.mode=passive", "steering is in passive mode, so it cannot steer"},
		{"steering.yaml", "motors.front.joints.steering.follows=left", "steering steers the base, so it cannot follow left"},
		{"sideways.yaml", "tick=10ms", "drive.kind: the rollers base has no emulator"},
	} {
		result := hil.Run(t.Context(), "testdata/"+c.file, hil.Options{Extensions: ownBases, Set: []string{c.set}})
		if !strings.Contains(result.Error, c.want) {
			t.Errorf("with %s, want %q in:\n%v", c.set, c.want, result)
		}
	}
}
