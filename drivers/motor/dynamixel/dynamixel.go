// Package dynamixel speaks ROBOTIS's Protocol 2.0, for the X series of servos.
package dynamixel

import (
	"cmp"
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

// Protocol returns the protocol that a config calls dynamixel.
func Protocol() protocol.Protocol { return dynamixel{} }

type dynamixel struct{}

func (dynamixel) Spec() protocol.Spec {
	return protocol.Spec{
		Name: "dynamixel", Modes: []protocol.Mode{protocol.Position, protocol.Velocity, protocol.Duty, protocol.Passive},
		Bauds: []int{57600, 1_000_000, 115200, 2_000_000, 3_000_000, 4_000_000, 9600},
		IDs:   [2]int{0, 252}, CountsPerTurn: servo.Turn, Travel: [2]int{-servo.Middle, servo.Middle - 1},
		SpeedStep: dxlSpeedUnit, CycleBytes: dxlStateSize + 26, Watchdog: true, LimitsTorque: true, MeasuresSpeed: true,
	}
}

func (p dynamixel) Open(link *protocol.Link, setup protocol.Setup) (protocol.Controller, error) {
	if err := p.Stop(link, setup); err != nil {
		return nil, err
	}
	c := &dxlChain{bus: servo.NewBus(link, dxlFraming), watchdog: byte(setup.Watchdog / (20 * time.Millisecond))}
	var arm []byte
	for _, j := range setup.Joints {
		s := dxlServo{Servo: servo.Servo{Channel: j, BusID: byte(j.ID)}}
		if err := s.open(c.bus); err != nil {
			return nil, s.Named(err)
		}
		c.servos, c.ids = append(c.servos, s), append(c.ids, s.BusID)
		if j.Mode != protocol.Passive {
			arm = append(arm, s.BusID, c.watchdog)
		}
	}
	// Armed any sooner, the first would expire while the last was being set up.
	err := protocol.Retry(func() error { return c.arm(arm) })
	return c, err
}

func (dynamixel) Stop(link *protocol.Link, setup protocol.Setup) error {
	bus := servo.NewBus(link, dxlFraming)
	var answerAll []byte
	for _, j := range setup.Joints {
		answerAll = append(answerAll, byte(j.ID), 2)
	}
	if err := cmp.Or(
		bus.SyncWrite(dxlGoalSpeed, 4, servo.IdleEntries(setup, 4, func(m protocol.Mode) bool { return m == protocol.Velocity })),
		bus.SyncWrite(dxlGoalPWM, 2, servo.IdleEntries(setup, 2, func(m protocol.Mode) bool { return m == protocol.Duty })),
		bus.SyncWrite(dxlReplyLevel, 1, answerAll),
	); err != nil {
		return err
	}
	return servo.StopEach(link, setup, func(id byte) error { return dxlStop(bus, id) })
}

// dxlStop goes by the mode that the servo is in, which may not be the config's.
func dxlStop(bus *servo.Bus, id byte) error {
	settings, err := bus.Registers(id, 0, dxlSettingsSize)
	if err != nil || settings.U8(dxlTorque) == 0 {
		return err
	}
	state, err := bus.Registers(id, dxlWatchdog, dxlStateSize)
	if err != nil || state.U8(dxlWatchdog) == dxlTripped { // it has stopped itself, and refuses goals
		return err
	}
	mode, present := settings.U8(dxlMode), state.I32(dxlPosition)
	switch mode {
	case dxlModes[protocol.Velocity]:
		return bus.Set(id, dxlGoalSpeed, 0, 0, 0, 0)
	case dxlModes[protocol.Duty]:
		return bus.Set(id, dxlGoalPWM, 0, 0)
	case dxlModes[protocol.Position]:
		present = max(settings.I32(dxlMinPosition), min(present, settings.I32(dxlMaxPosition)))
	case 0: // current control has no goal that means standing still
		return bus.Set(id, dxlTorque, 0)
	}
	if !servo.AtRest(state.I32(dxlGoalPosition), present, int(state.I32(dxlSpeed))) {
		if err := bus.Set(id, dxlGoalPosition, servo.LE32(present)...); err != nil {
			return err
		}
	}
	// The manual does not promise that a servo whose watchdog expires keeps its torque.
	return bus.Set(id, dxlWatchdog, 0)
}

func (dynamixel) Probe(link *protocol.Link) (found []protocol.Found, err error) {
	link.SetTimeout(time.Second) // servos answer a broadcast in turn, 3 ms for each possible ID
	scratch := make([]byte, 0, protocol.MaxReceived)
	err = link.Exchange(dxlAppendFrame(nil, servo.Broadcast, servo.Ping, nil), 14, func(received []byte) bool {
		found = found[:0]
		for reply, rest, ok := dxlNext(received, scratch); ok; reply, rest, ok = dxlNext(rest, scratch) {
			if len(reply.Data) == 3 {
				model := servo.Registers{Data: reply.Data}.U16(0)
				found = append(found, protocol.Found{ID: int(reply.ID), Model: cmp.Or(dxlModels[model].name, fmt.Sprint("model ", model))})
			}
		}
		return false
	})
	if protocol.Missed(err) {
		err = nil
	}
	return found, err
}

func (dynamixel) SetID(link *protocol.Link, from, to int) error {
	bus, old, id := servo.NewBus(link, dxlFraming), byte(from), byte(to)
	return servo.InOrder(
		func() error { return bus.CheckFree(old, id) },
		func() error { return servo.RefuseTorque(bus, old, dxlTorque) },
		func() error { return bus.Write(old, dxlID, id) },
		bus.Setting(id, dxlID, id),
	)
}
