package hil

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/internal/scenario"
	"github.com/cognet-robot/cognet/internal/sim"
)

var allDrives = flag.Bool("all-drives", false, "make 60 drives for each dead band and encoder, and 20 for each fault and speed")

func drivesOf(few, all uint64) uint64 {
	if *allDrives {
		return all
	}
	return few
}

// bridgeRover is the stock Arduino rover with one kind of encoder and one dead band.
type bridgeRover struct {
	counts   int // a turn
	deadBand int // PWM, of 255
}

func everyBridgeRover(t *testing.T, test func(*testing.T, bridgeRover)) {
	for _, counts := range []int{3436, 1440} {
		for _, deadBand := range []int{0, 30, 60, 130} {
			t.Run(fmt.Sprintf("%d counts, dead band %d", counts, deadBand), func(t *testing.T) { test(t, bridgeRover{counts, deadBand}) })
		}
	}
}

// drive takes the rover through some steps. The seed draws its motors, which at
// full power do 0.5 to 0.6 m/s.
func (b bridgeRover) drive(t *testing.T, seed uint64, steps ...string) (Result, sim.Truth) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 1))
	text := "version: 1\nname: drive\nconfig: ../configs/arduino.yaml\nwith:\n  record.enabled: false\n"
	for _, key := range []string{"left", "right"} {
		text += fmt.Sprintf("  motors.base.joints.%s.counts_per_turn: %d\n", key, b.counts)
		text += fmt.Sprintf("  sim.joints.%s: {dead_band: %g, inertia: %dms, backlash: %.3f, full_speed: %.1f}\n",
			key, float64(b.deadBand)/255, 10+random.IntN(141), 0.035*random.Float64(), 15.2+3*random.Float64())
	}
	s, err := scenario.Parse("drive.yaml", []byte(text+"steps:\n  - "+strings.Join(steps, "\n  - ")), nil)
	if err != nil {
		t.Fatal(err)
	}
	config, err := loadConfig(s, Options{})
	if err != nil {
		t.Fatal(err)
	}
	r := &run{ctx: t.Context(), scenario: s, keepNoFiles: true}
	result := r.execute(config)
	if result.Outcome == Invalid {
		t.Fatal(result.Error)
	}
	return result, r.view.truth
}

func teleop(linear, angular float64) string {
	return fmt.Sprintf("{hold: drive/teleop, to: {linear: %.4f, angular: %.4f}}", linear, angular)
}

// minuteOfTeleop is starts, stops, reversals, creeping, curves, and turns on the spot and about one wheel.
func minuteOfTeleop(seed uint64) (steps []string) {
	random := rand.New(rand.NewPCG(seed, 2))
	upTo := func(most float64) float64 { return most * (2*random.Float64() - 1) }
	var linear, angular float64
	for left := time.Minute; left > 0; {
		longest := 3000
		switch random.IntN(10) {
		case 0:
			linear, angular = 0, 0
		case 1:
			linear, angular = upTo(0.5), 0
		case 2:
			linear, angular, longest = upTo(0.04), 0, 8000
		case 3:
			linear, angular, longest = upTo(0.03), upTo(0.3), 8000
		case 4:
			linear, angular = 0, upTo(3)
		case 5:
			linear = upTo(0.2)
			angular = math.Copysign(linear/0.15, upTo(1))
		case 6:
			linear, angular = upTo(0.4), upTo(2)
		case 7:
			linear, angular, longest = upTo(0.4), upTo(3), 300
		default:
			linear, angular = -linear, -angular
		}
		lasts := min(time.Duration(20+random.IntN(longest))*time.Millisecond, left)
		steps, left = append(steps, teleop(linear, angular), "wait: "+lasts.String()), left-lasts
	}
	return steps
}

func TestAHealthyArduinoRoverIsNeverStopped(t *testing.T) {
	everyBridgeRover(t, func(t *testing.T, b bridgeRover) {
		drives, travel := drivesOf(2, 60), 0.0
		for seed := range drives {
			result, truth := b.drive(t, seed, append([]string{`always: base/device/health.error == ""`}, minuteOfTeleop(seed)...)...)
			if result.Failure != nil {
				t.Errorf("seed %d: %+v", seed, *result.Failure)
			}
			travel += truth.Travel
		}
		if t.Logf("%d drives, %.0f m", drives, travel); travel < float64(drives) {
			t.Error("the rover hardly moved")
		}
	})
}

// deadEncoderDistances is the manual's table: by counts a turn and then by the speed asked, how
// far a wheel with a dead encoder rolls, in metres. The lowest speed is the lowest that the sketch acts on.
var deadEncoderDistances = map[int]map[float64]float64{
	3436: {0.0055: 4, 0.02: 1.1, 0.05: 0.5, 0.1: 0.3, 0.2: 0.3, 0.4: 0.3},
	1440: {0.013: 4, 0.02: 2, 0.05: 1.1, 0.1: 0.6, 0.2: 0.4, 0.4: 0.3},
}

// reversedEncoderDistance is the same for a reversed encoder, at any speed.
const reversedEncoderDistance = 0.25

func TestABadEncoderOnAnArduinoRoverIsStoppedAndNamedInTime(t *testing.T) {
	const wheelRadius, halfTrack = 0.033, 0.15
	everyBridgeRover(t, func(t *testing.T, b bridgeRover) {
		for fault, words := range map[string]string{"dead_encoder": "is driven but its encoder does not count", "reversed_encoder": "turns against its command"} {
			for i, speed := range slices.Sorted(maps.Keys(deadEncoderDistances[b.counts])) {
				var worstWheel, worstBody float64
				for seed := range drivesOf(1, 20) {
					seed += uint64(i)
					wheel, signed := []string{"left", "right"}[seed/2%2], math.Copysign(speed, float64(seed%3)-0.5)
					command := teleop(signed, 0)
					if seed%5 == 4 {
						command = teleop(0, signed/halfTrack)
					}
					lead := []string{command, "wait: 1ms", "expect: base/device/health.state == ok"} // from the start, or else in mid-drive
					if seed%2 == 1 {
						lead[1] = fmt.Sprintf("wait: %dms", 2000+int(0.1/max(speed, 0.02)*1000)+7*int(seed))
					}
					led, before := b.drive(t, seed, lead...)
					if led.Failure != nil {
						t.Fatalf("seed %d: %+v", seed, *led.Failure)
					}
					result, after := b.drive(t, seed, append(lead,
						fmt.Sprintf("{fault: %s, on: %s}", fault, wheel),
						"{eventually: base/device/health.state == lost, within: 10s}",
						fmt.Sprintf(`expect: base/device/health.error contains "%s %s"`, wheel, words),
						"wait: 1500ms", "expect: [truth.linear == 0 +- 0.001, truth.angular == 0 +- 0.01]")...)
					if result.Failure != nil {
						t.Errorf("%s at %g m/s, seed %d: %+v", fault, speed, seed, *result.Failure)
					}
					worstWheel = max(worstWheel, wheelRadius*math.Abs(after.Joints[wheel].Position-before.Joints[wheel].Position))
					worstBody = max(worstBody, after.Travel-before.Travel)
				}
				t.Logf("%s at %g m/s: the wheel rolled up to %.2f m, and the robot %.2f m", fault, speed, worstWheel, worstBody)
				allowed := reversedEncoderDistance
				if fault == "dead_encoder" {
					allowed = deadEncoderDistances[b.counts][speed]
				}
				if max(worstWheel, worstBody) > allowed {
					t.Errorf("that is over %g m", allowed)
				}
			}
		}
	})
}
