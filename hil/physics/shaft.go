package physics

import (
	"math"
	"sync"
	"time"
)

// DriveKind is how a controller drives a shaft.
type DriveKind string

// The ways to drive a shaft.
const (
	Released   DriveKind = ""         // no torque
	BySpeed    DriveKind = "speed"    // a loop closed on the encoder
	ByPosition DriveKind = "position" // towards a goal, then holding it
	ByDuty     DriveKind = "duty"     // a share of full power
)

// Drive is what a controller asks of a shaft. The zero value releases it.
type Drive struct {
	Kind     DriveKind
	Speed    float64 // rad/s: the speed to hold, or the top speed on the way to Position
	Position float64 // rad
	Duty     float64 // -1 to 1
}

// EncoderFault is what is wrong with a shaft's encoder.
type EncoderFault string

// The states of an encoder. With either fault, a speed loop runs the shaft away.
const (
	EncoderSound    EncoderFault = ""
	EncoderReversed EncoderFault = "reversed"
	EncoderDead     EncoderFault = "dead"
)

// ShaftState is the truth about a shaft, in the motor's own direction.
type ShaftState struct {
	Position float64 // rad
	Velocity float64 // rad/s
	Drive    Drive
	Driven   bool // the controller is trying to move it, rather than stopping or holding it
	Stalled  bool

	Sensed         float64 // Position as the encoder has it
	SensedVelocity float64

	// Tolerance is how far from the speed that it is driven at a sound shaft may settle, in rad/s.
	Tolerance float64
}

const (
	// DefaultFullSpeed is the speed at full power of a shaft that is given none, in rad/s.
	DefaultFullSpeed = 40

	shaftLag      = 0.015 // s, the time constant of a motor's speed
	shaftAtRest   = 1e-3  // rad/s, below which friction wins
	shaftAtGoal   = 4e-3  // rad, a servo's dead band
	shaftWindUp   = 10    // rad/s of output for each radian that a speed loop believes it is behind
	shaftMaxSlice = 5 * time.Millisecond
)

// Shaft is a motor with its encoder. An emulator drives and advances it; any
// goroutine may watch it, stall it or move it by hand.
type Shaft struct {
	fullSpeed float64

	mu        sync.Mutex
	mechanics Mechanics
	now       time.Duration
	state     ShaftState // its Velocity is the motor's, before the backlash
	encoder   EncoderFault
	regulated bool    // the speed loop is the controller's own, and has set Drive.Duty
	behind    float64 // rad, the integral of the error of the shaft's own speed loop
	play      float64 // rad by which the motor is ahead of the shaft, within half the backlash
}

// NewShaft returns an ideal, released shaft at zero, whose speed at full power is
// fullSpeed rad/s, or DefaultFullSpeed if that is zero.
func NewShaft(fullSpeed float64) *Shaft {
	if fullSpeed <= 0 {
		fullSpeed = DefaultFullSpeed
	}
	return &Shaft{fullSpeed: fullSpeed}
}

// FullSpeed is the speed at full power, in rad/s.
func (s *Shaft) FullSpeed() float64 { return s.fullSpeed }

// SetMechanics gives the shaft a real motor's traits. Call it before an emulator is given the shaft.
func (s *Shaft) SetMechanics(m Mechanics) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mechanics, s.play = m, 0
}

// Mechanics returns what SetMechanics was given.
func (s *Shaft) Mechanics() Mechanics {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mechanics
}

// State returns the truth as of the last Advance.
func (s *Shaft) State() ShaftState {
	s.mu.Lock()
	defer s.mu.Unlock()
	state := s.state
	switch d := state.Drive; d.Kind {
	case BySpeed:
		state.Driven = d.Speed != 0
	case ByDuty:
		state.Driven = d.Duty != 0
		state.Tolerance = math.Abs(d.Duty-s.mechanics.speedShare(d.Duty)) * s.fullSpeed
	case ByPosition:
		state.Driven = math.Abs(d.Position-state.Position) > shaftAtGoal
	}
	if math.Abs(s.playLeft(state.Velocity)) > 0 {
		state.Velocity = 0
	}
	state.SensedVelocity = s.sense(s.atEncoder(s.state.Velocity, state.Velocity))
	return state
}

// Drive sets how the shaft is driven from the last Advance on.
func (s *Shaft) Drive(d Drive) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d.Kind != BySpeed {
		s.behind = 0
	}
	s.state.Drive, s.state.Tolerance, s.regulated = d, 0, false
}

