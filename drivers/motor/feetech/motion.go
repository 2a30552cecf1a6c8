package feetech

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

const (
	// speedLag is how far a reported speed is behind that of the servo's ramp, in
	// seconds: the shaft follows the ramp, and its speed is averaged over 20 ms.
	speedLag = 0.06
	// longestLead bounds the distance from the shaft to the ramp's setpoint, in
	// seconds of travel. The setpoint runs on from a shaft that cannot keep up.
	longestLead = 0.08
	// rollingSpeed, in counts/s, is the least for which a wheel's stop skips the ramp.
	rollingSpeed = 250
	// sameTurn is how near, in counts, a setpoint is to a position that it agrees with.
	sameTurn = servo.Turn / 16
	// underHalfATurn is a time in which no servo turns that far.
	underHalfATurn = 250 * time.Millisecond
)

// stsServo is one servo, as last read. Its counts are within one turn, unless it
// is a powered joint that has been pushed past an end.
type stsServo struct {
	servo.Servo
	speedUnit float64 // counts/s
	topSpeed  float64 // counts/s; zero for a model whose rating is not known
	limited   bool    // its stored limits keep its goals within one turn
	turns     int32   // in the position that it reported, and not in ours
	goalTurns int32   // in the goals that it takes, and not in ours
	// unreachable means that it counts itself to be in a turn where it takes no
	// goal, so that any goal would wind it back.
	unreachable bool

	goal, setpoint    int32
	speed, speedLimit float64 // counts/s
	acceleration      float64 // counts/s²
	readAt            time.Duration
	configured        bool // it still has what Open set

	found   servo.Registers // its table before Open changed anything
	stopped bool            // its last target was a stop
	stopAt  int32
}

// load reads the table, and works out how the servo counts.
func (s *stsServo) load(bus *servo.Bus) (servo.Registers, error) {
	table, err := bus.Registers(s.BusID, 0, stsTableSize)
	if err != nil {
		return table, err
	}
	s.speedUnit = 50
	if table.U8(stsPhase)&stsFineSpeed != 0 {
		s.speedUnit = 1
	}
	if table.U16(stsModel) == sts3215 {
		s.topSpeed = sts3215TopSpeed
	}
	low, high := int32(table.U16(stsMinPosition)), int32(table.U16(stsMaxPosition))
	if s.limited = low < high; s.limited {
		s.Low, s.High = low, high
	} else { // it is set up for many turns, and is kept in the one that it is found in
		s.goalTurns = servo.WholeTurns(fromSigned(table.U16(stsPosition), 15))
	}
	s.observe(table)
	// The setpoint is counted as goals are, so it shows whether the servo is in
	// the turn of its goals, whatever its position says.
	s.unreachable = s.turns != s.goalTurns && !agree(s.setpoint, s.Present)
	return table, nil
}

func (s *stsServo) observe(state servo.Registers) {
	position := fromSigned(state.U16(stsPosition), 15)
	if s.turns = s.goalTurns; s.limited {
		s.turns = servo.WholeTurns(position)
	}
	s.Present = position - s.turns
	s.goal = fromSigned(state.U16(stsGoalPosition), 15) - s.goalTurns
	s.setpoint = fromSigned(state.U16(stsSetpoint), 15) - s.goalTurns
	s.speed = float64(fromSigned(state.U16(stsSpeed), 15)) * s.speedUnit
	s.speedLimit = math.Abs(float64(fromSigned(state.U16(stsGoalSpeed), 15))) * s.speedUnit
	s.acceleration = float64(state.U8(stsAcceleration)) * stsAccelerationUnit

	// Just past an end of its turn it reports the other end, and to hold that would
	// wind it back a whole turn. A setpoint that has arrived shows which end is true.
	arrived := state.U8(stsTorque) == 1 && s.setpoint >= 0 && s.setpoint < servo.Turn && agree(s.setpoint, s.goal)
	if beside := inTurnOf(s.setpoint, s.Present); arrived && agree(beside, s.setpoint) {
		s.Present = beside
	}
}

// follow is observe for a running servo, whose last position shows which turn it is in.
func (s *stsServo) follow(state servo.Registers, now time.Duration) {
	last := s.Present
	s.observe(state)
	if s.Mode == protocol.Position && now-s.readAt <= underHalfATurn {
		s.Present = inTurnOf(last, s.Present)
	}
	s.readAt = now
}

