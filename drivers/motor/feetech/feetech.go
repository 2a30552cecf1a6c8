// Package feetech speaks the protocol of Feetech's STS servos, such as the STS3215.
package feetech

import (
	"cmp"
	"fmt"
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

func (p feetech) Open(link *protocol.Link, setup protocol.Setup) (protocol.Controller, error) {
	if err := p.Stop(link, setup); err != nil {
		return nil, err
	}
	c := &stsChain{bus: servo.NewBus(link, stsFraming)}
	for _, j := range setup.Joints {
		s := stsServo{Servo: servo.Servo{Channel: j, BusID: byte(j.ID)}}
		if err := s.open(c.bus); err != nil {
			return nil, s.Named(err)
		}
		c.servos, c.ids = append(c.servos, s), append(c.ids, s.BusID)
	}
	return c, nil
}

func (feetech) Stop(link *protocol.Link, setup protocol.Setup) error {
	bus := servo.NewBus(link, stsFraming)
	// Nothing else will ever stop these wheels, so this does not wait to hear from them.
	if err := bus.SyncWrite(stsGoalPWM, 4, servo.IdleEntries(setup, 4, protocol.IsWheel)); err != nil {
		return err
	}
	return servo.StopEach(link, setup, func(id byte) error { return stsStop(bus, id) })
}

// stsStop goes by the mode that the servo is in, which may not be the config's.
func stsStop(bus *servo.Bus, id byte) error {
	table, err := bus.Registers(id, 0, stsTableSize)
	if err != nil || table.U8(stsTorque) == 0 {
		return err
	}
	switch table.U8(stsMode) {
	case stsModes[protocol.Velocity], stsModes[protocol.Duty]:
		return bus.Set(id, stsGoalPWM, 0, 0, 0, 0)
	case stsModes[protocol.Position]:
		goal, present := table.U16(stsGoalPosition), table.U16(stsPosition)
		if servo.AtRest(fromSigned(goal, 15), fromSigned(present, 15), int(fromSigned(table.U16(stsSpeed), 15))) {
			return nil
		}
		return bus.Set(id, stsGoalPosition, servo.LE16(int(present))...)
	}
	return bus.Set(id, stsTorque, 0) // in step mode, a goal is a further move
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
		if data, err = bus.Ask(byte(id), 0, stsID); err == nil {
			number, model := servo.Registers{Data: data}.U16(stsModel), "STS3215"
			if number != sts3215 {
				model = fmt.Sprint("model ", number)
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
		func() error { return bus.CheckFree(old, id) },
		func() error { return servo.RefuseTorque(bus, old, stsTorque) },
		bus.Setting(old, stsLock, 0),
		func() error {
			err := bus.Write(old, stsID, id)
			link.Sleep(stsSaveTime)
			return cmp.Or(err, bus.Set(id, stsLock, 1))
		},
	)
}
