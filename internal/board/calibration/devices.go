package calibration

import (
	"iter"

	"github.com/cognet-robot/cognet/drivers/imu"
)

// IMU is the corrections for one chip.
type IMU struct {
	Chip string `json:"chip"` // as the config named it
	imu.Calibration
}

// Fits reports whether the corrections can be those of a configured chip.
func (i IMU) Fits(chip string) bool { return i.Chip == chip || i.Chip == "auto" || chip == "auto" }

// Fields yields the corrections that are present, by their keys in a config.
func (i IMU) Fields() iter.Seq2[string, []float64] {
	return func(yield func(string, []float64) bool) {
		keys := []string{"gyro_bias", "accel_offset", "accel_scale", "mag_hard_iron", "mag_soft_iron"}
		for n, values := range i.lists() {
			if len(*values) > 0 && !yield(keys[n], *values) {
				return
			}
		}
	}
}

func (i *IMU) lists() []*[]float64 {
	return []*[]float64{&i.GyroBias, &i.AccelOffset, &i.AccelScale, &i.MagHardIron, &i.MagSoftIron}
}

// With returns the measured corrections, and the earlier ones that they do not
// replace, unless those were another chip's.
func (i IMU) With(chip string, measured imu.Calibration) IMU {
	merged := IMU{Chip: chip, Calibration: measured}
	for n, values := range merged.lists() {
		if len(*values) == 0 && i.Fits(chip) {
			*values = *i.lists()[n]
		}
	}
	return merged
}

// Joint is the zero and range of one servo. Angles are the shaft's, in radians,
// so they stay right when the config's reverse or offset changes.
type Joint struct {
	ID            int     `json:"id"`
	CountsPerTurn float64 `json:"counts_per_turn"`
	Zero          float64 `json:"zero"`
	Low           float64 `json:"low"`
	High          float64 `json:"high"`
}

// Oriented returns the angles in the joint's direction, before any offset.
func (j Joint) Oriented(reverse bool) (zero, low, high float64) {
	if reverse {
		return -j.Zero, -j.High, -j.Low
	}
	return j.Zero, j.Low, j.High
}
