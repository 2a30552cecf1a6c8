package servo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// Stopper is how one family of servos is stopped.
type Stopper struct {
	// Identify asks once what has an ID. It fails for a part with another control table.
	Identify func(id byte) error
	// Stop stops a servo that has been identified, and confirms that.
	Stop func(s *Servo) error
	// StopUnheard sends a wheel's stop without asking anything.
	StopUnheard func(s *Servo) error
}

// StopAll stops every joint, wheels first, whatever becomes of the others. A
// part that has said it is something else is never written to. A wheel that is not
// heard is told to stop all the same, since it may still hear, and so at once are
// the wheels after it, which would each drive on for another reply's timeout.
// Servos that are not heard are asked again only after the rest have been stopped.
func (f Stopper) StopAll(link *protocol.Link, setup protocol.Setup) error {
	servos := make([]Servo, len(setup.Joints))
	var wheels, others []int
	for i, j := range setup.Joints {
		servos[i] = New(j)
		if protocol.IsWheel(j.Mode) {
			wheels = append(wheels, i)
		} else {
			others = append(others, i)
		}
	}
	problems, pending := make([]error, len(servos)), slices.Concat(wheels, others)
	for range protocol.Attempts {
		allTold := false
		for at, i := range pending {
			problems[i] = f.stopOne(&servos[i])
			if protocol.Missed(problems[i]) && !allTold {
				allTold = true
				problems[i] = cmp.Or(f.stopUnheard(servos, pending[at:]), problems[i])
			}
		}
		pending = slices.DeleteFunc(pending, func(i int) bool { return !protocol.Missed(problems[i]) })
	}
	if len(pending) == len(servos) {
		return nobodyHeard(link, problems)
	}
	for i, err := range problems {
		if errors.Is(err, protocol.ErrNoReply) {
			err = fmt.Errorf("%w: check its cable and its id", err)
		} else if protocol.Missed(err) {
			err = fmt.Errorf("%w: check that no other servo has its id", err)
		}
		problems[i] = protocol.AboutJoints(servos[i].Named(err), servos[i].Key)
	}
	return errors.Join(problems...)
}

func (f Stopper) stopOne(s *Servo) error {
	if err := f.Identify(s.BusID); err != nil {
		return err
	}
	return f.Stop(s)
}

// stopUnheard sends a stop to each wheel among some of the servos.
func (f Stopper) stopUnheard(servos []Servo, some []int) (err error) {
	for _, i := range some {
		if protocol.IsWheel(servos[i].Mode) {
			err = cmp.Or(err, f.StopUnheard(&servos[i]))
		}
	}
	return err
}

// nobodyHeard blames the line, since no servo did better than another.
func nobodyHeard(link *protocol.Link, problems []error) error {
	if slices.ContainsFunc(problems, func(err error) bool { return errors.Is(err, protocol.ErrBadReply) }) {
		return fmt.Errorf("%w, and no good one from any servo at %d baud: check that no two share an id, and raise reply_timeout if this computer is busy", protocol.ErrBadReply, link.Baud())
	}
	return fmt.Errorf("%w from any servo at %d baud: check their power supply, and find their ids and baud rate with cognet scan", protocol.ErrNoReply, link.Baud())
}
