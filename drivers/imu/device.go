package imu

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/internal/pace"
	"github.com/cognet-robot/cognet/internal/host/devname"
	"github.com/cognet-robot/cognet/types/body"
)

var (
	errReset           = errors.New("the chip reset itself and lost its settings: check its power supply and ground")
	errUnset           = errors.New("the chip did not take its settings: check its power supply, and that no other program or kernel driver uses it")
	errSilent          = errors.New("the chip answers but gives no samples: cycle its power")
	errIdentityChanged = errors.New("the chip's identity changed between two reads: shorten the I2C wires and check their pull-ups")
)

// family is a chip whose plan depends on which of its relatives was found.
type family interface {
	planFor(model string, wanted Settings) Plan
}

// device is one IMU as the supervisor sees it.
type device struct {
	pace.Pacer
	*outlet
	key    string
	config Config
	env    drivers.Env
	chips  []Chip
	bus    *sharedBus

	identified Found // what was there when a start last began
	found      Found // what was there when one last succeeded
	plan       Plan
	reader     Reader
	batch      []body.IMU
	timeline   timeline
	silentAt   time.Duration // when it will have been too long since a sample
	overflowed bool          // since the last sample: once degrades the chip, and for good loses it
}

func newDevice(env drivers.Env, key string, config Config, chips []Chip, buses map[string]*sharedBus) *device {
	config = config.filled()
	if env.Log == nil {
		env.Log = slog.New(slog.DiscardHandler)
	}
	return &device{
		key: key, config: config, env: env, chips: chips, bus: buses[devname.Bus(config.Bus)],
		outlet: newOutlet(config),
	}
}

// Open implements drivers.Device.
func (d *device) Open() error {
	if err := d.start(); err != nil {
		return named(d.key, err)
	}
	return nil
}

func (d *device) start() error {
	bus, err := d.env.Buses.I2C(d.config.Bus)
	if err != nil {
		return err
	}
	link := &Link{Bus: bus, Clock: d.env.Clock}
	chip, model, err := d.locate(link)
	if err != nil {
		return err
	}
	d.identified = Found{link.Address, chip.Name(), model}
	d.plan = chip.Plan(d.config.settings())
	if chip, ok := chip.(family); ok {
		d.plan = chip.planFor(model, d.config.settings())
	}
	if _, err := d.bus.admit(busShare{d.key, link.Address, d.plan, d.config.Poll}); err != nil {
		return fmt.Errorf("found %s, but %w", model, err)
	}
	if d.reader, err = chip.Start(link, d.plan); err != nil {
		return explain(err)
	}
	if ok, err := d.configured(); err != nil {
		return explain(err)
	} else if !ok {
		return errUnset
	}
	d.timeline.restart(d.plan.Rate)
	d.silentAt = 0
	if d.identified != d.found {
		d.found = d.identified
		d.env.Log.Info("found an IMU", "device", d.key, "model", model, "address", fmt.Sprintf("0x%02x", link.Address),
			"rate", d.plan.Rate, "accel_range", d.plan.AccelRange, "gyro_range", d.plan.GyroRange)
	}
	return nil
}

// Poll implements drivers.Device.
func (d *device) Poll() (time.Duration, error) {
	began := d.env.Clock.Now()
	verdict, problem := d.fetch()
	return d.NextPoll(began, d.plan.pollEvery(d.config.Poll)), judged(d.key, verdict, problem)
}

// fetch delivers the samples that are waiting. A problem comes with
// drivers.Glitch or drivers.Degraded, or with neither if it loses the device.
func (d *device) fetch() (verdict func(error) error, problem error) {
	asked := d.env.Clock.Now()
	batch, counted, warning := d.reader.Read(d.batch[:0])
	if warning != nil && !errors.Is(warning, ErrMagnetometer) {
		batch, d.timeline.unbroken = nil, false
		if !errors.Is(warning, ErrOverflow) || d.overflowed {
			return drivers.Glitch, explain(warning)
		}
		d.overflowed = true
		d.expectSample(d.env.Clock.Now())
	}
	if ok, err := d.configured(); err != nil {
		d.timeline.unbroken = false
		return drivers.Glitch, explain(err)
	} else if !ok {
		return nil, errReset
	}
	if len(batch) == 0 {
		switch {
		case warning != nil:
			return drivers.Degraded, warning
		case asked >= d.silentAt:
			return drivers.Glitch, errSilent
		}
		return nil, nil
	}
	d.batch, d.overflowed = batch, false
	d.expectSample(counted)
	if d.plan.FIFO > 0 {
		d.timeline.stamp(batch, asked, counted)
	} else {
		batch[0].Time = counted
	}
	return d.deliver(batch, warning)
}

func (d *device) expectSample(after time.Duration) {
	d.silentAt = after + time.Duration(3*d.timeline.period)
}

// configured asks twice before it says no, since one read may be corrupt.
func (d *device) configured() (bool, error) {
	if ok, err := d.reader.Configured(); ok || err != nil {
		return ok, err
	}
	return d.reader.Configured()
}

// Close implements drivers.Device. An IMU that goes on measuring harms nothing.
func (*device) Close() error { return nil }
