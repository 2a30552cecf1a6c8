package motor

import (
	"errors"
	"fmt"
	"math"
)

const (
	servoSettled = 20 // counts: see settled
	servoOverrun = 64 // counts beyond its own limits from which a servo is still eased back
	servoCreep   = 50 // counts/s
)

var errServoRestarted = errors.New("it has restarted: check its power supply, and the cables up to it")

// servo is what both families keep for a joint.
type servo struct {
	Channel
	id        byte
	low, high int32 // its own position limits, in its own counts
	present   int32
	unfit     bool // it has lost its settings, so a goal could make it jump
}

func (s *servo) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("servo %d (%s): %w", s.id, s.Key, err)
}

// inReach refuses to power a servo that would spring to one of its limits.
func (s *servo) inReach() error {
	if s.present < s.low-servoOverrun || s.present > s.high+servoOverrun {
		return fmt.Errorf("it stands at %d, outside the limits %d to %d that are stored in it, and would jump: move it into range by hand", s.present, s.low, s.high)
	}
	return nil
}

func (s *servo) within(count int64) int32 { return int32(max(int64(s.low), min(count, int64(s.high)))) }

// aim returns a goal that the servo accepts, and the speed to go there with.
func (s *servo) aim(t Target) (goal int32, speed float64) {
	wanted := int64(t.Count) + servoMiddle
	if goal = s.within(wanted); int64(goal) != wanted && s.within(int64(s.present)) != s.present {
		return goal, min(t.Speed, servoCreep)
	}
	return goal, t.Speed
}

func atRest(goal, present int32, speed int) bool {
	return speed == 0 && math.Abs(float64(goal)-float64(present)) <= servoSettled
}

// stopEach calls stop for every joint, whatever becomes of the others.
func stopEach(link *Link, setup Setup, stop func(id byte) error) error {
	var problems []error
	silent := 0
	for _, j := range setup.Joints {
		s := servo{Channel: j, id: byte(j.ID)}
		err := stop(s.id)
		if errors.Is(err, ErrNoReply) {
			silent++
			err = fmt.Errorf("%w: check its cable and its id", err)
		} else if missed(err) {
			err = fmt.Errorf("%w: check that no other servo has its id", err)
		}
		problems = append(problems, aboutJoints(s.named(err), j.Key))
	}
	if silent == len(setup.Joints) {
		return fmt.Errorf("%w from any servo at %d baud: check their power supply, and find their ids and baud rate with cognet scan", ErrNoReply, link.baud)
	}
	return errors.Join(problems...)
}

// idleEntries is a sync write of size zero bytes to the joints in some modes.
func idleEntries(setup Setup, size int, wanted func(Mode) bool) (entries []byte) {
	for _, j := range setup.Joints {
		if wanted(j.Mode) {
			entries = append(append(entries, byte(j.ID)), make([]byte, size)...)
		}
	}
	return entries
}
