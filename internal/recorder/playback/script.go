// Package playback answers a driver from a capture of its device, on a virtual
// clock. docs/reporting-a-fault.md gives the rules by which a request finds its answer.
package playback

import (
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/wire"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

// Script is one device's capture, arranged for a Player. It is played once.
type Script struct {
	// Start is when the driver is to be started. Stop, if not zero, is when the
	// robot began to shut down. The capture says nothing of End or later.
	Start, Stop, End time.Duration
	Commands         []Command // in order of time
	Health           []Health
	Gaps             []time.Duration

	rounds []*round
	series map[string]*series  // by keyOf
	timed  map[place][]arrival // all but a serial port's, which belong to their requests
}

// Command is what the tick is to tell a joint, from a time on.
type Command struct {
	Time  time.Duration
	Joint string
	joint.Command
}

// Health is a change of a device's health.
type Health struct {
	Time time.Duration
	device.Health
}

// polled is the kind of a round beside wire.Connect and wire.Disconnect.
const polled wire.Op = "poll"

// round is one Open, Poll or Close of the captured driver.
type round struct {
	kind     wire.Op
	start    time.Duration
	calls    []*exchange
	troubled bool
}

// exchange is any call but a Read, with what was read in answer to it.
type exchange struct {
	*wire.Entry
	series *series
	index  int // in the series
	reads  []arrival
	played bool
}

// arrival is a Read. The bytes came at some time between ready and done: the
// captured driver may have been asleep, or its process held up.
type arrival struct {
	wire.Answer
	ready, done time.Duration
}

// place is something that a driver opens.
type place struct {
	bus  wire.Bus
	name string
}

// keyOf is the same for two calls that ask the same.
func keyOf(op wire.Op, r *wire.Request) string {
	switch op {
	case wire.Reserve:
		return string(op)
	case wire.SetTimeout:
		return string(op) + " " + r.Name
	}
	return r.Describe(op)
}

// isUpkeep reports whether a call asks nothing of the device.
func isUpkeep(op wire.Op) bool {
	return op == wire.Reserve || op == wire.Discard || op == wire.SetTimeout || op == wire.Close
}
