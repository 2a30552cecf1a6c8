package imu_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/body"
)

func refusal(configs map[string]imu.Config) string {
	if _, err := imu.New(drivers.Env{}, drivers.NewSupervisor(clock.NewVirtual(), nil), configs); err != nil {
		return err.Error()
	}
	return ""
}

func TestABadConfigIsRefusedWithItsFix(t *testing.T) {
	for want, config := range map[string]imu.Config{
		`did you mean "mpu6050"`:                      {Chip: "MPU-6050"},
		"address: 0xd0 is not a 7-bit":                {Address: 0xD0},
		"8-bit form, use 0x68":                        {Address: 0xD0},
		"bus_speed: 400 Hz":                           {BusSpeed: 400},
		"rate: NaN Hz":                                {Rate: math.NaN()},
		"rate: -5 Hz":                                 {Rate: -5},
		"bno055 samples at 100 Hz at most":            {Chip: "bno055", Rate: 200},
		"poll: 1s":                                    {Poll: time.Second},
		"poll: 50 samples arrive in 100ms":            {Rate: 500, Poll: 100 * time.Millisecond},
		"accel_range: there is no range of 3":         {AccelRange: 3},
		"gyro_range: there is no range of 35":         {GyroRange: 35},
		`mounting.up: "top" is not an axis`:           {Mounting: imu.Mounting{Up: "top"}},
		"along the same axis":                         {Mounting: imu.Mounting{Up: "-x"}},
		"if it is in degrees, write 1.5708":           {Mounting: imu.Mounting{Yaw: 90}},
		"calibration.gyro_bias: it has 2 numbers":     {Calibration: imu.Calibration{GyroBias: []float64{0, 0}}},
		"calibration.accel_scale: 0 is not plausible": {Calibration: imu.Calibration{AccelScale: []float64{1, 0, 1}}},
		"calibration.mag_hard_iron: 30 is not":        {Calibration: imu.Calibration{MagHardIron: []float64{30, 0, 0}}},
		"flattens or mirrors":                         {Calibration: imu.Calibration{MagSoftIron: []float64{0, 1, 0, 1, 0, 0, 0, 0, 1}}},

		"imus.a.rate: /dev/i2c-1 cannot carry this (a: 1000 samples × 108 clocks + 100 polls × 144 clocks = 122400 clocks a second, 122% of 100000 Hz": {Rate: 1000},
	} {
		if got := refusal(map[string]imu.Config{"a": config}); !strings.Contains(got, want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}

func TestIMUsOnOneBusAreCheckedTogether(t *testing.T) {
	for want, pair := range map[string][2]imu.Config{
		"b.address: a is also at 0x68":  {{Chip: "mpu6050", Bus: "I2C1"}, {Chip: "icm42688", Bus: "/dev/i2c-1"}},
		"give each its address":         {{}, {}},
		"set magnetometer: false":       {{Chip: "mpu9250", Magnetometer: true}, {Chip: "icm20948", Address: 0x69, Magnetometer: true}},
		"give both the same":            {{Chip: "mpu6050"}, {Chip: "bno055", BusSpeed: 400_000}},
		"clocks + b: 100 samples × 162": {{Chip: "mpu6050", Rate: 500}, {Chip: "bno055"}},
	} {
		if got := refusal(map[string]imu.Config{"a": pair[0], "b": pair[1]}); !strings.Contains(got, want) {
			t.Errorf("want %q, got %q", want, got)
		}
		pair[1].Bus = "0"
		if got := refusal(map[string]imu.Config{"a": pair[0], "b": pair[1]}); got != "" {
			t.Errorf("on separate buses: %s", got)
		}
	}
}

func TestTheArithmeticMatchesTheTimeOnTheWire(t *testing.T) {
	conforms(t, func(t *testing.T, p part) {
		configs := map[string]imu.Config{"imu": p.config()}
		r := newRig(t, 0).attach(p.emulator, 0, emulate.IMUOptions{})
		var busy time.Duration
		r.tap(func(address uint16, w, read []byte) error {
			defer func(began time.Duration) { busy += r.clock.Now() - began }(r.clock.Now())
			return r.bus.Tx(address, w, read)
		}).start(configs).run(time.Second)
		busy = 0
		r.run(time.Second)
		loads := imu.CheckAll(configs, func(key, problem string) { t.Error(key, problem) })
		if p.emulator == "icm20600" || p.emulator == "icm20602" {
			loads[0].Fraction += 200 * 2 * 9 / 100_000.0 // two more bytes a sample, which are counted once the chip is found
		}
		if math.Abs(loads[0].Fraction-busy.Seconds()) > 0.02 {
			t.Errorf("the bus was busy for %v of a second, against %s", busy, loads[0].Arithmetic)
		}
	})
}

func TestMountingTurnsEveryVectorIntoTheBodysAxes(t *testing.T) {
	for _, c := range []struct {
		mounting imu.Mounting
		turn     func(v body.Vec3) body.Vec3
	}{
		{imu.Mounting{Up: "-z"}, func(v body.Vec3) body.Vec3 { return body.Vec3{X: v.X, Y: -v.Y, Z: -v.Z} }},
		{imu.Mounting{Roll: math.Pi / 2}, func(v body.Vec3) body.Vec3 { return body.Vec3{X: v.X, Y: -v.Z, Z: v.Y} }},
		{imu.Mounting{Forward: "+Y"}, func(v body.Vec3) body.Vec3 { return body.Vec3{X: v.Y, Y: -v.X, Z: v.Z} }},
		{imu.Mounting{Yaw: -math.Pi / 2}, func(v body.Vec3) body.Vec3 { return body.Vec3{X: v.Y, Y: -v.X, Z: v.Z} }},
		{imu.Mounting{Forward: "z", Up: "-x"}, func(v body.Vec3) body.Vec3 { return body.Vec3{X: v.Z, Y: v.Y, Z: -v.X} }},
		{imu.Mounting{Up: "-z", Pitch: math.Pi / 2}, func(v body.Vec3) body.Vec3 { return body.Vec3{X: -v.Z, Y: -v.Y, Z: -v.X} }},
	} {
		s := running(t, "mpu9250", imu.Config{Magnetometer: true, Mounting: c.mounting}).run(tick)[0]
		if apart(s.Accel, c.turn(steady.Accel)) > 0.15 || apart(s.Gyro, c.turn(steady.Gyro)) > 0.01 || apart(s.Mag, c.turn(steady.Mag)) > 2e-6 {
			t.Errorf("%+v gave %+v", c.mounting, s)
		}
		if back := c.mounting.ToChip(c.turn(steady.Accel)); apart(back, steady.Accel) > 1e-12 {
			t.Errorf("%+v: ToChip gave %v", c.mounting, back)
		}
	}
}

func TestCalibrationIsAppliedInTheChipsAxesBeforeMounting(t *testing.T) {
	r := newRig(t, 0).attach("mpu9250", 0, emulate.IMUOptions{
		GyroBias: body.Vec3{X: 0.1, Y: -0.2}, AccelBias: body.Vec3{Y: 1, Z: -0.5}, MagBias: body.Vec3{X: 40e-6},
	})
	samples := r.start(map[string]imu.Config{"imu": {Magnetometer: true, Mounting: imu.Mounting{Forward: "y"}, Calibration: imu.Calibration{
		GyroBias: []float64{0.1, -0.2, 0}, AccelOffset: []float64{0, 1, -0.5}, AccelScale: []float64{2, 1.5, 1},
		MagHardIron: []float64{40e-6, 0, 0}, MagSoftIron: []float64{1, 0, 0.5, 0, 1, 0, 0, 0, 1},
	}}}).run(time.Second)
	s := samples[len(samples)-1]
	if apart(s.Accel, body.Vec3{X: -6, Y: -4, Z: 8.7}) > 0.2 || apart(s.Gyro, body.Vec3{X: -1.5, Y: -0.5, Z: 3}) > 0.01 ||
		apart(s.Mag, body.Vec3{X: -25e-6, Y: -32.5e-6, Z: 41e-6}) > 2e-6 {
		t.Errorf("got %+v", s)
	}
	if first := samples[0]; first.Mag != (body.Vec3{}) {
		t.Errorf("the field was %v before it was measured", first.Mag)
	}
}

func TestASamplerGivesUpOnAnUnpluggedChip(t *testing.T) {
	r := newRig(t, 0).attach("lsm6ds3", 0, emulate.IMUOptions{})
	sampler, err := imu.Open(r.env, "imu", imu.Config{})
	if err != nil {
		t.Fatal(err)
	}
	r.bus.Unplug(0x6A)
	if _, err := sampler.Next(); err == nil || !strings.Contains(err.Error(), "wiring") {
		t.Errorf("got %v", err)
	}
}
