package imu

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
)

const (
	// A working sensor's noise changes some axis in far less than this.
	frozenAfter   = 200 * time.Millisecond
	frozenSamples = 10

	stillBelow      = 0.1 // rad/s
	gravityWrongFor = 3 * time.Second
)

var errFrozen = errors.New("the sensor is frozen, giving the same sample over and over: cycle its power, or replace it")

// plausibility watches for samples that no working sensor would give. It
// outlives a reconnection, so a chip that is still frozen stays lost.
type plausibility struct {
	accel, gyro body.Vec3
	changedAt   time.Duration
	repeats     int

	weight   float64 // of the newest sample, in g
	normalAt time.Duration
	abnormal bool
}

func (p *plausibility) observe(s *body.IMU) {
	if s.Accel != p.accel || s.Gyro != p.gyro || s.Clipped {
		p.accel, p.gyro, p.changedAt, p.repeats = s.Accel, s.Gyro, s.Time, 0
	} else {
		p.repeats++
	}
	p.weight = geometry.From(s.Accel).Length() / gravity
	wrong := math.Abs(p.weight-1) > 0.35 && geometry.From(s.Gyro).Length() < stillBelow
	if !wrong || !p.abnormal {
		p.normalAt = s.Time
	}
	p.abnormal = wrong
}

func (p *plausibility) frozen(now time.Duration) bool {
	return p.repeats >= frozenSamples && now-p.changedAt >= frozenAfter
}

// checkGravity catches a look-alike with other ranges, such as an LSM6DSO32,
// which has the LSM6DSOX's identity.
func (p *plausibility) checkGravity(now time.Duration) error {
	if now-p.normalAt < gravityWrongFor {
		return nil
	}
	return fmt.Errorf("gravity reads %.1f g at rest: check that chip names the part on the board, and its calibration", p.weight)
}
