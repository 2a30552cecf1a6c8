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
	motion := r.mounted(config.Mounting)
	if settings.Recording != "" {
		played, err := loadRecording(settings.Recording, r.began)
		if err != nil {
			return err
		}
		motion = played.at
	}
	if r.options.Handling != nil {
		motion = r.options.Handling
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

func (r *Rig) mounted(m imu.Mounting) emulate.MotionSource {
	return func(at time.Duration) emulate.Motion {
		felt := r.felt(at)
		return emulate.Motion{Accel: m.ToChip(felt.Accel), Gyro: m.ToChip(felt.Gyro), Mag: m.ToChip(felt.Mag)}
	}
}
