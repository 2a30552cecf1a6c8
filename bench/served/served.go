// Package served puts one of cognet's emulators on a pty, from the benchmark's own
// process, so that the program under measurement does not pay for it.
package served

import (
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

// Listener is told of the bytes that reach a device, and of its reply, before the reply is sent.
// It is called on the device's goroutine, where it may also touch the device and its shafts. It must not keep the slices.
type Listener func(request, reply []byte)

// Start serves a device until the line is closed. Link becomes a symbolic link to its port.
func Start(device emulate.SerialDevice, link string, listen Listener) (*emulate.Line, error) {
	line := emulate.NewLine(clock.NewReal(), overheard{device, listen}, 0)
	return line, line.ServePTY(link)
}

type overheard struct {
	emulate.SerialDevice
	listen Listener
}

func (d overheard) Receive(now time.Duration, request []byte) []byte {
	reply := d.SerialDevice.Receive(now, request)
	d.listen(request, reply)
	return reply
}
