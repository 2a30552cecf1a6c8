package playback

import (
	"encoding/json"
	"fmt"

	"github.com/cognet-robot/cognet/internal/board/evdev"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

func (b buses) InputDevices() (devices []evdev.Device, err error) {
	answer, err := b.at(wire.Input, "").ask(wire.Inspect, wire.Request{Setting: wire.InputDevices})
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(answer.Got, &devices); err != nil {
		return nil, fmt.Errorf("the captured list of input devices is damaged: %w", err)
	}
	return devices, nil
}

func (b buses) InputEvents(path string) (evdev.Events, error) {
	h := b.at(wire.Input, path)
	return opened[evdev.Events](h, wire.Request{}, inputEvents{h})
}

type inputEvents struct{ handle }

func (e inputEvents) EventSize() int {
	answer, _ := e.ask(wire.Inspect, wire.Request{Setting: wire.InputEventSize}) // it fails only once the playback is over
	return answer.Value
}

func (e inputEvents) Read(into []byte) (int, error) {
	withoutWaiting := port{handle: e.handle}
	return withoutWaiting.Read(into)
}

func (e inputEvents) Query(request uint32, into []byte) error {
	answer, err := e.ask(wire.Transfer, wire.Request{Address: request, Size: len(into)})
	copy(into, answer.Got)
	return err
}
