// Package imu reads inertial sensors on I2C and writes their samples as
// body/imu. A Chip knows the registers of one part. All else is done here once,
// for every chip: sample times, calibration, mounting, the load on the bus, and
// noticing a sensor that clips, freezes or resets itself.
package imu

import (
	"errors"
	"time"

	"github.com/cognet-robot/cognet/types/body"
)

// Chip is one kind of IMU. It holds no state: several devices may share it.
type Chip interface {
	// Name is what a config's `chip` key says.
	Name() string
	// Addresses lists where the chip can answer, the usual one first.
	Addresses() []uint16
	// Identify names the part at the link's address if this chip can drive it,
	// and otherwise returns "". It must write to no register.
	Identify(link *Link) (model string, err error)
	// Plan says what the chip would make of the settings. It does no I/O.
	Plan(wanted Settings) Plan
	// Start resets the chip and sets it measuring as planned.
	Start(link *Link, plan Plan) (Reader, error)
}

// Reader reads one started chip.
type Reader interface {
	// Read appends the samples measured since the last call, oldest first, in SI
	// units and the chip's own axes, leaving their Time unset. Counted is the
	// clock's reading just after the chip said how many there were; without a FIFO,
	// it is the one sample's time. Any error discards the samples, unless it
	// wraps ErrMagnetometer.
	Read(into []body.IMU) (samples []body.IMU, counted time.Duration, err error)
	// Configured reports whether the chip still has its settings. It is asked
	// after every Read, before the samples are believed.
	Configured() (bool, error)
}

// ErrOverflow is the error of a Read that found the FIFO full, and emptied it.
var ErrOverflow = errors.New("the chip's FIFO overflowed and samples were lost: lower the rate, or find what holds up the bus")

// ErrMagnetometer is the error of a Read whose other measurements are good.
var ErrMagnetometer = errors.New("the magnetometer is silent")

// Settings say how a chip measures.
type Settings struct {
	Rate         float64 // Hz; zero asks for the chip's usual rate
	AccelRange   int     // g
	GyroRange    int     // °/s
	Magnetometer bool
}

// Plan is the settings that a chip really has, and what they cost on the bus.
type Plan struct {
	Settings
	// FIFO is how many samples the chip can queue. With none, each Read is one sample.
	FIFO int
	// SampleBytes is the size of a sample on the wire.
	SampleBytes int
	// PollReads holds the size of each other read that Read and Configured make.
	PollReads []int
	// SecondAddress is another address that the chip then occupies, or zero.
	SecondAddress uint16
}
