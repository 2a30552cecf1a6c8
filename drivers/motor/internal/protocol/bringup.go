package protocol

import (
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/types/body"
)

// How long a probe waits for a reply.
const (
	ProbeTimeout   = 30 * time.Millisecond  // most of a probe's requests get no reply
	PatientTimeout = 200 * time.Millisecond // for the few whose silence decides the outcome
)

// Found is a motor that answered a probe.
type Found struct {
	Protocol string `json:"protocol"`
	Baud     int    `json:"baud"`
	Address  int    `json:"address,omitempty"`
	ID       int    `json:"id"`
	Model    string `json:"model"`
	// Advice is what the owner must still decide or measure before a config can be written.
	Advice string `json:"advice,omitempty"`
}

// BusProber is a Driver whose devices can be searched for on I2C or CAN.
type BusProber interface {
	// ProbeBus lists the motors on one bus of the Spec's kind, such as "1" or
	// can0, leaving Protocol empty. On I2C, Address is the chip's. Any other
	// device may be there instead, so it only reads or listens. Silence is no error.
	ProbeBus(env drivers.Env, bus string) ([]Found, error)
}

// Prober is a Protocol whose devices can be searched for.
type Prober interface {
	// Probe lists what answers at the link's baud rate, leaving Protocol and
	// Baud empty. It moves nothing and changes no setting. Silence is no error.
	Probe(link *Link) ([]Found, error)
}

// IDSetter is a Protocol whose devices have IDs that can be changed.
type IDSetter interface {
	// SetID gives a device an ID that outlasts its power.
	SetID(link *Link, from, to int) error
}

// IMUSampler reads a board's IMU with the motors stopped, for calibration.
type IMUSampler interface {
	// Next waits for the next sample, which is in the board's axes.
	Next() (body.IMU, error)
	// Close stops the motors and lets go of the board.
	Close() error
}
