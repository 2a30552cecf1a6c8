// Package evdev is how a driver reaches Linux's input devices, real or simulated.
package evdev

import (
	"errors"
	"fmt"

	"github.com/cognet-robot/cognet/drivers"
)

// Bus is the bus of input devices. A claim's Name on it is /dev/input or a node in that.
const Bus drivers.BusKind = "input"

// Device is what Linux says of one of its input devices without opening it.
type Device struct {
	Path   string `json:"path"` // such as /dev/input/event3, which may be another device's after a replug
	Name   string `json:"name"`
	Serial string `json:"serial,omitempty"` // the same for all nodes of one device, and often empty
	Vendor uint16 `json:"vendor"`

	// These list the kernel's codes that it has, in rising order.
	Properties []uint16 `json:"properties,omitempty"` // INPUT_PROP_*
	Keys       []uint16 `json:"keys,omitempty"`       // KEY_* and BTN_*
	Axes       []uint16 `json:"axes,omitempty"`       // ABS_*
	Misc       []uint16 `json:"misc,omitempty"`       // MSC_*
}

// Events is an input device that is open for reading.
type Events interface {
	// EventSize is the size of the kernel's input_event: 24 bytes, or 16 for a 32-bit program.
	EventSize() int
	// Read moves as many whole events as fit, and does not wait for any.
	Read(into []byte) (int, error)
	// Query is an ioctl that only reads, such as EVIOCGKEY. Into has the size that the request names.
	Query(request uint32, into []byte) error
	Close() error
}

// Opener is implemented by drivers.Buses that have input devices.
type Opener interface {
	InputDevices() ([]Device, error)
	InputEvents(path string) (Events, error)
}

// List returns the input devices that are connected now.
func List(buses drivers.Buses) ([]Device, error) {
	opener, ok := buses.(Opener)
	if !ok {
		return nil, unsupported(buses)
	}
	return opener.InputDevices()
}

// Open opens an input device, which others may read too. The caller closes it.
func Open(buses drivers.Buses, path string) (Events, error) {
	opener, ok := buses.(Opener)
	if !ok {
		return nil, unsupported(buses)
	}
	return opener.InputEvents(path)
}

func unsupported(buses drivers.Buses) error {
	return fmt.Errorf("these buses (%T) have no input devices: use cognet's own, or take the device out of the config: %w", buses, errors.ErrUnsupported)
}