// Regulate drives the shaft for a controller that runs a speed loop of its own.
// Only duty, the share of full power that the loop has chosen, moves the shaft.
// The speed that the loop is to hold and the error that it leaves, both in rad/s,
// are for the ShaftState.
func (s *Shaft) Regulate(speed, tolerance, duty float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Drive = Drive{Kind: BySpeed, Speed: speed, Duty: duty}
	s.state.Tolerance, s.regulated, s.behind = tolerance, true, 0
}

// Stall jams the shaft, or frees it.
func (s *Shaft) Stall(stalled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Stalled = stalled
}

// MoveTo puts the shaft at a position at once, as a hand would. A servo that
// is holding it then moves it back.
func (s *Shaft) MoveTo(position float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	by := position - s.state.Position
	s.state.Position += by
	s.state.Sensed += s.sense(by)
}

// SetEncoder breaks or mends the encoder.
func (s *Shaft) SetEncoder(fault EncoderFault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.encoder, s.behind = fault, 0
}

// Advance moves the shaft on to a time. An earlier time does nothing.
func (s *Shaft) Advance(now time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.now < now {
		slice := now - s.now
		if s.needsSlices() {
			slice = min(slice, shaftMaxSlice)
		}
		s.step(slice.Seconds())
		s.now += slice
	}
}

// needsSlices is false if a step of any length is exact.
func (s *Shaft) needsSlices() bool {
	d, state, m := s.state.Drive, &s.state, s.mechanics
	if d.Kind == ByPosition && m.Inertia > 0 {
		return state.Velocity != 0 || state.Position != d.Position
	}
	return s.encoder != EncoderSound || m.Backlash > 0 && state.Velocity != 0
}

func (s *Shaft) step(dt float64) {
	switch d := s.state.Drive; {
	case s.state.Stalled:
		s.state.Velocity = 0
	case d.Kind == ByPosition:
		s.seek(d, dt)
	case d.Kind == ByDuty || s.regulated:
		s.turn(s.approach(s.mechanics.speedShare(d.Duty)*s.fullSpeed, dt))
	case d.Kind == BySpeed:
		target := d.Speed
		if s.encoder != EncoderSound {
			s.behind += (d.Speed - s.sense(s.state.Velocity)) * dt
			target += shaftWindUp * s.behind
		}
		s.turn(s.approach(target, dt))
	default:
		s.turn(s.approach(0, dt))
	}
}

// seek moves towards a goal. A servo plans its braking, so it stops on reaching
// one. Inertia shows when it starts, and when the goal is put behind it.
func (s *Shaft) seek(d Drive, dt float64) {
	left := d.Position - s.state.Position
	left += s.playLeft(left)
	speed := math.Copysign(min(math.Abs(d.Speed), s.fullSpeed), left)
	by := speed * dt
	if s.mechanics.Inertia > 0 {
		by = s.approach(speed, dt)
	} else {
		s.state.Velocity = speed
	}
	if by*left >= 0 && math.Abs(by) >= math.Abs(left) {
		s.turn(left)
		s.state.Position, s.state.Velocity = d.Position, 0
		return
	}
	s.turn(by)
}

// approach lets the motor's speed tend to a target, and returns how far the motor turns meanwhile.
func (s *Shaft) approach(target, dt float64) (radians float64) {
	target = max(-s.fullSpeed, min(target, s.fullSpeed))
	lag := s.mechanics.lag()
	gap, decay := s.state.Velocity-target, math.Exp(-dt/lag)
	s.state.Velocity = target + gap*decay
	if math.Abs(gap*decay) < shaftAtRest {
		s.state.Velocity = target
	}
	return target*dt + gap*lag*(1-decay)
}

// playLeft is how far the motor must turn in a direction before the shaft follows.
func (s *Shaft) playLeft(direction float64) float64 {
	if direction == 0 {
		return 0
	}
	return math.Copysign(s.mechanics.Backlash/2, direction) - s.play
}

// turn turns the motor, and the shaft once the gears have met.
func (s *Shaft) turn(motor float64) {
	half := s.mechanics.Backlash / 2
	ahead := s.play + motor
	s.play = max(-half, min(ahead, half))
	shaft := ahead - s.play
	s.state.Position += shaft
	s.state.Sensed += s.sense(s.atEncoder(motor, shaft))
}

// atEncoder picks the motion of the part that the encoder is on.
func (s *Shaft) atEncoder(motor, shaft float64) float64 {
	if s.mechanics.EncoderOnMotor {
		return motor
	}
	return shaft
}

func (s *Shaft) sense(motion float64) float64 {
	switch s.encoder {
	case EncoderReversed:
		return -motion
	case EncoderDead:
		return 0
	}
	return motion
}
