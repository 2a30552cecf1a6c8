package protocol

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// hobbyCounts is the counts in a turn of a hobby servo, which has no encoder to give it any.
const hobbyCounts = 1 << 16

// hobbySpeed is a hobby servo's default max_speed in rad/s: 60° in 0.2 s, which a loaded one keeps up with.
const hobbySpeed = 5

// HobbyServoDefaults is the Spec.JointDefaults of a controller whose position joints are hobby servos.
func HobbyServoDefaults(j Joint) Joint {
	if j.Mode == Position {
		j.CountsPerTurn = hobbyCounts
		if j.MaxSpeed == 0 {
			j.MaxSpeed = hobbySpeed
		}
	}
	return j
}

// WithinHobbyTravel gives a joint that lacks them the limits of a servo whose shaft
// reaches so many radians either way, and reports the angles that no pulse asks for.
// The setting is the key that gives that reach.
func WithinHobbyTravel(j Joint, reach float64, setting string, report func(key, problem string)) Joint {
	if math.Abs(j.Offset) > reach {
		report("offset", fmt.Sprintf("%g puts the joint's zero beyond the servo's travel, %.3g rad either way: refit the horn, or correct %s", j.Offset, reach, setting))
		return j
	}
	low, high := -reach-j.Offset, reach-j.Offset
	j.Min, j.Max = cmp.Or(j.Min, &low), cmp.Or(j.Max, &high)
	for i, limit := range []float64{*j.Min, *j.Max} {
		if math.Abs(limit+j.Offset) > reach+1e-9 {
			report([]string{"min", "max"}[i], fmt.Sprintf("%g is beyond the servo's travel, %.3g to %.3g rad with this offset: narrow it, or correct %s", limit, low, high, setting))
		}
	}
	return j
}

// HobbyHome is the shaft's angle for a servo whose place is unknown: the joint's zero, or the limit nearest to that.
func HobbyHome(j Joint) (angle float64) {
	if j.Min != nil {
		angle = max(angle, *j.Min)
	}
	if j.Max != nil {
		angle = min(angle, *j.Max)
	}
	return Counts(j, angle) * 2 * math.Pi / hobbyCounts
}

// HobbyServo is a servo that is told an angle by a pulse's width, and reports
// nothing. It would go there as fast as it can, so it is led there at the target's
// speed, and is taken to be where it was last told to be.
type HobbyServo struct {
	count float64
	at    time.Duration
}

// NewHobbyServo starts from the shaft's angle in radians, before reverse and offset.
func NewHobbyServo(now time.Duration, angle float64) HobbyServo {
	return HobbyServo{count: angle * hobbyCounts / (2 * math.Pi), at: now}
}

// Lead moves on towards a target, and returns the shaft's angle to ask for now.
func (s *HobbyServo) Lead(now time.Duration, t Target) (angle float64) {
	const longestStep = 50 * time.Millisecond // a cycle at the lowest rate
	if !t.Hold {
		s.count += geometry.Clamp(float64(t.Count)-s.count, t.Speed*min(now-s.at, longestStep).Seconds())
	}
	s.at = now
	return s.count * 2 * math.Pi / hobbyCounts
}

// Count is the Reading's Count.
func (s *HobbyServo) Count() int32 { return ToInt32(s.count) }
