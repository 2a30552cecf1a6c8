// Package motor drives wheels and arm joints over serial ports. A Protocol
// speaks to one family of controllers, in encoder counts. This package adds
// what all of them share: units, stopping when commands cease, odometry that
// survives wraps and reboots, and the watch for a runaway wheel.
package motor

import (
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/text/suggest"
)

var builtIn = []Protocol{roboClaw{}, dynamixel{}, feetech{}, arduino{}}

// Protocol is a family of motor controllers. It holds no state. It may also be
// a Prober and an IDSetter.
type Protocol interface {
	Spec() Spec
	// Open identifies the devices, stops them, and then sets their modes and
	// watchdogs. It leaves wheels still, position joints holding where they
	// are and passive joints free.
	Open(link *Link, setup Setup) (Controller, error)
	// Stop stops devices that are in any state: wheels stand still and position
	// joints hold. It turns no torque on, and goes on past a device that fails.
	Stop(link *Link, setup Setup) error
}

// Controller is the devices on one port, once opened. The slices that it is
// given have an element for each joint of the Setup. An error from the Link
// that means a lost reply costs one sample; any other error loses the device,
// which is then stopped and opened again.
type Controller interface {
	// Read fills in every reading. It must fail if a device has lost what Open
	// set, because motion is written only after a Read that worked.
	Read(readings []Reading) error
	// Write sends every target. It is called when one changes, and repeated
	// every cycle.
	Write(targets []Target) error
}

// Spec is what is known of a protocol before a port is opened.
type Spec struct {
	Name      string // as written after "protocol:"
	Modes     []Mode // the first is the default
	Bauds     []int  // the first is the default; a probe tries them in order
	IDs       [2]int // the lowest and highest
	Addresses [2]int // the lowest, which is the default, and highest; zero if there are none

	CountsPerTurn float64 // zero if it depends on the motor
	Travel        [2]int  // the lowest and highest count of an absolute encoder; zero for one that counts from power-on
	CounterBits   int     // a wheel's count wraps at this width; zero means 32
	SpeedStep     float64 // the slowest speed that can be commanded, counts/s
	CycleBytes    int     // bytes on the wire for each joint in one Read and Write

	Watchdog      bool // the device stops by itself when the host falls silent
	LimitsTorque  bool // Open applies max_torque
	MeasuresSpeed bool // Read fills in Speed; otherwise it is taken from the counts

	// Check, if set, reports further problems in a config whose defaults are filled in.
	Check func(c Config, report func(key, problem string))
}

// Setup is what a protocol is asked to open.
type Setup struct {
	Joints          []Channel
	Watchdog        time.Duration
	AllowNoWatchdog bool
}

// Channel is a joint with its key, and its defaults filled in.
type Channel struct {
	Key string
	Joint
}

// Reading is what a device reports of one joint, in the motor's own direction.
// What it does not measure is zero.
type Reading struct {
	Count       int32   // for an absolute encoder, zero is the middle of its travel
	Speed       float64 // counts/s
	Current     float64 // A
	Voltage     float64 // V
	Temperature float64 // °C
	Fault       string  // the device's fault flags in words
	Restarted   bool    // Open found the device freshly powered, so Count does not continue an earlier one
	TopSpeed    float64 // counts/s, above which the device cuts a Target's Speed
}

// Target is what one joint is to do, in the motor's own direction. The zero
// value stops a wheel. That of a passive joint is to be ignored.
type Target struct {
	Speed float64 // counts/s: a velocity joint's speed, or the positive top speed on the way to Count
	Duty  float64 // duty mode: -1 to 1
	Count int32   // position mode
}

// Protocols returns your own protocols followed by the built-in ones.
func Protocols(own ...Protocol) []Protocol { return slices.Concat(own, builtIn) }

func find(name string, own []Protocol) (Protocol, error) {
	var names []string
	for _, p := range Protocols(own...) {
		spec := p.Spec()
		if spec.Name != name {
			names = append(names, spec.Name)
			continue
		}
		if len(spec.Modes) == 0 || len(spec.Bauds) == 0 {
			return nil, fmt.Errorf("the Spec of %s lacks Modes or Bauds: list at least one of each", name)
		}
		return p, nil
	}
	if name == "" {
		return nil, fmt.Errorf("no protocol is given: use one of %s", list(names))
	}
	return nil, fmt.Errorf("there is no protocol %q: use one of %s%s", name, list(names), suggest.Hint(name, names))
}

func cycleTime(spec Spec, c Config) time.Duration {
	return wireTime(spec.CycleBytes*len(c.Joints), c.Baud)
}

func wireTime(bytes, baud int) time.Duration {
	return time.Duration(bytes) * 10 * time.Second / time.Duration(max(baud, 1))
}
