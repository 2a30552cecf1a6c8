package motor

import (
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

const (
	tick = 10 * time.Millisecond
	ms   = time.Millisecond
)

// rig runs the real systems, supervisor and driver against emulators, on a virtual clock.
type rig struct {
	drivers.Buses
	t          *testing.T
	clock      *clock.Virtual
	env        drivers.Env
	config     Config
	device     emulate.SerialDevice
	line       *emulate.Line
	shafts     map[string]*physics.Shaft
	supervisor *drivers.Supervisor
	world      *engine.World

	commands map[string]joint.Command // written on every tick
	hung     bool                     // no ticks run
	losses   []string
	each     func() // called after every tick
	options  Options
	written  [][]byte
	swallow  int // how many of the next requests are lost

	afterWrite func(now time.Duration) // called after every request that is not lost
}

type commander struct {
	Out engine.Writes[joint.Command]
	rig *rig
}

func (commander) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s commander) Run(engine.Tick) error {
	for key, c := range s.rig.commands {
		s.Out.Set(engine.Entity(key), c)
	}
	return nil
}

// pair is two joints, a and b, of which b is reversed.
func pair(protocol string, mode Mode) Config {
	c := Config{Protocol: protocol, Port: "port", AllowNoWatchdog: protocol == "feetech", Joints: map[string]Joint{}}
	if protocol == "dynamixel" {
		c.Baud = 1_000_000
	}
	for i, key := range []string{"a", "b"} {
		j := Joint{ID: i + 1, Mode: mode, Reverse: key == "b"}
		if protocol == "roboclaw" || protocol == "arduino" {
			j.CountsPerTurn = 1440
		}
		if mode == Duty {
			j.FullSpeed = 5
		}
		c.Joints[key] = j
	}
	return c
}

func with(c Config, key string, change func(*Joint)) Config {
	j := c.Joints[key]
	change(&j)
	c.Joints[key] = j
	return c
}

// newRig wires the emulators. Nothing is opened before start.
func newRig(t *testing.T, c Config) *rig {
	t.Helper()
	r := &rig{t: t, clock: clock.NewVirtual(), config: c, shafts: map[string]*physics.Shaft{}, commands: map[string]joint.Command{}}
	t.Cleanup(r.clock.Close)
	var motors []emulate.Motor
	for _, key := range c.Keys() {
		j := c.Joints[key]
		r.shafts[key] = physics.NewShaft(j.FullSpeed)
		motors = append(motors, emulate.Motor{ID: j.ID, Address: j.Address, CountsPerTurn: j.CountsPerTurn, Shaft: r.shafts[key]})
	}
	var err error
	if r.device, err = emulate.NewMotors(c.Protocol, motors); err != nil {
		t.Fatal(err)
	}
	r.line = emulate.NewLine(r.clock, r.device, 1)
	r.env = drivers.Env{Clock: r.clock, Buses: r, Log: slog.New(slog.DiscardHandler)}
	return r
}

func (r *rig) Serial(_ string, baud int) (drivers.Port, error) {
	port, err := r.line.Open(baud)
	return tap{port, r}, err
}

type tap struct {
	drivers.Port
	rig *rig
}

func (p tap) Write(data []byte) (int, error) {
	p.rig.written = append(p.rig.written, append([]byte(nil), data...))
	if p.rig.swallow > 0 {
		p.rig.swallow--
		return len(data), nil
	}
	if p.rig.afterWrite != nil {
		defer p.rig.afterWrite(p.rig.clock.Now())
	}
	return p.Port.Write(data)
}

func (r *rig) start() *rig {
	r.t.Helper()
	r.supervisor = drivers.NewSupervisor(r.clock, r.env.Log)
	r.options.Tick = tick
	r.supervisor.SetTick(tick)
	sense, act, err := New(r.env, r.supervisor, map[string]Config{"bus": r.config}, r.options)
	if err != nil {
		r.t.Fatal(err)
	}
	if r.world, err = engine.New(engine.Options{}, sense, drivers.Watch{Supervisor: r.supervisor}, commander{rig: r}, act); err != nil {
		r.t.Fatal(err)
	}
	r.supervisor.Start()
	return r
}

func running(t *testing.T, c Config) *rig {
	t.Helper()
	return newRig(t, c).ready()
}

func (r *rig) ready() *rig {
	r.t.Helper()
	r.start().await(device.OK, "", 5*time.Second)
	return r
}

