// Package drivers supervises devices. A driver is synchronous code over a bus
// and a clock; the supervisor gives it a goroutine, reconnects it with backoff
// and reports its health, so that no driver does any of that itself.
package drivers

import (
	"io"
	"log/slog"
	"time"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/i2c"
)

// Device is one piece of hardware. Its methods are called from one goroutine:
// Open, then Poll until it fails or the robot shuts down, then Close, and after
// a failure all of that again.
type Device interface {
	// Open connects to the device, checks what it is and configures it.
	Open() error
	// Poll does one round of I/O and says how long after its start the next is
	// due. An error made by Glitch or Degraded keeps the device open; any other
	// loses it.
	Poll() (next time.Duration, err error)
	// Close makes the device safe and releases it. It follows every Open, even
	// one that failed.
	Close() error
}

// Clock is the time as a driver sees it. Drivers use no other, so that they
// also run on a scenario's virtual clock.
type Clock interface {
	// Now is on the same scale as a tick's Now.
	Now() time.Duration
	Sleep(d time.Duration)
}

// Port is an open serial port, 8N1.
type Port interface {
	// Read returns 0 and no error when the read timeout passes.
	io.ReadWriteCloser
	SetReadTimeout(d time.Duration) error
	// ResetInputBuffer discards what has arrived and not been read.
	ResetInputBuffer() error
}

// Buses opens the buses that a config names, real or simulated.
type Buses interface {
	// I2C returns a bus that is shared with other devices, and that the caller never closes.
	I2C(name string) (i2c.Bus, error)
	// Serial opens a port, which the caller closes.
	Serial(path string, baud int) (Port, error)
	// Pin returns a GPIO input.
	Pin(name string) (gpio.PinIn, error)
}

// Env is all that a driver may touch.
type Env struct {
	Clock Clock
	Buses Buses
	Log   *slog.Logger
}

type glitch struct{ error }

func (g glitch) Unwrap() error { return g.error }

// Glitch marks an error from Poll that cost one sample, such as a corrupt
// reply. The device is degraded, and lost if nothing else comes for 250 ms.
func Glitch(err error) error { return glitch{err} }

type degraded struct{ error }

func (d degraded) Unwrap() error { return d.error }

// Degraded marks an error from a Poll that worked but found a problem worth
// showing, such as a clipped sample or a hot motor.
func Degraded(err error) error { return degraded{err} }
