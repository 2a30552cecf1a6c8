package imu_test

import (
	"errors"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
)

const tick = 10 * time.Millisecond

// steady differs on every axis, so that a swap or a wrong sign shows.
var steady = emulate.Motion{
	Accel: body.Vec3{X: 2, Y: -4, Z: 8.7},
	Gyro:  body.Vec3{X: 0.5, Y: -1.5, Z: 3},
	Mag:   body.Vec3{X: 12e-6, Y: -25e-6, Z: 41e-6},
}

// oneBus gives every name the same bus.
type oneBus struct {
	drivers.Buses
	bus i2c.Bus
}

func (b oneBus) I2C(string) (i2c.Bus, error) {
	if b.bus == nil {
		return nil, errors.New("no such bus")
	}
	return b.bus, nil
}

// rig is the real driver and engine over an emulated bus, on a virtual clock.
type rig struct {
	t       *testing.T
	clock   *clock.Virtual
	bus     *emulate.I2CBus
	env     drivers.Env
	motion  emulate.MotionSource
	chip    *emulate.IMU // the last one attached
	world   *engine.World
	samples map[engine.Entity][]body.IMU
	healths []device.Health // of "imu", each time it changed
}

type collect struct {
	IMU engine.Streams[body.IMU] `engine:"depth=2048"`
	rig *rig
}

func (s collect) Run(engine.Tick) error {
	for key, sample := range s.IMU.All() {
		s.rig.samples[key] = append(s.rig.samples[key], sample)
	}
	return nil
}

func newRig(t *testing.T, hertz int) *rig {
	r := &rig{t: t, clock: clock.NewVirtual(), samples: map[engine.Entity][]body.IMU{}}
	t.Cleanup(r.clock.Close)
	r.bus = emulate.NewI2CBus(r.clock, hertz)
	r.env = drivers.Env{Clock: r.clock, Buses: oneBus{bus: r.bus}, Log: slog.New(slog.DiscardHandler)}
	r.motion = func(time.Duration) emulate.Motion { return steady }
	return r
}

// attach puts a chip on the bus, at its usual address plus the offset.
func (r *rig) attach(name string, offset uint16, options emulate.IMUOptions) *rig {
	r.t.Helper()
	if identity, ok := relatives[name]; ok {
		name, options.Identity = "mpu6500", identity
	}
	chip, err := emulate.NewIMU(name, func(at time.Duration) emulate.Motion { return r.motion(at) }, options)
	if err != nil {
		r.t.Fatal(err)
	}
	r.chip = chip
	r.bus.Attach(chip.Address()+offset, chip)
	return r
}

func (r *rig) start(configs map[string]imu.Config, own ...imu.Chip) *rig {
	r.t.Helper()
	supervisor := drivers.NewSupervisor(r.clock, r.env.Log)
	sense, err := imu.New(r.env, supervisor, configs, own...)
	if err != nil {
		r.t.Fatal(err)
	}
	if r.world, err = engine.New(engine.Options{}, sense, drivers.Watch{Supervisor: supervisor}, collect{rig: r}); err != nil {
		r.t.Fatal(err)
	}
	supervisor.Start()
	return r
}

// running returns a rig whose one IMU, "imu", has become ok.
func running(t *testing.T, part string, config imu.Config) *rig {
	t.Helper()
	r := newRig(t, config.BusSpeed).attach(part, 0, emulate.IMUOptions{}).start(map[string]imu.Config{"imu": config})
	r.await(device.OK, "", 2*time.Second)
	r.run(300 * time.Millisecond)
	return r
}

// run returns the samples that "imu" gave meanwhile.
func (r *rig) run(d time.Duration) []body.IMU {
	before := len(r.samples["imu"])
	for range d / tick {
		r.clock.Sleep(tick)
		r.world.Step(r.clock.Now())
		if h := r.health("imu"); len(r.healths) == 0 || h != r.healths[len(r.healths)-1] {
			r.healths = append(r.healths, h)
		}
	}
	return r.samples["imu"][before:]
}

func (r *rig) health(key engine.Entity) device.Health {
	h, _ := engine.Get[device.Health](r.world, key)
	return h
}

func (r *rig) await(state device.State, words string, within time.Duration) {
	r.t.Helper()
	for range within / tick {
		r.run(tick)
		if h := r.health("imu"); h.State == state && strings.Contains(h.Error, words) {
			return
		}
	}
	r.t.Fatalf("not %s with %q within %v; it was %v", state, words, within, r.healths)
}

func (r *rig) neverWas(state device.State) {
	r.t.Helper()
	if slices.ContainsFunc(r.healths, func(h device.Health) bool { return h.State == state }) {
		r.t.Errorf("it became %s: %v", state, r.healths)
	}
}

// allTrue checks that every sample so far is the steady motion, and in order.
func (r *rig) allTrue() {
	r.t.Helper()
	var last time.Duration
	for _, s := range r.samples["imu"] {
		if apart(s.Accel, steady.Accel) > 0.15 || apart(s.Gyro, steady.Gyro) > 0.01 || s.Clipped || s.Time <= last ||
			s.MagFresh && apart(s.Mag, steady.Mag) > 2e-6 {
			r.t.Fatalf("believed %+v, after a sample at %v", s, last)
		}
		last = s.Time
	}
	if last < r.clock.Now()-100*time.Millisecond {
		r.t.Fatalf("the last sample is from %v, and it is %v", last, r.clock.Now())
	}
}

func apart(a, b body.Vec3) float64 {
	return max(math.Abs(a.X-b.X), math.Abs(a.Y-b.Y), math.Abs(a.Z-b.Z))
}

// tap lets a test see and change what crosses a bus.
type tap struct {
	i2c.Bus
	tx func(address uint16, w, r []byte) error
}

func (t tap) Tx(address uint16, w, r []byte) error { return t.tx(address, w, r) }

func (r *rig) tap(tx func(address uint16, w, read []byte) error) *rig {
	r.env.Buses = oneBus{bus: tap{r.bus, tx}}
	return r
}
