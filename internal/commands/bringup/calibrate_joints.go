package bringup

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/catalog"
)

const (
	jointPoll     = 20 * time.Millisecond
	jointPatience = 10 * time.Minute
	leastRange    = 0.2  // rad
	endMargin     = 0.02 // rad kept clear of each end, so that a goal never presses on it
)

// ArmJoints narrows a config's resolved sections to the joints that have a
// range: those not driven as wheels, whose encoders remember their zero.
func ArmJoints(sections map[string]motor.Config, parts catalog.Catalog) map[string]motor.Config {
	arms := map[string]motor.Config{}
	for key, c := range sections {
		c.Joints = maps.Clone(c.Joints)
		maps.DeleteFunc(c.Joints, func(_ string, j motor.Joint) bool { return j.Mode != motor.Position && j.Mode != motor.Passive })
		if len(c.Joints) > 0 && parts.MotorSpec(c.Protocol).Travel != [2]int{} {
			arms[key] = c
		}
	}
	return arms
}

// sweep is what has been seen of one joint, in its shaft's radians.
type sweep struct {
	calibration.Joint
	at, first, last float64 // its position, and the ends of its encoder's travel
	turn            float64 // the angle after which its encoder repeats
}

// Joints turns off the torque of sections that ArmJoints gave, and measures
// their zeros and ranges as they are moved by hand. If some were not moved, it
// returns the others beside its error.
func (c Calibrator) Joints(ctx context.Context, sections map[string]motor.Config) (map[string]calibration.Joint, error) {
	c.Operator.Tell("Support the arm, because it will go limp, and press Enter.")
	if err := c.untilConfirmed(ctx, func() error { return nil }); err != nil {
		return nil, err
	}
	sweeps := map[string]*sweep{}
	var limps []*motor.Limp
	for _, key := range sorted(sections) {
		limp, err := c.Extensions.Catalog().MotorDrivers().OpenLimp(c.Env, key, c.withRawAngles(sections[key], sweeps))
		if err != nil {
			return nil, err
		}
		defer limp.Close()
		limps = append(limps, limp)
	}
	read := func() error {
		for _, limp := range limps {
			positions, err := limp.Positions()
			if err != nil {
				return err
			}
			for name, at := range positions {
				s := sweeps[name]
				s.at, s.Low, s.High = at, min(s.Low, at), max(s.High, at)
			}
		}
		return nil
	}

	c.Operator.Tell("Put every joint where its angle should be zero, and press Enter.")
	if err := c.untilConfirmed(ctx, read); err != nil {
		return nil, err
	}
	for _, s := range sweeps {
		s.Zero, s.Low, s.High = s.at, s.at, s.at
	}
	c.Operator.Tell("Move each joint gently to both ends of its range, then rest the arm and press Enter.")
	err := c.untilConfirmed(ctx, func() error {
		c.Operator.Progress(sweepProgress(sweeps))
		return read()
	})
	if err != nil {
		return nil, err
	}
	return c.ranges(sweeps)
}

// withRawAngles returns a section that reads its shafts' own angles, and adds its joints to sweeps.
func (c Calibrator) withRawAngles(section motor.Config, sweeps map[string]*sweep) motor.Config {
	travel := c.Extensions.Catalog().MotorSpec(section.Protocol).Travel
	section.Joints = maps.Clone(section.Joints)
	for name, j := range section.Joints {
		j.Reverse, j.Offset, j.Min, j.Max = false, 0, nil, nil
		section.Joints[name] = j
		step := 2 * math.Pi / j.CountsPerTurn
		sweeps[name] = &sweep{
			Joint: calibration.Joint{ID: j.ID, CountsPerTurn: j.CountsPerTurn},
			first: float64(travel[0]) * step, last: float64(travel[1]) * step, turn: float64(travel[1]-travel[0]+1) * step,
		}
	}
	return section
}

// untilConfirmed ignores an Enter that comes at once, which was meant for the step before.
func (c Calibrator) untilConfirmed(ctx context.Context, each func() error) error {
	clock := c.Env.Clock
	for began := clock.Now(); clock.Now() < began+jointPatience; clock.Sleep(jointPoll) {
		if ctx.Err() != nil {
			return errInterrupted
		}
		if err := each(); err != nil {
			return err
		}
		if confirmed, err := c.Operator.Confirmed(); err != nil || confirmed && clock.Now() >= began+settling {
			return err
		}
	}
	return fmt.Errorf("there was no Enter in %v: try again", jointPatience)
}

func sweepProgress(sweeps map[string]*sweep) (done float64, note string) {
	var spans []string
	moved := 0
	for _, name := range sorted(sweeps) {
		span := sweeps[name].High - sweeps[name].Low
		spans = append(spans, fmt.Sprintf("%s %.0f°", name, degrees(span)))
		if span >= leastRange {
			moved++
		}
	}
	return float64(moved) / float64(len(sweeps)), strings.Join(spans, ", ")
}

func (c Calibrator) ranges(sweeps map[string]*sweep) (map[string]calibration.Joint, error) {
	measured := map[string]calibration.Joint{}
	var problems []error
	for _, name := range sorted(sweeps) {
		s := sweeps[name]
		// On the way to its zero, a joint may have passed the place where its encoder starts again.
		shift := s.turn * math.Round((s.Zero-(s.first+s.last)/2)/s.turn)
		low, high := s.Low-shift, s.High-shift
		if low < s.first || high > s.last {
			c.Operator.Tell(name + " turns past the end of its servo's travel, so its range was cut there. To use more of it, refit the horn with the joint in mid-range.")
		}
		low, high = max(low, s.first), min(high, s.last)
		if high-low < leastRange {
			problems = append(problems, fmt.Errorf("%s moved through only %.0f°, and %.0f° is the least: calibrate it again, and move it to both ends", name, degrees(high-low), degrees(leastRange)))
			continue
		}
		angles := rounded(4, s.Zero-shift, low+endMargin, high-endMargin)
		s.Zero, s.Low, s.High = angles[0], angles[1], angles[2]
		measured[name] = s.Joint
	}
	return measured, errors.Join(problems...)
}
