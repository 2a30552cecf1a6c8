package bringup

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/body"
)

// Operator is whoever handles the robot during a calibration.
type Operator interface {
	// Tell gives the next instruction.
	Tell(instruction string)
	// Progress says how much of it is done, from 0 to 1.
	Progress(done float64, note string)
	// Confirmed reports, without waiting, whether Enter was pressed since it last did.
	Confirmed() (bool, error)
}

// Calibrator guides an operator through measurements. It saves nothing.
type Calibrator struct {
	Env        drivers.Env
	Extensions robot.Extensions
	Operator   Operator
	Motors     map[string]motor.Config // for an IMU that is on one of their boards
}

var errInterrupted = errors.New("interrupted")

// rawIMU is a chip that is read in its own axes, with no corrections.
type rawIMU struct {
	next  func() (body.IMU, error)
	close func()
	model string
	// hasMagnetometer is true of a motor board unless the config turns it off: only its samples tell.
	hasMagnetometer bool
	clock           drivers.Clock
}

// settling is how long a chip's filters take after it is started, and a table after Enter.
const settling = 500 * time.Millisecond

// openRaw returns an IMU that the caller closes, unless there is an error.
func (c Calibrator) openRaw(ctx context.Context, key string, config imu.Config) (rawIMU, error) {
	chip := rawIMU{close: func() {}, model: "IMU", hasMagnetometer: config.Magnetometer, clock: c.Env.Clock}
	if config.From != "" {
		board, err := c.Extensions.Catalog().MotorDrivers().OpenIMU(c.Env, config.From, c.Motors[config.From])
		if err != nil {
			return chip, err
		}
		chip.next, chip.close = board.Next, func() { _ = board.Close() } // its motors were never told to move
	} else {
		config.Mounting, config.Calibration = imu.Mounting{}, imu.Calibration{}
		sampler, err := imu.Open(c.Env, key, config, c.Extensions.Catalog().Chips()...)
		if err != nil {
			return chip, err
		}
		chip.next, chip.model, chip.hasMagnetometer = sampler.Next, sampler.Found().Model, sampler.Settings().Magnetometer
	}
	_, err := chip.collect(ctx, settling)
	if err != nil {
		chip.close()
	}
	return chip, err
}

// collect returns the samples of the coming span of time, at least five.
func (r rawIMU) collect(ctx context.Context, span time.Duration) (samples []body.IMU, err error) {
	for end := r.clock.Now() + span; r.clock.Now() < end || len(samples) < 5; {
		if ctx.Err() != nil {
			return nil, errInterrupted
		}
		sample, err := r.next()
		if err != nil {
			return nil, err
		}
		samples = append(samples, sample)
	}
	return samples, nil
}

// restingMean is the mean of samples, and how far they are from being those of a chip at rest.
type restingMean struct {
	gyro, accel vector
	movement    string // empty at rest
}

// A typical part's noise is a fifth of these limits or less.
const (
	restBlock      = 250 * time.Millisecond
	maxGyroWander  = 0.01 // rad/s, of a block's mean
	maxAccelWander = 0.15 // m/s², likewise
	maxGyroShake   = 0.04 // rad/s, root mean square
	maxFieldTurn   = 5e-6 // T, of a block's mean
)

// watch averages some blocks of samples. Comparing the blocks' means shows a
// slow movement that the noise of single samples would hide.
func (r rawIMU) watch(ctx context.Context, blocks int, progress func(done float64)) (restingMean, error) {
	var gyros, accels, fields, everyGyro []vector
	clipped := false
	for i := range blocks {
		samples, err := r.collect(ctx, restBlock)
		if err != nil {
			return restingMean{}, err
		}
		var gyro, accel, field []vector
		for _, s := range samples {
			gyro, accel, clipped = append(gyro, geometry.From(s.Gyro)), append(accel, geometry.From(s.Accel)), clipped || s.Clipped
			if s.MagFresh {
				field = append(field, geometry.From(s.Mag))
			}
		}
		gyros, accels, everyGyro = append(gyros, mean(gyro)), append(accels, mean(accel)), append(everyGyro, gyro...)
		if len(field) > 0 {
			fields = append(fields, mean(field))
		}
		progress(float64(i+1) / float64(blocks))
	}
	result := restingMean{gyro: mean(gyros), accel: mean(accels)}
	switch {
	case clipped:
		result.movement = "a sensor reached the end of its range"
	case farthest(gyros) > maxGyroWander:
		result.movement = fmt.Sprintf("it turned at %.1f°/s", degrees(farthest(gyros)))
	case farthest(accels) > maxAccelWander:
		result.movement = fmt.Sprintf("it was tilted or pushed by %.2f m/s²", farthest(accels))
	case spread(everyGyro) > maxGyroShake:
		result.movement = fmt.Sprintf("it shook by %.1f°/s", degrees(spread(everyGyro)))
	case farthest(fields) > maxFieldTurn:
		result.movement = "it turned against the magnetic field"
	}
	return result, nil
}

func farthest(points []vector) (distance float64) {
	centre := mean(points)
	for _, p := range points {
		distance = max(distance, p.Minus(centre).Length())
	}
	return distance
}

func spread(points []vector) float64 {
	centre, sum := mean(points), 0.0
	for _, p := range points {
		sum += p.Minus(centre).Dot(p.Minus(centre))
	}
	return math.Sqrt(sum / float64(len(points)))
}

func degrees(radians float64) float64 { return radians * 180 / math.Pi }

// rounded drops the digits that are only noise, so that people can read the file.
func rounded(decimals int, values ...float64) []float64 {
	values, scale := slices.Clone(values), math.Pow10(decimals)
	for i, v := range values {
		values[i] = math.Round(v*scale)/scale + 0 // adding zero turns -0 into 0
	}
	return values
}
