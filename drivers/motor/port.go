package motor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/internal/boardimu"
	"github.com/cognet-robot/cognet/drivers/internal/pace"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/types/joint"
)

const (
	// trustFor is how long a good Read is taken to show that the devices still have
	// their modes and watchdogs. None reboots faster.
	trustFor   = 60 * time.Millisecond
	retryAfter = 2 * time.Millisecond
	// longestPoll is when a guardian takes a driver that keeps waiting on its bus,
	// and never returns, to be stuck.
	longestPoll = 3 * time.Second
)

// doubtReporter is a controller that opens even if its device ignores a question about a stored setting.
type doubtReporter interface {
	// Doubt says what the owner must check instead, and is nil if all was answered.
	Doubt() error
}

// port is the controllers of one config section, as a supervised device.
type port struct {
	pace.Pacer
	key    string
	env    drivers.Env
	clock  *watchedClock // the one in env
	driver Driver
	config Config
	setup  Setup
	period time.Duration
	orders *orders
	outbox []joint.Command // the tick's scratch space

	mu     sync.Mutex
	states []joint.State
	unread bool

	// The rest belongs to the device's goroutine.
	conn         *connection
	controller   Controller
	loop         protocol.AccumulatingLoop // the controller, if it is one
	axes         []axis
	commands     []joint.Command
	readings     []Reading
	targets      []Target
	sent         []Target
	readDue      time.Duration
	trustedUntil time.Duration
	reconnecting bool
	runaway      *runaway
	imu          imuRelay
	imuFeeds     boardimu.Feeds // nil outside a robot
}

func newPort(env drivers.Env, key string, driver Driver, c Config, timeout time.Duration) *port {
	setup, spec, n := protocol.SetupOf(c), driver.Spec(), len(c.Joints)
	clock := &watchedClock{Clock: env.Clock}
	env.Clock = clock
	d := &port{
		key: key, env: env, clock: clock, driver: driver, config: c, setup: setup,
		period: max(time.Duration(float64(time.Second)/c.Rate), protocol.CycleTime(spec, c)),
		orders: newOrders(setup.Joints, timeout),
		outbox: make([]joint.Command, n), commands: make([]joint.Command, n), states: make([]joint.State, n),
		readings: make([]Reading, n), targets: make([]Target, n), sent: make([]Target, n),
	}
	for _, j := range setup.Joints {
		d.axes = append(d.axes, newAxis(j, spec))
	}
	return d
}

func (d *port) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("motors.%s: %w", d.key, err)
}

// Open implements drivers.Device.
func (d *port) Open() (err error) {
	if d.conn, err = connect(d.env, d.driver, d.config); err != nil {
		return d.named(err)
	}
	if d.runaway != nil && d.env.Clock.Now() < d.runaway.until {
		// The stop that followed it may have been lost, and not every device has a watchdog.
		_ = d.conn.Stop(d.setup)
		return d.named(d.runaway)
	}
	setup := d.setup
	setup.WantsIMU = d.imuFeeds[d.key] != nil
	controller, err := d.conn.Open(setup)
	if err != nil {
		return d.named(err)
	}
	if c, ok := controller.(doubtReporter); ok && c.Doubt() != nil {
		d.env.Log.Warn("the motors are driven with a setting unchecked", "error", d.named(c.Doubt()))
	}
	if d.reconnecting {
		d.orders.discard()
	}
	d.controller, d.reconnecting, d.runaway, d.readDue, d.trustedUntil = controller, true, nil, 0, 0
	d.imu.out, d.imu.readAt = d.imuFeeds[d.key], d.env.Clock.Now()
	d.loop, _ = controller.(protocol.AccumulatingLoop)
	for i := range d.axes {
		d.axes[i].reconnect(d.config, d.loop)
		if floor, ok := controller.(protocol.SpeedFloor); ok {
			d.axes[i].speedStep = floor.LeastSpeed()
		}
	}
	return nil
}

// Poll implements drivers.Device.
func (d *port) Poll() (time.Duration, error) {
	began := d.env.Clock.Now()
	d.clock.dueBy = began + longestPoll
	d.clock.Announce(0)
	next, err := d.cycle(began)
	d.clock.dueBy = 0
	d.clock.Announce(next)
	return next, err
}

