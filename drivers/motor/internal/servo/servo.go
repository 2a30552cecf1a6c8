package servo

import (
	"errors"
	"fmt"
	"math"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// A servo's encoder counts one Turn, and a joint's zero is in its Middle.
const (
	Turn   = 4096
	Middle = 2048
)

const (
	settled = 20 // counts from its goal within which a still servo has arrived
	overrun = 64 // counts beyond its own limits from which a servo is still eased back
	creep   = 50 // counts/s
)

// Unsupported follows the model of a part that answers a probe and has another control table.
const Unsupported = " (not supported)"

// ErrRestarted is what a Read says of a servo that has lost its settings.
var ErrRestarted = errors.New("it has restarted: check its power supply, and the cables up to it")

// Servo is what both families keep for a joint.
type Servo struct {
	protocol.Channel
	BusID     byte
	Low, High int32 // its own position limits, in its own counts
	Present   int32
	Unfit     bool // it has lost its settings, so a goal could make it jump
}

// New returns the servo of a joint, with a whole turn for its limits.
func New(j protocol.Channel) Servo { return Servo{Channel: j, BusID: byte(j.ID), High: Turn - 1} }

// WholeTurns is the multiple of a turn to take from a count that goes on past
// one. A joint that is just beyond an end of its turn stays at that end.
func WholeTurns(count int32) int32 {
	if count >= -overrun && count < Turn+overrun {
		return 0
	}
	return count &^ (Turn - 1)
}

// SetUp runs one stage of opening for each servo. All have just been heard, so
// a lost reply is not held against the one whose turn it was.
func SetUp(servos []*Servo, stage func(i int) error) error {
	for i, s := range servos {
		if err := stage(i); protocol.Missed(err) {
			return lineProblem(err)
		} else if err != nil {
			return s.Named(err)
		}
	}
	return nil
}

// Named says which servo an error, which may be nil, is about.
func (s *Servo) Named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("servo %d (%s): %w", s.BusID, s.Key, err)
}

// InReach refuses to power a servo that would spring to one of its limits.
func (s *Servo) InReach() error {
	if s.Present < s.Low-overrun || s.Present > s.High+overrun {
		return fmt.Errorf("it stands at %d, outside the limits %d to %d that are stored in it, and would jump: move it into range by hand", s.Present, s.Low, s.High)
	}
	return nil
}

// Within brings a count inside the servo's own limits.
func (s *Servo) Within(count int64) int32 { return int32(max(int64(s.Low), min(count, int64(s.High)))) }

// Aim returns a goal that the servo accepts, and the speed to go there with.
func (s *Servo) Aim(t protocol.Target) (goal int32, speed float64) {
	wanted := int64(t.Count) + Middle
	goal = s.Within(wanted)
	if int64(goal) != wanted && s.Within(int64(s.Present)) != s.Present {
		return goal, min(t.Speed, creep)
	}
	return goal, t.Speed
}

// AtRest reports whether a servo stands at its goal, as near as its load allows.
func AtRest(goal, present int32, speed int) bool {
	return speed == 0 && math.Abs(float64(goal)-float64(present)) <= settled
}
