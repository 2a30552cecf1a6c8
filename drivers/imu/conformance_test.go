package imu_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
)

// part is an emulated chip, and what is expected of it.
type part struct {
	emulator, chip string
	rate           float64 // by default
	magnetometer   bool
}

var parts = []part{
	{"mpu6050", "mpu6050", 200, false},
	{"mpu6500", "mpu6500", 200, false},
	{"mpu6515", "mpu6050", 200, false},
	{"icm20689", "mpu6050", 200, false},
	{"mpu9250", "mpu9250", 200, true},
	{"mpu9255", "mpu9255", 200, true},
	{"icm20948", "icm20948", 220, true},
	{"icm42688", "icm42688", 200, false},
	{"lsm6ds3", "lsm6ds3", 208, false},
	{"lsm6ds3tr-c", "lsm6ds3", 208, false},
	{"lsm6dsox", "lsm6dsox", 208, false},
	{"lsm6dso32", "lsm6dso32", 208, false},
	{"ism330dhcx", "ism330dhcx", 208, false},
	{"bno055", "bno055", 100, true},
	{"mpu6880", "mpu6050", 200, false},
	{"icm20600", "mpu6050", 200, false},
	{"icm20602", "mpu6050", 200, false},
	{"icm20608", "mpu6050", 200, false},
	{"icm20608d", "mpu6050", 200, false},
	{"icm20609", "mpu6050", 200, false},
	{"icm20690", "mpu6050", 200, false},
	{"iam20680", "mpu6050", 200, false},
}

// relatives is the parts that are emulated as an MPU with another identity, as Linux's inv_mpu6050 lists them.
var relatives = map[string]byte{
	"mpu6880": 0x78, "icm20600": 0x11, "icm20602": 0x12, "icm20608": 0xAF, "icm20608d": 0xAE, "icm20609": 0xA6, "icm20690": 0x20, "iam20680": 0xA9,
}

func (p part) config() imu.Config { return imu.Config{Chip: p.chip, Magnetometer: true} }
func (p part) hasFIFO() bool      { return p.chip != "bno055" }

// conforms runs one rule against every part.
func conforms(t *testing.T, rule func(*testing.T, part)) {
	for _, p := range parts {
		t.Run(p.emulator, func(t *testing.T) { rule(t, p) })
	}
}

func TestEveryChipAndEmulatorIsInTheSuite(t *testing.T) {
	for _, name := range emulate.IMUChips() {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.emulator == name }) {
			t.Errorf("the emulator %s is not", name)
		}
	}
	for _, chip := range imu.BuiltIn {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.chip == chip.Name() }) {
			t.Errorf("the chip %s is not", chip.Name())
		}
	}
}

func TestMeasuresInSIUnitsAtItsRate(t *testing.T) {
	conforms(t, func(t *testing.T, p part) {
		r := running(t, p.emulator, p.config())
		samples := r.run(time.Second)
		r.allTrue()
		r.neverWas(device.Degraded)
		fresh := 0
		for _, s := range samples {
			if s.MagFresh {
				fresh++
			}
			if math.Abs(s.Temperature-30) > 0.1 || (s.Mag != body.Vec3{}) != p.magnetometer {
				t.Fatalf("got %+v", s)
			}
		}
		if math.Abs(float64(len(samples))-p.rate) > 3 || (fresh >= 19) != p.magnetometer {
			t.Errorf("%d samples in a second, %d with a new magnetic field", len(samples), fresh)
		}
	})
}

func TestEachRangeIsScaledAndClipsAtItsEnd(t *testing.T) {
	conforms(t, func(t *testing.T, p part) {
		for i := range 4 {
			config := p.config()
			config.AccelRange, config.GyroRange = 2<<i, 250<<i
			r := running(t, p.emulator, config)
			r.allTrue()
			accelEnd, gyroEnd := 9.81*float64(config.AccelRange), math.Pi/180*float64(config.GyroRange)
			switch p.chip {
			case "lsm6dso32":
				accelEnd = max(accelEnd, 4*9.81)
			case "bno055":
				gyroEnd = 2000 * math.Pi / 180
			}
			for _, c := range []struct {
				accel, gyro float64
				clipped     bool
			}{{-0.97, 0, false}, {-1.05, 0, true}, {0, 0.97, false}, {0, 1.2, true}} {
				r.motion = func(time.Duration) emulate.Motion {
					return emulate.Motion{Accel: body.Vec3{Y: c.accel * accelEnd}, Gyro: body.Vec3{Z: c.gyro * gyroEnd}}
				}
				if got := r.run(60 * time.Millisecond); got[len(got)-1].Clipped != c.clipped {
					t.Errorf("at %d g and %d °/s, %+v gave %+v", config.AccelRange, config.GyroRange, c, got[len(got)-1])
				}
			}
		}
	})
}

func TestDefaultRangesHoldFastHandMotion(t *testing.T) {
	conforms(t, func(t *testing.T, p part) {
		r := running(t, p.emulator, p.config())
		// The peaks of BROAD's trials 05, 16 and 29: 9.6 g and 858 °/s.
		peak := emulate.Motion{Accel: body.Vec3{X: 94, Y: -94, Z: 94}, Gyro: body.Vec3{X: -15, Y: 15, Z: 15}}
		r.motion = func(time.Duration) emulate.Motion { return peak }
		got := r.run(100 * time.Millisecond)
		if s := got[len(got)-1]; s.Clipped || apart(s.Accel, peak.Accel) > 0.2 || apart(s.Gyro, peak.Gyro) > 0.02 {
			t.Errorf("got %+v", s)
		}
	})
}

