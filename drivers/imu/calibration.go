package imu

import (
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/types/body"
)

// Calibration corrects one chip's errors. It is in the chip's own axes, so it
// stays right when the mounting changes. What is left out corrects nothing.
//
//	gyro  = raw - GyroBias
//	accel = AccelScale * (raw - AccelOffset)
//	mag   = MagSoftIron × (raw - MagHardIron)
type Calibration struct {
	GyroBias    []float64 `yaml:"gyro_bias" json:"gyro_bias,omitempty" doc:"What the gyro reads at rest: [x, y, z] in rad/s."`
	AccelOffset []float64 `yaml:"accel_offset" json:"accel_offset,omitempty" doc:"What the accelerometer would read in free fall: [x, y, z] in m/s²."`
	AccelScale  []float64 `yaml:"accel_scale" json:"accel_scale,omitempty" doc:"What each accelerometer axis is multiplied by once its offset is removed: [x, y, z]."`
	MagHardIron []float64 `yaml:"mag_hard_iron" json:"mag_hard_iron,omitempty" doc:"The robot's own magnetic field: [x, y, z] in tesla."`
	MagSoftIron []float64 `yaml:"mag_soft_iron" json:"mag_soft_iron,omitempty" doc:"The 3 by 3 matrix, nine numbers row by row, that multiplies the field once the hard iron is removed."`
}

func (c Calibration) check(report func(key, problem string)) {
	for _, list := range []struct {
		key         string
		values      []float64
		length      int
		least, most float64
		unit        string
	}{
		{"gyro_bias", c.GyroBias, 3, -0.5, 0.5, " rad/s"},
		{"accel_offset", c.AccelOffset, 3, -5, 5, " m/s²"},
		{"accel_scale", c.AccelScale, 3, 0.4, 2.5, ""},
		{"mag_hard_iron", c.MagHardIron, 3, -0.005, 0.005, " T"},
		{"mag_soft_iron", c.MagSoftIron, 9, -5, 5, ""},
	} {
		key := "calibration." + list.key
		bad := slices.IndexFunc(list.values, func(v float64) bool { return !(v >= list.least && v <= list.most) })
		if n := len(list.values); n != 0 && n != list.length {
			report(key, fmt.Sprintf("it has %d numbers: give %d", n, list.length))
		} else if bad >= 0 {
			report(key, fmt.Sprintf("%g is not plausible: use %g to %g%s, or calibrate again", list.values[bad], list.least, list.most, list.unit))
		}
	}
	if m := c.MagSoftIron; len(m) == 9 {
		if volume := m[0]*(m[4]*m[8]-m[5]*m[7]) - m[1]*(m[3]*m[8]-m[5]*m[6]) + m[2]*(m[3]*m[7]-m[4]*m[6]); volume < 0.01 {
			report("calibration.mag_soft_iron", "this matrix flattens or mirrors the field: calibrate again")
		}
	}
}

// correction takes a sample from the chip's axes and errors to the body's axes.
type correction struct{ accel, gyro, mag affine }

type affine struct {
	offset body.Vec3
	matrix matrix
}

func (a *affine) apply(v body.Vec3) body.Vec3 {
	return a.matrix.apply(body.Vec3{X: v.X - a.offset.X, Y: v.Y - a.offset.Y, Z: v.Z - a.offset.Z})
}

func newCorrection(c Calibration, m Mounting) correction {
	vector := func(list []float64, otherwise float64) body.Vec3 {
		v := [3]float64{otherwise, otherwise, otherwise}
		copy(v[:], list)
		return body.Vec3{X: v[0], Y: v[1], Z: v[2]}
	}
	turn, gain, soft := m.toBody(), vector(c.AccelScale, 1), matrix{0: 1, 4: 1, 8: 1}
	copy(soft[:], c.MagSoftIron)
	return correction{
		accel: affine{vector(c.AccelOffset, 0), turn.times(matrix{0: gain.X, 4: gain.Y, 8: gain.Z})},
		gyro:  affine{vector(c.GyroBias, 0), turn},
		mag:   affine{vector(c.MagHardIron, 0), turn.times(soft)},
	}
}

func (c *correction) apply(s *body.IMU) {
	s.Accel, s.Gyro = c.accel.apply(s.Accel), c.gyro.apply(s.Gyro)
	if s.Mag != (body.Vec3{}) { // zero means that there is no reading
		s.Mag = c.mag.apply(s.Mag)
	}
}