func (r *rig) run(d time.Duration) {
	for end := r.clock.Now() + d; r.clock.Now() < end; {
		if r.world != nil && !r.hung {
			before := r.health()
			r.world.Step(r.clock.Now())
			if h := r.health(); h.State == device.Lost && h != before {
				r.losses = append(r.losses, h.Error)
			}
		}
		r.clock.Sleep(tick)
		if r.line.Advance(); r.each != nil {
			r.each()
		}
	}
}

func (r *rig) within(limit time.Duration, what string, done func() bool) {
	r.t.Helper()
	for end := r.clock.Now() + limit; !done(); r.run(tick) {
		if r.clock.Now() >= end {
			r.t.Fatalf("not within %v: %s\nhealth %+v\na %+v", limit, what, r.health(), r.shafts["a"].State())
		}
	}
}

func (r *rig) await(state device.State, text string, limit time.Duration) {
	r.t.Helper()
	r.within(limit, string(state)+" "+text, func() bool { h := r.health(); return h.State == state && strings.Contains(h.Error, text) })
}

func (r *rig) health() device.Health {
	h, _ := engine.Get[device.Health](r.world, "bus")
	return h
}

func (r *rig) state(key string) joint.State {
	s, _ := engine.Get[joint.State](r.world, engine.Entity(key))
	return s
}

// truth is a shaft's position and speed in the joint's terms.
func (r *rig) truth(key string) (position, velocity float64) {
	s, j := r.shafts[key].State(), r.config.Joints[key]
	if j.Reverse {
		return -s.Position - j.Offset, -s.Velocity
	}
	return s.Position - j.Offset, s.Velocity
}

func (r *rig) driven() bool {
	for _, s := range r.shafts {
		if s.State().Driven {
			return true
		}
	}
	return false
}

func (r *rig) still() bool { return !r.driven() }

// move sets every joint going: a wheel at 3 rad/s, an arm joint slowly to a far goal.
func (r *rig) move() *rig {
	r.t.Helper()
	for key, j := range r.config.Joints {
		if r.commands[key] = (joint.Command{Move: true, Velocity: 3}); j.Mode == Position {
			r.commands[key] = joint.Command{Move: true, Velocity: 0.3, Position: 3}
		}
	}
	r.run(500 * ms)
	for key, s := range r.shafts {
		if !s.State().Driven {
			r.t.Fatalf("%s does not move: %+v", key, r.health())
		}
	}
	return r
}

func (r *rig) halt() {
	for key := range r.config.Joints {
		r.commands[key] = joint.Command{}
	}
}

// stops checks that nothing is driven after a time, that it stays so, and that arm joints still hold.
func (r *rig) stops(limit time.Duration) {
	r.t.Helper()
	if r.config.Protocol == "feetech" && r.config.Joints["a"].Mode == Position {
		limit += 100 * ms // it is driven while it brakes from move's speed
	}
	r.within(limit, "the motors stop", r.still)
	r.staysStill(time.Second)
	for key, j := range r.config.Joints {
		if j.Mode == Position && r.shafts[key].State().Drive.Kind != physics.ByPosition {
			r.t.Fatalf("%s was dropped", key)
		}
	}
}

func (r *rig) staysStill(d time.Duration) {
	r.t.Helper()
	for end := r.clock.Now() + d; r.clock.Now() < end; {
		if r.run(tick); r.driven() {
			r.t.Fatalf("driven at %v: %+v %+v", r.clock.Now(), r.shafts["a"].State(), r.health())
		}
	}
}

func (r *rig) neverLost() {
	r.t.Helper()
	if len(r.losses) > 0 {
		r.t.Fatalf("lost: %q", r.losses)
	}
}

func (r *rig) servo(i int) emulatedServo { return r.device.(emulate.Chain)[i].(emulatedServo) }

type emulatedServo interface {
	emulate.SerialDevice
	Register(address byte) byte
	SetRegisters(address byte, data ...byte)
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %.4f, want %.4f ± %g", what, got, want, tolerance)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}

// everyProtocol runs a test for each built-in protocol in each of the modes that it has.
func everyProtocol(t *testing.T, modes []Mode, test func(t *testing.T, c Config)) {
	for _, p := range Protocols() {
		for _, mode := range p.Spec().Modes {
			if slices.Contains(modes, mode) {
				t.Run(p.Spec().Name+"/"+string(mode), func(t *testing.T) { test(t, pair(p.Spec().Name, mode)) })
			}
		}
	}
}

var (
	drivenModes = []Mode{Velocity, Duty, Position}
	wheelModes  = []Mode{Velocity, Duty}
)