// cycle sends commands before it reads, so that they wait for nothing, unless
// no recent read has shown that the devices are still set up.
func (d *port) cycle(began time.Duration) (time.Duration, error) {
	if serial, ok := d.conn.Conn.(protocol.SerialConn); ok {
		serial.AwaitIdle() // or commands would queue behind each other on a slow wire
	}
	trusted, due := began < d.trustedUntil, began >= d.readDue
	var err error
	if trusted {
		err = d.command(due)
	} else if d.mustStop() {
		err = d.halt()
	}
	if err == nil && (due || !trusted) || protocol.Missed(err) {
		if err = d.read(); err == nil && (!trusted || d.unsent()) {
			err = d.command(true)
		}
		d.readDue = began + d.period
		if err == nil {
			d.readDue = d.nextRead(began)
		}
	}
	switch {
	case protocol.Missed(err):
		return retryAfter, drivers.Glitch(d.named(err))
	case err != nil:
		return 0, d.named(err)
	}
	next := d.readDue
	if expiry := d.orders.expiry(); d.active() && expiry > began { // so that the stop after a hung tick waits for no read
		next = min(next, expiry)
	}
	for i, r := range d.readings {
		if r.Fault != "" {
			return next - began, drivers.Degraded(d.named(fmt.Errorf("%s reports %s", d.axes[i].Key, r.Fault)))
		}
	}
	return next - began, nil
}

// nextRead is when a read is due after one that worked: in time for a tick,
// unless the controller reports at times of its own.
func (d *port) nextRead(began time.Duration) time.Duration {
	if paced, ok := d.controller.(protocol.Paced); ok {
		return max(began+d.period, d.env.Clock.Now()+paced.NextReport())
	}
	return began + d.NextPoll(began, d.period)
}

func (d *port) read() error {
	began := d.env.Clock.Now()
	d.trustedUntil = 0
	if err := d.controller.Read(d.readings); err != nil {
		if lasting, ok := errors.AsType[lastingStop](err); ok {
			d.runaway = &runaway{problem: err.Error(), until: began + lasting.StopsFor()}
		}
		return err
	}
	now := d.env.Clock.Now()
	d.imu.pass(d.controller, now)
	var doubt error
	for i, r := range d.readings {
		err := d.axes[i].encoder.doubt(now, r, d.axes[i].asked)
		if err != nil && (doubt == nil || !protocol.Missed(err)) {
			doubt = fmt.Errorf("%s: %w", d.axes[i].Key, err)
		}
	}
	if doubt != nil {
		return doubt
	}
	active := d.active()
	if !active && !d.unsent() { // a stop was written, and the devices are there to hear it
		d.clock.pulse.SetMoving(false)
	}
	var found *runaway
	d.mu.Lock()
	for i, r := range d.readings {
		a := &d.axes[i]
		d.states[i] = a.observe(began, now, r)
		found = cmp.Or(found, a.watch(now, active))
	}
	d.unread = true
	d.mu.Unlock()
	if found != nil {
		d.runaway = found
		return found
	}
	d.trustedUntil = now + trustFor
	return nil
}

// Close implements drivers.Device.
func (d *port) Close() error {
	conn, controller := d.conn, d.controller
	if conn == nil {
		return nil
	}
	defer func() {
		d.conn, d.controller = nil, nil
		d.clock.pulse.Disconnect()
		_ = conn.Close()
	}()
	if controller == nil {
		return nil
	}
	d.clock.dueBy = 0 // a Poll that panicked has left it set
	// This reaches the motors even if nothing can be read from them, so it comes first.
	if slices.ContainsFunc(d.axes, func(a axis) bool { return a.moving }) {
		_ = d.halt()
	}
	d.mu.Lock()
	for i := range d.states {
		d.unread = d.unread || d.states[i].Velocity != 0
		d.states[i].Velocity = 0
	}
	d.mu.Unlock()
	err := conn.Stop(d.setup)
	if err == nil {
		d.clock.pulse.SetMoving(false)
		d.restore(controller)
	}
	return d.named(err)
}

// restore hands the devices back at shutdown. Its failure leaves them stopped all the same.
func (d *port) restore(controller Controller) {
	if r, ok := controller.(protocol.Restorer); ok && d.clock.Stopping() {
		if err := r.Restore(); err != nil {
			d.env.Log.Warn("the motors keep cognet's speed and torque limits until their power is cycled", "error", d.named(err))
		}
	}
}
