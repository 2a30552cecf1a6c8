package tap

import (
	"encoding/json"

	"github.com/cognet-robot/cognet/internal/board/evdev"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

func (b buses) InputDevices() ([]evdev.Device, error) {
	call := b.at(wire.Input, "").begin(wire.Inspect, wire.Request{Setting: wire.InputDevices})
	devices, err := evdev.List(b.own.Buses)
	list, _ := json.Marshal(devices) // texts and integers cannot fail
	call.End(&wire.Answer{Got: list, Failure: wire.FailureOf(err)})
	return devices, err
}

func (b buses) InputEvents(path string) (evdev.Events, error) {
	at := b.at(wire.Input, path)
	own, err := open(at, wire.Request{}, func() (evdev.Events, error) { return evdev.Open(b.own.Buses, path) })
	if err != nil {
		return nil, err
	}
	return inputEvents{own, at}, nil
}

type inputEvents struct {
	own evdev.Events
	at  place
}

// EventSize is captured because the machine that plays the capture may have another.
func (e inputEvents) EventSize() int {
	call := e.at.begin(wire.Inspect, wire.Request{Setting: wire.InputEventSize})
	size := e.own.EventSize()
	call.End(&wire.Answer{Value: size})
	return size
}

func (e inputEvents) Read(into []byte) (int, error) {
	call := e.at.begin(wire.Read, wire.Request{})
	n, err := e.own.Read(into)
	call.End(&wire.Answer{Got: into[:within(n, len(into))], Empty: n == 0 && err == nil, Failure: wire.FailureOf(err)})
	return n, err
}

func (e inputEvents) Query(request uint32, into []byte) error {
	call := e.at.begin(wire.Transfer, wire.Request{Address: request, Size: len(into)})
	err := e.own.Query(request, into)
	answer := wire.Answer{Failure: wire.FailureOf(err)}
	if err == nil {
		answer.Got = into
	}
	call.End(&answer)
	return err
}

func (e inputEvents) Close() error { return e.at.do(wire.Close, e.own.Close) }
