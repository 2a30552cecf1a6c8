package imu

import (
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/internal/boardimu"
	"github.com/cognet-robot/cognet/drivers/internal/pace"
	"github.com/cognet-robot/cognet/types/body"
)

const (
	// boardSilence is how long a motor board may go without a sample. The slowest sends 20 a second.
	boardSilence = 250 * time.Millisecond
	// boardStart is how long it has for its first, which covers a boot.
	boardStart = 10 * time.Second
)

// checkOnBoard refuses the keys that only a chip on a bus has.
func (c Config) checkOnBoard(report func(key, problem string)) {
	usual := Config{}.filled()
	for _, k := range []struct {
		key   string
		given bool
	}{
		{"chip", c.Chip != usual.Chip}, {"bus", c.Bus != usual.Bus}, {"address", c.Address != 0}, {"bus_speed", c.BusSpeed != usual.BusSpeed},
		{"rate", c.Rate != 0}, {"accel_range", c.AccelRange != usual.AccelRange}, {"gyro_range", c.GyroRange != usual.GyroRange},
	} {
		if k.given {
			report(k.key, fmt.Sprintf("this IMU is on the board of motors.%s, whose firmware decides that: remove this key, or from", c.From))
		}
	}
}

// boardDevice is an IMU on a motor board, as the supervisor sees it. The motors'
// driver does its I/O, so it only checks and corrects the samples.
type boardDevice struct {
	pace.Pacer
	*outlet
	key    string
	config Config
	clock  drivers.Clock
	board  *boardimu.Feed
	unit   *drivers.Unit

	batch   []body.IMU
	heardAt time.Duration
	opened  bool // it has been, at least once
}

// Open implements drivers.Device. The IMU is there once a sample has come.
func (d *boardDevice) Open() error {
	patience := boardSilence
	if !d.opened {
		patience, d.opened = boardStart, true
	}
	d.take() // whatever came while it was lost is old
	for giveUp := d.clock.Now() + patience; !d.take(); d.clock.Sleep(d.config.Poll) {
		if d.board.Problem() != nil || d.clock.Now() >= giveUp || d.unit.Stopping() {
			return d.silent()
		}
	}
	return nil
}

// take moves the waiting samples to the batch, and reports whether there were any.
func (d *boardDevice) take() bool {
	d.batch = d.batch[:0]
	for sample, ok := d.board.Samples.Take(); ok; sample, ok = d.board.Samples.Take() {
		if !d.config.Magnetometer {
			sample.Mag, sample.MagFresh = body.Vec3{}, false
		}
		d.batch, d.heardAt = append(d.batch, sample), sample.Time
	}
	return len(d.batch) > 0
}

// Poll implements drivers.Device.
func (d *boardDevice) Poll() (time.Duration, error) {
	began := d.clock.Now()
	if len(d.batch) == 0 && !d.take() { // Open leaves the first sample in the batch
		if d.board.Problem() != nil || d.clock.Now()-d.heardAt > boardSilence {
			return 0, d.silent()
		}
		return d.NextPoll(began, d.config.Poll), nil
	}
	verdict, problem := d.deliver(d.batch, nil)
	d.batch = d.batch[:0]
	return d.NextPoll(began, d.config.Poll), judged(d.key, verdict, problem)
}

func (d *boardDevice) silent() error {
	if err := d.board.Problem(); err != nil {
		return named(d.key, fmt.Errorf("motors.%s: %w", d.config.From, err))
	}
	return named(d.key, fmt.Errorf("no samples come from motors.%s: see its health, and if it is sound, cycle the board's power", d.config.From))
}

// Close implements drivers.Device.
func (*boardDevice) Close() error { return nil }
