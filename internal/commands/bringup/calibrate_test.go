package bringup

import (
	"context"
	"log/slog"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// script is an operator who moves something for 2 s after each instruction, then presses Enter.
type script struct {
	bench *bench
	told  []string
	began time.Duration
	move  func(step int, done float64)
}

func (s *script) Tell(text string)         { s.told, s.began = append(s.told, text), s.bench.clock.Now() }
func (s *script) Progress(float64, string) {}

func (s *script) Confirmed() (bool, error) {
	done := (s.bench.clock.Now() - s.began).Seconds() / 2
	s.move(len(s.told), min(done, 1))
	return done > 1.1 || done == 0, nil // the one at once is a key that bounced
}

func (b *bench) calibrator(s *script) Calibrator {
	s.bench = b
	return Calibrator{Env: drivers.Env{Clock: b.clock, Buses: b, Log: slog.New(slog.DiscardHandler)}, Operator: s}
}

type imuStep func(Calibrator, context.Context, string, imu.Config) (imu.Calibration, error)

// measure runs a step on a chip whose config has a mounting and old corrections, which must not matter.
func measure(t *testing.T, step imuStep, chip string, motion emulate.MotionSource, options emulate.IMUOptions) (imu.Calibration, error) {
	b := newBench(t)
	device := must(emulate.NewIMU(chip, motion, options))
	b.Attach(device.Address(), device)
	return step(b.calibrator(&script{}), t.Context(), "imu", imu.Config{
		Chip: chip, Magnetometer: true, Rate: 50, Mounting: imu.Mounting{Forward: "y", Up: "-z"},
		Calibration: imu.Calibration{GyroBias: []float64{0.1, 0, 0}, AccelOffset: []float64{1, 0, 0}, MagHardIron: []float64{1e-4, 0, 0}},
	})
}

func wantNear(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func altered(base emulate.MotionSource, alter func(m *emulate.Motion, seconds float64)) emulate.MotionSource {
	return func(at time.Duration) emulate.Motion {
		m := base(at)
		alter(&m, at.Seconds())
		return m
	}
}

func still(time.Duration) emulate.Motion { return SixSides(0) }

func TestGyroBiasIsRecoveredOnEachFamilyOfChips(t *testing.T) {
	bias := vector{0.05, -0.12, 0.007}
	for _, chip := range []string{"mpu6050", "mpu9250", "icm20948", "icm42688", "lsm6ds3", "lsm6dsox", "bno055"} {
		got := must(measure(t, Calibrator.Gyro, chip, still, emulate.IMUOptions{GyroBias: bias.Vec3(), Noise: 2}))
		wantNear(t, chip, got.GyroBias, bias[:], 0.001)
	}
}

func TestAccelerometerErrorsAreRecoveredFromCrookedPoses(t *testing.T) {
	offset, scale := vector{0.4, -0.25, 1.1}, vector{1.03, 0.96, 1.01}
	got := must(measure(t, Calibrator.Accel, "mpu6050", altered(SixSides, func(m *emulate.Motion, _ float64) {
		m.Accel.X, m.Accel.Y, m.Accel.Z = m.Accel.X/scale[0], m.Accel.Y/scale[1], m.Accel.Z/scale[2]
	}), emulate.IMUOptions{AccelBias: offset.Vec3()}))
	wantNear(t, "offset", got.AccelOffset, offset[:], 0.015)
	wantNear(t, "scale", got.AccelScale, scale[:], 0.002)
}

func TestHardAndSoftIronAreRecovered(t *testing.T) {
	hard, soft := vector{120e-6, -35e-6, 60e-6}, matrix{{1.15, 0.06, -0.03}, {0.06, 0.9, 0.08}, {-0.03, 0.08, 1}}
	soft = soft.times(1 / math.Cbrt(soft.determinant()))
	for _, chip := range []string{"mpu9250", "icm20948", "bno055"} {
		got := must(measure(t, Calibrator.Mag, chip, altered(Tumbling, func(m *emulate.Motion, _ float64) {
			m.Mag = soft.inverse().apply(geometry.From(m.Mag)).Vec3()
		}), emulate.IMUOptions{MagBias: hard.Vec3()}))
		wantNear(t, chip+" hard iron", got.MagHardIron, hard[:], 0.5e-6)
		wantNear(t, chip+" soft iron", got.MagSoftIron, slices.Concat(soft[0][:], soft[1][:], soft[2][:]), 0.01)
	}
}

func TestBadIMUDataIsRefused(t *testing.T) {
	type motion = *emulate.Motion
	during := func(s float64) float64 { return max(0, 1-math.Abs(s-3)*4) }
	onTheFloor := func(m motion, s float64) { m.Mag = vector{20e-6 * math.Cos(s), 20e-6 * math.Sin(s), -44e-6}.Vec3() }
	for _, c := range []struct {
		want  string
		step  imuStep
		chip  string
		base  emulate.MotionSource
		alter func(m motion, seconds float64)
	}{
		{"it turned at", Calibrator.Gyro, "mpu6050", still, func(m motion, s float64) { m.Gyro.Z = 0.05 * during(s) }},
		{"tilted or pushed", Calibrator.Gyro, "mpu6050", still, func(m motion, s float64) { m.Accel.Y += during(s) }},
		{"it shook", Calibrator.Gyro, "mpu6050", still, func(m motion, s float64) { m.Gyro.X = 0.065 * math.Sin(2*math.Pi*15.5*s) }},
		{"against the magnetic field", Calibrator.Gyro, "mpu9250", still, func(m motion, s float64) { m.Gyro.Z = 0.2; onTheFloor(m, s/5) }},
		{"a steady 57°/s", Calibrator.Gyro, "mpu6050", still, func(m motion, _ float64) { m.Gyro.Z = 1 }},
		{"rest upside down, level, right side up, nose up, nose down:", Calibrator.Accel, "mpu6050", still, func(motion, float64) {}},
		{"did not come to rest", Calibrator.Accel, "mpu6050", SixSides, func(m motion, s float64) { m.Gyro.X = 0.3 * math.Sin(5*s) }},
		{"further off than a sound one", Calibrator.Accel, "mpu6050", SixSides, func(m motion, _ float64) { m.Accel.Z *= 2 }},
		{"no magnetometer", Calibrator.Mag, "mpu6050", Tumbling, func(motion, float64) {}},
		{"only 0 of 24 directions", Calibrator.Mag, "mpu9250", still, func(motion, float64) {}},
		{"on the floor is not enough", Calibrator.Mag, "mpu9250", still, onTheFloor},
		{"of 24 directions", Calibrator.Mag, "mpu9250", Tumbling, func(m motion, _ float64) { m.Mag.Z = math.Abs(m.Mag.Z) }},
		{"the field changed", Calibrator.Mag, "mpu9250", Tumbling, func(m motion, s float64) { m.Mag.X += 12e-6 * math.Sin(7*s) }},
		{"not the Earth's", Calibrator.Mag, "mpu9250", Tumbling, func(m motion, _ float64) { m.Mag = geometry.From(m.Mag).Times(4).Vec3() }},
	} {
		_, err := measure(t, c.step, c.chip, altered(c.base, c.alter), emulate.IMUOptions{})
		wantText(t, err, c.want)
	}
}

func TestJointRangesAreMeasuredInTheShaftsOwnAngles(t *testing.T) {
	for _, protocol := range []string{"feetech", "dynamixel"} {
		b := newBench(t)
		b.plug(protocol, 0, 1, 2, 3, 4)
		// Each shaft's start, zero and two ends. The third passes its encoder's end twice.
		paths := [][4]float64{{1, 0.3, -0.9, 1.2}, {0, -0.5, -2, 0.1}, {-3, -3.5, -5, -2.9}, {0, 0, 0, 0.1}}
		s := &script{move: func(step int, done float64) {
			for i, p := range paths {
				swing := math.Sin(2 * math.Pi * done)
				b.shafts[i].MoveTo([]float64{p[0], p[0] + (p[1]-p[0])*done, p[1] + max(swing, 0)*(p[3]-p[1]) + min(swing, 0)*(p[1]-p[2])}[step-1])
			}
			if step == 1 && len(b.opened) > 0 {
				t.Fatal("the arm was released before it was supported")
			}
		}}
		var section motor.Config
		section.SetDefaults()
		section.Protocol, section.Port, section.AllowNoWatchdog = protocol, "port", true
		section.Joints = map[string]motor.Joint{
			"plain": {ID: 1}, "reversed": {ID: 2, Reverse: true, Offset: 0.4}, "wrapping": {ID: 3, Mode: motor.Passive},
			"forgotten": {ID: 4}, "wheel": {ID: 5, Mode: motor.Velocity},
		}
		sections := ArmJoints(map[string]motor.Config{"arm": section.Resolve(nil, func(_, problem string) { t.Fatal(problem) })}, catalog.Stock())
		got, err := b.calibrator(s).Joints(t.Context(), sections)
		wantText(t, err, "forgotten moved through only 6°")
		wantText(t, s.told, "wrapping turns past the end")
		for name, want := range map[string]calibration.Joint{
			"plain": {Zero: 0.3, Low: -0.88, High: 1.18}, "reversed": {Zero: -0.5, Low: -1.98, High: 0.08},
			"wrapping": {Zero: 2*math.Pi - 3.5, Low: 2*math.Pi - 4.98, High: math.Pi - 0.02},
		} {
			j := got[name]
			wantNear(t, protocol+" "+name, []float64{j.Zero, j.Low, j.High}, []float64{want.Zero, want.Low, want.High}, 0.01)
		}
		if len(got) != 3 || b.driven {
			t.Errorf("driven %v, measured %v", b.driven, got)
		}
	}
}
