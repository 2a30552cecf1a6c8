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

// StopEach calls stop for every joint, whatever becomes of the others.
func StopEach(link *protocol.Link, setup protocol.Setup, stop func(id byte) error) error {
	var problems []error
	silent := 0
	for _, j := range setup.Joints {
		s := Servo{Channel: j, BusID: byte(j.ID)}
		err := stop(s.BusID)
		if errors.Is(err, protocol.ErrNoReply) {
			silent++
			err = fmt.Errorf("%w: check its cable and its id", err)
		} else if protocol.Missed(err) {
			err = fmt.Errorf("%w: check that no other servo has its id", err)
		}
		problems = append(problems, protocol.AboutJoints(s.Named(err), j.Key))
	}
	if silent == len(setup.Joints) {
		return fmt.Errorf("%w from any servo at %d baud: check their power supply, and find their ids and baud rate with cognet scan", protocol.ErrNoReply, link.Baud())
	}
	return errors.Join(problems...)
}

// IdleEntries is a sync write of size zero bytes to the joints in some modes.
func IdleEntries(setup protocol.Setup, size int, wanted func(protocol.Mode) bool) (entries []byte) {
	for _, j := range setup.Joints {
		if wanted(j.Mode) {
			entries = append(append(entries, byte(j.ID)), make([]byte, size)...)
		}
	}
	return entries
}
