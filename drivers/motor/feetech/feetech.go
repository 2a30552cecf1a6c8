// Package feetech speaks the protocol of Feetech's STS servos, such as the STS3215.
package feetech

import (
	"cmp"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

const (
	// stsProbeGap is how many silent IDs in a row end a probe.
	stsProbeGap = 16
	// stsSaveTime lets a write to EEPROM finish. The maker states no figure.
	stsSaveTime = 20 * time.Millisecond
)

// Protocol returns the protocol that a config calls feetech.
func Protocol() protocol.Protocol { return feetech{} }

type feetech struct{}

func (feetech) Spec() protocol.Spec {
	return protocol.Spec{
		Name: "feetech", Modes: []protocol.Mode{protocol.Position, protocol.Velocity, protocol.Duty, protocol.Passive},
		Bauds: []int{1_000_000, 500_000, 250_000, 128_000, 115200, 76800, 57600, 38400, 19200},
		IDs:   [2]int{0, 253}, CountsPerTurn: servo.Turn, Travel: [2]int{-servo.Middle, servo.Middle - 1}, CounterBits: 12,
		SpeedStep: 50, CycleBytes: stsStateSize + 17, LimitsTorque: true, MeasuresSpeed: true,
	}
}

// Open turns no torque on until every servo has passed its checks.
func (p feetech) Open(link *protocol.Link, setup protocol.Setup) (protocol.Controller, error) {
	if err := p.Stop(link, setup); err != nil {
		return nil, err
	}
	c := &stsChain{link: link, bus: servo.NewBus(link, stsFraming), servos: make([]stsServo, len(setup.Joints))}
	var members []*servo.Servo
	for i, j := range setup.Joints {
		c.servos[i].Servo = servo.New(j)
		members = append(members, &c.servos[i].Servo)
	}
	c.group = servo.NewGroup(c.bus, members)
	if err := servo.SetUp(members, func(i int) error { return c.servos[i].prepare(c.bus) }); err != nil {
		return nil, err
	}
	return c, servo.SetUp(members, func(i int) error { return c.servos[i].power(c.bus) })
}

func (feetech) Stop(link *protocol.Link, setup protocol.Setup) error {
	bus := servo.NewBus(link, stsFraming)
	return servo.Stopper{
		Identify: func(id byte) error { return identify(bus, id) },
		Stop:     func(s *servo.Servo) error { return (&stsServo{Servo: *s}).stop(bus) },
		StopUnheard: func(s *servo.Servo) error {
			if s.Mode == protocol.Duty {
				return bus.Write(s.BusID, stsGoalPWM, 0, 0)
			}
			return bus.Write(s.BusID, stsGoalSpeed, 0, 0)
		},
	}.StopAll(link, setup)
}

// Probe asks ID by ID, because replies to a broadcast collide. A broadcast
// still finds a lone servo with a high ID.
func (feetech) Probe(link *protocol.Link) (found []protocol.Found, err error) {
	bus, lone := servo.NewBus(link, stsFraming), -1
	link.SetTimeout(protocol.PatientTimeout)
	err = link.Exchange(stsAppendFrame(nil, servo.Broadcast, servo.Ping, nil), 6, func(received []byte) bool {
		reply, _, ok := stsNext(received, nil)
		if ok {
			lone = int(reply.ID)
		}
		return ok
	})
	for id, last := 0, 0; id < servo.Broadcast && (err == nil || protocol.Missed(err)); id++ {
		if id > last+stsProbeGap && id != lone {
			continue
		}
		link.SetTimeout(protocol.ProbeTimeout)
		if id == lone {
			link.SetTimeout(protocol.PatientTimeout)
		}
		var data []byte
		if data, err = bus.Ask(byte(id), 0, stsIdentitySize); err == nil {
			model, known := modelOf(byte(id), data)
			if !known {
				model += servo.Unsupported
			}
			found, last = append(found, protocol.Found{ID: id, Model: model}), id
		}
	}
	if protocol.Missed(err) {
		err = nil
	}
	return found, err
}

func (feetech) SetID(link *protocol.Link, from, to int) error {
	bus, old, id := servo.NewBus(link, stsFraming), byte(from), byte(to)
	return servo.InOrder(
		func() error { return bus.CheckFree(old, id, func(id byte) error { return identify(bus, id) }) },
		func() error { return servo.RefuseTorque(bus, old, stsTorque) },
		bus.Setting(old, stsLock, 0),
		func() error {
			err := bus.Write(old, stsID, id)
			link.Sleep(stsSaveTime)
			return cmp.Or(err, bus.Set(id, stsLock, 1))
		},
	)
}
