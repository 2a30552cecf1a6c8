// Package sim is the simulated rig: an emulator for each device of a robot's
// config, the body that they move and feel, and the buses through which the
// real drivers reach them. Any device may stay real instead.
package sim

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/internal/board/buses"
	"github.com/cognet-robot/cognet/internal/board/evdev"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/scenery/simcam"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/types/body"
)

// Options is what a rig needs besides a config.
type Options struct {
	// Clock is the robot's. On a *clock.Virtual, serial lines are in memory;
	// on any other they are ptys. Nil is a new real one.
	Clock clock.Clock
	Seed  uint64
	Own   emulate.Own
	// Handling, if not nil, is what every IMU feels in place of the body's motion.
	Handling emulate.MotionSource
	// InMemory keeps serial lines in memory on a real clock too.
	InMemory bool
	// Links is the folder for a link to each pty, named by the device's key.
	// Empty is a temporary one.
	Links string

	// Real adds to the devices that the config's sim.real lists.
	Real []string
	// MoveRealMotors allows a real device to have joints that are driven.
	MoveRealMotors bool
	// Buses and Cameras open the real devices. Nil is this machine's.
	Buses   drivers.Buses
	Cameras camera.Opener
}

// Rig is a drivers.Buses. It runs from New until Close.
type Rig struct {
	process // the robot's

	hardware Hardware
	settings Settings
	options  Options
	virtual  bool
	real     []string
	scratch  string

	baseJoints []string             // those that move the body
	mounts     map[string]body.Pose // where each sensor is on the body

	ports      map[string]*socket // by path
	i2c        map[string]*i2cBus
	buttons    map[string]*emulate.Pin // by pin
	gpio       *emulate.GPIO
	wiredPins  map[string]bool // the pins of gpio that an emulator is on
	pwm        map[place]*emulate.PWMChannel
	can        map[string]*emulate.CANBus
	inputs     evdev.Opener // nil if none is emulated
	realPlaces map[place]bool
	cameras    map[string]*simcam.Camera
	lines      map[string]*emulate.Line // by key
	motors     []*wiring
	sensors    []*wiring
	joints     []*joint
	faults     map[string]map[string]Switch // by what they strike, then by kind
	warnings   []string
	realFor    map[string]string // the real device that a key belongs to

	closed atomic.Bool

	stepping sync.Mutex // held while the physics advance, and taken before a line's lock
	mu       sync.Mutex // guards what follows; nothing else is locked under it
	now      time.Duration
	began    time.Duration
	body     physics.Body
	scene    scene
	battery  physics.Battery
	voltage  float64
}

// build makes the emulators and starts their physics.
func build(h Hardware, o Options) (*Rig, error) {
	r, err := assemble(h, o)
	if err != nil {
		return nil, err
	}
	if err := r.allowReal(); err != nil {
		return nil, err
	}
	if err := r.start(); err != nil {
		return nil, err
	}
	return r, nil
}

// Warn logs what is doubtful about the files that the rig plays.
func (r *Rig) Warn(log *slog.Logger) {
	for _, warning := range r.warnings {
		log.Warn("an IMU recording is doubtful", "warning", warning)
	}
}

func (r *Rig) start() error {
	if !r.options.InMemory {
		if err := r.serve(); err != nil {
			r.Close()
			return err
		}
	}
	r.options.Clock.Go(r.run)
	return nil
}

// assemble opens and starts nothing.
func assemble(h Hardware, o Options) (*Rig, error) {
	settings, err := h.settings()
	if err != nil {
		return nil, err
	}
	if o.Clock == nil {
		o.Clock = clock.NewReal()
	}
	if o.Buses == nil {
		o.Buses = buses.New()
	}
	if o.Cameras == nil {
		o.Cameras = camera.Undecoded
	}
	r := &Rig{
		hardware: h, settings: settings, options: o, real: slices.Concat(settings.Real, o.Real),
		ports: map[string]*socket{}, i2c: map[string]*i2cBus{}, buttons: map[string]*emulate.Pin{},
		gpio: emulate.NewGPIO(o.Clock), wiredPins: map[string]bool{},
		pwm: map[place]*emulate.PWMChannel{}, can: map[string]*emulate.CANBus{}, realPlaces: map[place]bool{},
		cameras: map[string]*simcam.Camera{}, lines: map[string]*emulate.Line{},
		faults: map[string]map[string]Switch{}, realFor: map[string]string{},
		now: o.Clock.Now(), began: o.Clock.Now(),
	}
	r.begin(r)
	_, r.virtual = o.Clock.(*clock.Virtual)
	r.options.InMemory = o.InMemory || r.virtual
	for _, key := range r.real {
		if !slices.Contains(h.Inventory.Keys(), key) {
			return nil, fmt.Errorf("the config has no device called %q to be real: it has %s%s", key, strings.Join(h.Inventory.Keys(), ", "), suggest.Hint(key, h.Inventory.Keys()))
		}
		r.realFor[key] = key
	}
	r.battery = physics.Battery{Rested: cmp.Or(settings.Battery.Voltage, h.FullVoltage, 12), Resistance: 0.05, Drain: settings.Battery.Drain}
	r.voltage = r.battery.Rested
	err = errors.Join(r.addMotors(), r.addIMUs(), r.addSensors(), r.addBase())
	r.addScene()
	r.addCameras()
	r.addButtons()
	r.addBody()
	for _, device := range slices.Concat(r.motors, r.sensors) {
		device.SetSupply(r.voltage)
	}
	return r, err
}

func (r *Rig) allowReal() error {
	for _, key := range r.real {
		if r.virtual {
			return fmt.Errorf("%s is to be real, and a real device cannot follow a virtual clock: run in real time", key)
		}
		for _, j := range r.hardware.Motors[key].Joints {
			if j.Mode != motor.Passive && !r.options.MoveRealMotors {
				return fmt.Errorf("%s is to be real, and its motors would move: make the robot safe, then use cognet hil run with --move-real-motors", key)
			}
		}
	}
	return nil
}

func (r *Rig) serve() (err error) {
	if r.options.Links == "" {
		r.scratch, err = os.MkdirTemp("", "cognet-sim-")
		r.options.Links = r.scratch
	} else {
		err = os.MkdirAll(r.options.Links, 0o755)
	}
	if err != nil {
		return fmt.Errorf("making a folder for the emulators' ports: %w", err)
	}
	for _, key := range sorted(r.lines) {
		if err := r.lines[key].ServePTY(r.link(key)); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func (r *Rig) link(key string) string { return filepath.Join(r.options.Links, key) }

// links returns the path of each emulated serial device, by its key.
func (r *Rig) links() map[string]string {
	links := map[string]string{}
	for key := range r.lines {
		links[key] = r.link(key)
	}
	return links
}

// IsReal reports whether a device or a joint is on this machine's buses, and not emulated.
func (r *Rig) IsReal(key string) bool { return r.realFor[key] != "" }

// seed gives each device its own, so that adding one changes no other's noise.
func (r *Rig) seed(key string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(key))
	return h.Sum64() ^ r.options.Seed
}

// Close stops the physics and removes the ptys. Stop the robot first.
func (r *Rig) Close() {
	r.closed.Store(true)
	for _, line := range r.lines {
		_ = line.Close() // it cannot fail
	}
	if r.scratch != "" {
		_ = os.Remove(r.scratch) // only an empty folder is left behind
	}
}
