package sim

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/catalog"
)

func (r *Rig) addIMUs() error {
	var problems []error
	for _, key := range sorted(r.hardware.IMUs) {
		config := r.hardware.IMUs[key]
		if config.From != "" {
			problems = append(problems, r.addBoardIMU(key, config.From))
			continue
		}
		bus := r.bus(cmp.Or(config.Bus, "1"), config.BusSpeed)
		if r.IsReal(key) {
			bus.hasReal = true
		} else if err := r.addIMU(key, config, bus); err != nil {
			problems = append(problems, fmt.Errorf("sim.imus.%s: %w", key, err))
		}
	}
	return errors.Join(problems...)
}

func (r *Rig) addIMU(key string, config imu.Config, bus *i2cBus) error {
	settings := r.settings.IMUs[key]
	motion, err := r.motionOf(key, config.Mounting)
	if err != nil {
		return err
	}
	name := cmp.Or(settings.Chip, config.Chip)
	for _, own := range r.options.Own.Chips {
		if catalog.Fold(own.Chip) == catalog.Fold(name) {
			r.addChip(key, bus, cmp.Or(uint16(config.Address), own.Address), own.New(motion))
			return nil
		}
	}
	chip, err := catalog.EmulateChip(name, motion, emulate.IMUOptions{Seed: r.seed(key), Noise: settings.Noise, GyroBias: settings.GyroBias})
	if err == nil {
		r.addChip(key, bus, cmp.Or(uint16(config.Address), chip.Address()), chip)
	}
	return err
}

// motionOf is what an IMU feels, in its own axes.
func (r *Rig) motionOf(key string, mounting imu.Mounting) (emulate.MotionSource, error) {
	motion := mounted(r.felt, mounting)
	if r.hardware.IMUs[key].From != "" {
		motion = mounted(r.feltSoFar, mounting)
	}
	if recording := r.settings.IMUs[key].Recording; recording != "" {
		played, err := loadRecording(recording, r.began)
		if err != nil {
			return nil, err
		}
		motion, r.warnings = played.at, append(r.warnings, played.warnings...)
	}
	if r.options.Handling != nil {
		motion = r.options.Handling
	}
	return motion, nil
}

// addBoardIMU adds no device, since the board's emulator has the IMU: it is real if the board is.
func (r *Rig) addBoardIMU(key, board string) error {
	switch {
	case r.IsReal(board):
		r.realFor[key] = board
	case r.IsReal(key):
		return fmt.Errorf("%s is on the board of motors.%s, so it is real only if that is: list %[2]s too", key, board)
	case r.settings.IMUs[key].Chip != "":
		return fmt.Errorf("sim.imus.%s.chip: the emulator of motors.%s decides that: remove this key", key, board)
	}
	if _, err := r.motionOf(key, imu.Mounting{}); err != nil {
		return fmt.Errorf("sim.imus.%s: %w", key, err)
	}
	return nil
}

// boardIMU is what the IMU on a motor board feels, and its errors.
func (r *Rig) boardIMU(board string) (emulate.MotionSource, emulate.IMUOptions) {
	for key, config := range r.hardware.IMUs { // at most one names the board
		if config.From != board {
			continue
		}
		if motion, err := r.motionOf(key, config.Mounting); err == nil { // addBoardIMU reports the error
			settings := r.settings.IMUs[key]
			return motion, emulate.IMUOptions{Seed: r.seed(key), Noise: settings.Noise, GyroBias: settings.GyroBias}
		}
	}
	return r.feltSoFar, emulate.IMUOptions{Seed: r.seed(board)}
}

func mounted(source emulate.MotionSource, m imu.Mounting) emulate.MotionSource {
	return func(at time.Duration) emulate.Motion {
		felt := source(at)
		return emulate.Motion{Accel: m.ToChip(felt.Accel), Gyro: m.ToChip(felt.Gyro), Mag: m.ToChip(felt.Mag)}
	}
}
