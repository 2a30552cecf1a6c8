package motor

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// Probe tries protocols on a port, each at its usual baud rates, and returns
// the motors of the first that answers. It sends only requests to read.
// Progress, which may be nil, is told of each try.
func Probe(env drivers.Env, port string, protocols []Protocol, progress func(protocol string, baud int)) ([]Found, error) {
	// A device without a checksum could take another protocol's bytes for a command, so it is looked for first.
	var unchecked, checked []Protocol
	for _, p := range protocols {
		if p.Spec().NoChecksum {
			unchecked = append(unchecked, p)
		} else {
			checked = append(checked, p)
		}
	}
	for _, p := range slices.Concat(unchecked, checked) {
		for _, baud := range p.Spec().Bauds {
			if found, err := probeAt(env, port, p, baud, progress); err != nil || len(found) > 0 {
				return found, err
			}
		}
	}
	return nil, nil
}

func probeAt(env drivers.Env, port string, p Protocol, baud int, progress func(string, int)) ([]Found, error) {
	prober, ok := p.(Prober)
	if !ok {
		return nil, nil
	}
	if progress != nil {
		progress(p.Spec().Name, baud)
	}
	link, err := protocol.Dial(env, port, baud, protocol.ProbeTimeout)
	if errors.Is(err, errors.ErrUnsupported) { // not every adapter has every rate
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = protocol.Hangup(link) }()
	found, err := prober.Probe(link)
	for i := range found {
		found[i].Protocol, found[i].Baud = p.Spec().Name, baud
	}
	return found, err
}

// SetID gives a servo that Probe found a new ID, unless another has it.
func SetID(env drivers.Env, port string, servo Found, to int, own ...Protocol) error {
	d, err := protocol.Find(protocol.WithReleased(own), servo.Protocol)
	if err != nil {
		return err
	}
	p := d.(protocol.Serial).Protocol
	setter, ok := p.(IDSetter)
	if !ok {
		return fmt.Errorf("%s has no ids to set: a joint's id is the channel that its motor is wired to", servo.Protocol)
	}
	for _, id := range []int{servo.ID, to} {
		if ids := p.Spec().IDs; id < ids[0] || id > ids[1] {
			return fmt.Errorf("%s has no id %d: use %d to %d", servo.Protocol, id, ids[0], ids[1])
		}
	}
	if servo.ID == to {
		return nil
	}
	link, err := protocol.Dial(env, port, servo.Baud, protocol.PatientTimeout)
	if err != nil {
		return err
	}
	defer func() { _ = protocol.Hangup(link) }()
	return setter.SetID(link, servo.ID, to)
}
