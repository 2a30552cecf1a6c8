package recording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// maxCapturedDevices bounds the passes that a reader makes over one file.
const maxCapturedDevices = 1024

var entrySchema = &mcap.Schema{
	Name: "cognet." + string(Captured),
	Data: []byte(`{"type":"object","properties":{"op":{"type":"string"},"time_ns":{"type":"integer"},"took_ns":{"type":"integer"},` +
		`"bus":{"type":"string"},"name":{"type":"string"},"sent":{"type":"string"},"got":{"type":"string"},"error":{"type":"string"}}}`),
}

// Entry writes the JSON of one entry of a device's bus traffic. It goes between
// ticks, and never between a gap and its snapshot.
func (w *Writer) Entry(device string, entry []byte) {
	channel := w.devices[device]
	if channel == nil {
		channel = &mcap.Channel{
			Topic: "/cognet/" + string(Captured) + "/" + device, Schema: entrySchema,
			Metadata: map[string]string{"kind": string(Captured), "entity": device},
		}
		w.devices[device] = channel
	}
	if w.file.Pending() >= fullChunk {
		_ = w.Flush() // the next call reports the same error
	}
	w.message(channel, entry)
}

// HasReached reports, between ticks, whether the file is of a size. It ends the
// open chunk if the answer depends on how well that compresses.
func (w *Writer) HasReached(size int64) bool {
	if w.Size() < size && w.Size()+int64(w.file.Pending()) >= size {
		_ = w.Flush() // the next call reports the same error
	}
	return w.Size() >= size
}

// CapturedDevices returns the keys of the devices whose bus traffic the file
// holds, or an error if it has no capture that this build can read.
func (r *Reader) CapturedDevices() ([]string, error) {
	switch c := r.Header.Capture; {
	case c == nil:
		return nil, fmt.Errorf("%s holds no bus traffic, because the run was not captured: run the robot again with cognet run --capture", r.name)
	case c.Format > wire.Format:
		return nil, fmt.Errorf("%s has a capture of format %d, and this build reads up to %d: use cognet %s or later", r.name, c.Format, wire.Format, r.Header.Version)
	case len(c.Devices) == 0:
		return nil, fmt.Errorf("%s holds no bus traffic, because its config has no device on a bus: a camera's is not captured", r.name)
	case len(c.Devices) > maxCapturedDevices:
		return nil, fmt.Errorf("%s claims a capture of %d devices, and at most %d can be read", r.name, len(c.Devices), maxCapturedDevices)
	default:
		return c.Devices, nil
	}
}

// CheckCaptured returns an error unless the file holds the device's bus traffic.
func (r *Reader) CheckCaptured(device string) error {
	devices, err := r.CapturedDevices()
	if err == nil && !slices.Contains(devices, device) {
		return fmt.Errorf("the capture has no device %q: it has %s%s", device, strings.Join(devices, ", "), suggest.Hint(device, devices))
	}
	return err
}

// ReadCapture adds one device's entries to the Events that are still to come.
func (r *Reader) ReadCapture(device string) error {
	r.device = device
	return r.CheckCaptured(device)
}