// The gyro is fed the time itself, so each sample says when it was really taken.
func TestTimesAreTrueOnAWrongOscillatorAndABusyBus(t *testing.T) {
	conforms(t, func(t *testing.T, p part) {
		for _, drift := range []float64{-0.02, 0, 0.003, 0.03} {
			r := newRig(t, 0).attach(p.emulator, 0, emulate.IMUOptions{ClockError: drift, Noise: 0.01})
			r.motion = func(at time.Duration) emulate.Motion {
				return emulate.Motion{Accel: steady.Accel, Gyro: body.Vec3{X: 5 * at.Seconds()}}
			}
			config, calls := p.config(), 0
			config.Magnetometer = false
			r.tap(func(address uint16, w, read []byte) error {
				if calls++; calls%97 == 0 && p.hasFIFO() {
					r.clock.Sleep(37 * time.Millisecond)
				}
				return r.bus.Tx(address, w, read)
			}).start(map[string]imu.Config{"imu": config}).run(3 * time.Second)
			samples, period := r.run(2*time.Second), 1/(p.rate*(1+drift))
			for i, s := range samples[1:] {
				off, step := s.Time.Seconds()-s.Gyro.X/5, (s.Time - samples[i].Time).Seconds()
				missed := math.Abs((s.Gyro.X-samples[i].Gyro.X)/5-period) > period/4
				if math.Abs(off) > 1.1*period || math.Abs(step-period) > period/4 || missed && p.hasFIFO() {
					t.Fatalf("with a drift of %g, the sample at %v is off by %.4f s, %.4f s after the last (one missed: %v)", drift, s.Time, off, step, missed)
				}
			}
		}
	})
}

func TestSlowAndFastRates(t *testing.T) {
	conforms(t, func(t *testing.T, p part) {
		for _, rate := range []float64{25, 100, 800} {
			if rate > 100 && !p.hasFIFO() {
				continue
			}
			config := p.config()
			config.Rate, config.BusSpeed = rate, 400_000
			r := running(t, p.emulator, config)
			if n := float64(len(r.run(time.Second))); n < 0.92*rate || n > 1.4*rate {
				t.Errorf("asked for %g Hz and got %g", rate, n)
			}
			r.allTrue()
			r.neverWas(device.Degraded)
		}
	})
}

func TestAutoFindsItAtEitherAddress(t *testing.T) {
	conforms(t, func(t *testing.T, p part) {
		for offset := range uint16(2) {
			r := newRig(t, 0).attach(p.emulator, offset, emulate.IMUOptions{}).start(map[string]imu.Config{"imu": {Magnetometer: true}})
			if p.emulator == "lsm6dso32" { // only gravity gives it away
				r.motion = func(time.Duration) emulate.Motion { return emulate.Motion{Accel: body.Vec3{Z: 9.81}} }
				r.await(device.Degraded, "gravity reads 0.5 g", 4*time.Second)
				continue
			}
			r.await(device.OK, "", 2*time.Second)
			samples := r.run(200 * time.Millisecond)
			r.allTrue()
			if got := slices.ContainsFunc(samples, func(s body.IMU) bool { return s.MagFresh }); got != p.magnetometer {
				t.Errorf("magnetometer: %v", got)
			}
		}
	})
}

func TestProbeOnlyReads(t *testing.T) {
	conforms(t, func(t *testing.T, p part) {
		r := newRig(t, 0).attach(p.emulator, 1, emulate.IMUOptions{})
		found, err := imu.Probe(tap{r.bus, func(address uint16, w, read []byte) error {
			if len(w) != 1 || len(read) == 0 {
				t.Errorf("it wrote % x to %#x", w, address)
			}
			return r.bus.Tx(address, w, read)
		}}, r.clock)
		want := imu.Found{Address: r.chip.Address() + 1, Chip: p.chip, Model: p.emulator}
		if p.emulator == "lsm6dso32" {
			want.Chip, want.Model = "lsm6dsox", "lsm6dsox"
		}
		if err != nil || len(found) != 1 || found[0] != want {
			t.Errorf("found %v, %v; want %v", found, err, want)
		}
	})
}

func TestTheOtherAddressIsSuggested(t *testing.T) {
	conforms(t, func(t *testing.T, p part) {
		r := newRig(t, 0).attach(p.emulator, 1, emulate.IMUOptions{}).start(map[string]imu.Config{"imu": p.config()})
		r.await(device.Lost, fmt.Sprintf("imus.imu: nothing answers at %#x on /dev/i2c-1, but %#x does", r.chip.Address(), r.chip.Address()+1), time.Second)
	})
}

func TestTheRunningDriverAllocatesNothing(t *testing.T) {
	conforms(t, func(t *testing.T, p part) {
		r := newRig(t, 0).attach(p.emulator, 0, emulate.IMUOptions{})
		env, hand := r.env, &handClock{}
		bus := emulate.NewI2CBus(hand, 0)
		bus.Attach(r.chip.Address(), r.chip)
		env.Clock, env.Buses = hand, oneBus{bus: bus}
		sampler, err := imu.Open(env, "imu", p.config())
		if err != nil {
			t.Fatal(err)
		}
		if n := alloctest.Count(1, func() {
			for range 300 {
				if _, err := sampler.Next(); err != nil {
					t.Fatal(err)
				}
			}
		}); n != 0 {
			t.Errorf("%d allocations in 300 samples", n)
		}
	})
}

// handClock is time for one goroutine.
type handClock struct{ now time.Duration }

func (c *handClock) Now() time.Duration    { return c.now }
func (c *handClock) Sleep(d time.Duration) { c.now += max(d, 0) }
