package physics

import (
	"math"
	"testing"
	"time"
)

func TestAShaftEndsInTheSamePlaceHoweverOftenItIsAdvanced(t *testing.T) {
	for drive, want := range map[Drive]float64{
		{Kind: BySpeed, Speed: 4}:                  4 * (1 - shaftLag),
		{Kind: BySpeed, Speed: -99}:                -10 * (1 - shaftLag),
		{Kind: ByDuty, Duty: 0.5}:                  5 * (1 - shaftLag),
		{Kind: ByPosition, Position: 3, Speed: 2}:  2,
		{Kind: ByPosition, Position: -1, Speed: 2}: -1,
	} {
		for _, step := range []time.Duration{time.Millisecond, time.Second} {
			s := NewShaft(10)
			s.Drive(drive)
			for now := step; now <= time.Second; now += step {
				s.Advance(now)
			}
			if got := s.State(); math.Abs(got.Position-want) > 1e-4 || got.Driven != (want != -1) {
				t.Errorf("%+v in steps of %v: %+v, want %g", drive, step, got, want)
			}
		}
	}
}

func TestASpeedLoopRunsAwayOnABadEncoder(t *testing.T) {
	for fault, sensed := range map[EncoderFault]float64{EncoderReversed: -DefaultFullSpeed, EncoderDead: 0} {
		s := NewShaft(0)
		s.SetEncoder(fault)
		s.Drive(Drive{Kind: BySpeed, Speed: 2})
		s.Advance(3 * time.Second)
		if got := s.State(); got.Velocity != DefaultFullSpeed || got.SensedVelocity != sensed {
			t.Errorf("%s: %+v", fault, got)
		}
	}
}

func shaftWith(m Mechanics) *Shaft {
	s := NewShaft(10)
	s.SetMechanics(m)
	return s
}

func TestAMotorStandsInItsDeadBandAndStillReachesItsFullSpeed(t *testing.T) {
	for duty, want := range map[float64]float64{0.39: 0, -0.4: 0, 0.7: 5, -0.7: -5, 1: 10} {
		direct, regulated := shaftWith(Mechanics{DeadBand: 0.4}), shaftWith(Mechanics{DeadBand: 0.4})
		direct.Drive(Drive{Kind: ByDuty, Duty: duty})
		regulated.Regulate(3, 0, duty)
		for _, s := range []*Shaft{direct, regulated} {
			if s.Advance(time.Second); math.Abs(s.State().Velocity-want) > 1e-9 {
				t.Errorf("at a duty of %g: %+v, want %g rad/s", duty, s.State(), want)
			}
		}
	}
}

func TestInertiaIsTheTimeConstantOfTheSpeed(t *testing.T) {
	for _, drive := range []Drive{{Kind: ByDuty, Duty: 0.5}, {Kind: BySpeed, Speed: 5}, {Kind: ByPosition, Position: 9, Speed: 5}} {
		s := shaftWith(Mechanics{Inertia: 200 * time.Millisecond})
		s.Drive(drive)
		if s.Advance(200 * time.Millisecond); math.Abs(s.State().Velocity-5*(1-1/math.E)) > 1e-6 {
			t.Errorf("%+v: %+v", drive, s.State())
		}
	}
}

func TestAReversedMotorTakesUpItsBacklashBeforeTheShaftFollows(t *testing.T) {
	for onMotor, wantSensed := range map[bool]float64{true: 0.1, false: 0} {
		s := shaftWith(Mechanics{Backlash: 0.2, EncoderOnMotor: onMotor})
		s.Drive(Drive{Kind: BySpeed, Speed: 1})
		s.Advance(time.Second)
		s.Drive(Drive{})
		s.Advance(2 * time.Second)
		before := s.State()
		if math.Abs(before.Position-0.9) > 1e-3 || math.Abs(before.Sensed-before.Position-wantSensed) > 1e-9 {
			t.Errorf("after a radian: %+v", before)
		}
		s.Drive(Drive{Kind: BySpeed, Speed: -1})
		s.Advance(2200 * time.Millisecond)
		if got := s.State(); math.Abs(got.Position-before.Position) > 1e-9 || got.Velocity != 0 || (got.SensedVelocity < 0) != onMotor {
			t.Errorf("in the play: %+v", got)
		}
		if s.Advance(2300 * time.Millisecond); s.State().Velocity != -1 {
			t.Errorf("past the play: %+v", s.State())
		}
	}
}

func TestAServoWithInertiaAndBacklashEndsOnItsGoal(t *testing.T) {
	s := shaftWith(Mechanics{Inertia: 25 * time.Millisecond, Backlash: 0.02})
	for i, goal := range []float64{1, -0.5, -0.499} {
		s.Drive(Drive{Kind: ByPosition, Position: goal, Speed: 3})
		s.Advance(time.Duration(i+1) * time.Second)
		if got := s.State(); got.Position != goal || math.Abs(got.Sensed-goal) > 1e-9 || got.Velocity != 0 {
			t.Errorf("sent to %g: %+v", goal, got)
		}
	}
}