// inTurnOf adds to a count the whole turns that bring it nearest to another.
func inTurnOf(other, count int32) int32 {
	return count + (other-count+servo.Middle)&^(servo.Turn-1)
}

func agree(a, b int32) bool { return max(a-b, b-a) <= sameTurn }

func (s *stsServo) atRest() bool { return servo.AtRest(s.goal, s.Present, int(s.speed)) }

// rolling reports whether a wheel is too fast to be stopped along its ramp, which
// takes up to 0.7 s. A moment without torque empties the ramp, and the zero speed
// that follows turns the torque on again. An arm joint is never stopped so: it
// would drop if that second write were lost.
func (s *stsServo) rolling() bool { return math.Abs(s.speed) >= rollingSpeed }

// restingPlace is the goal that stops a position joint, whose last reading has
// some age. The servo brakes no harder than it accelerates, and would pass any
// nearer goal and then swing back to it.
func (s *stsServo) restingPlace(age time.Duration) int32 {
	if s.atRest() {
		return s.goal // a loaded joint would sink with every stop
	}
	if s.speed == 0 || s.acceleration == 0 {
		return s.Present
	}
	direction, speed := math.Copysign(1, s.speed), math.Abs(s.speed)
	lead := max(0, min(direction*float64(s.setpoint-s.Present), speed*longestLead))
	left := direction * float64(s.goal-s.Present)
	var travel float64
	if left > 0 {
		// It may have been gathering speed. To assume so costs a little distance, and no swing back.
		gained := speed + s.acceleration*(speedLag+age.Seconds())
		if s.speedLimit > 0 {
			gained = max(speed, min(gained, s.speedLimit))
		}
		travel = min(left, lead+gained*age.Seconds()+s.brakingDistance(gained))
	} else { // its goal is behind it, so it is braking already
		travel = min(s.roomAhead(direction), lead+s.brakingDistance(max(0, speed-s.acceleration*speedLag)))
	}
	return s.Present + protocol.ToInt32(direction*travel)
}

func (s *stsServo) brakingDistance(speed float64) float64 {
	return speed * speed / (2 * s.acceleration)
}

// roomAhead is the distance in counts to the joint's min or max.
func (s *stsServo) roomAhead(direction float64) float64 {
	if s.Min == nil || s.Max == nil {
		return servo.Turn
	}
	to := func(limit float64) float64 {
		return direction * (protocol.Counts(s.Joint, limit) + servo.Middle - float64(s.Present))
	}
	if room := max(to(*s.Min), to(*s.Max)); room > 0 {
		return room
	}
	return 0
}

// stop goes by the mode that the servo is in, which may not be the config's. It
// writes nothing to a limp servo, whose torque any goal would turn on.
func (s *stsServo) stop(bus *servo.Bus) error {
	table, err := s.load(bus)
	if err != nil || table.U8(stsTorque) != 1 {
		return err
	}
	switch table.U8(stsMode) {
	case stsModes[protocol.Velocity], stsModes[protocol.Duty]:
		if s.rolling() {
			if err := bus.Write(s.BusID, stsTorque, 0); err != nil {
				return err
			}
		}
		return bus.Set(s.BusID, stsGoalPWM, 0, 0, 0, 0)
	case stsModes[protocol.Position]:
		return s.hold(bus)
	}
	return bus.Set(s.BusID, stsTorque, 0) // in step mode, a goal is a further move
}

func (s *stsServo) hold(bus *servo.Bus) error {
	wouldJump := s.unreachable || s.InReach() != nil // at any goal
	switch {
	case s.atRest(), s.speed == 0 && wouldJump:
		return nil
	case s.unreachable:
		return bus.Set(s.BusID, stsTorque, 0)
	}
	if s.acceleration == 0 && s.speed != 0 {
		// Another program set it going. Without this figure it is held where it is.
		if factory, err := bus.ReadOnce(s.BusID, stsAccelerationLimit, 2); err == nil {
			s.acceleration = float64(factory[0]) * float64(factory[1]) * stsAccelerationUnit
		}
	}
	return bus.Set(s.BusID, stsGoalPosition, s.goalBytes(s.Within(int64(s.restingPlace(0))))...)
}

func (s *stsServo) goalBytes(goal int32) []byte {
	return servo.LE16(int(toSigned(goal+s.goalTurns, 15)))
}
