package motor

import "github.com/cognet-robot/cognet/drivers/motor/internal/protocol"

// The types that a config and a driver are made of. They are declared where the
// folder of each protocol can import them, and their fields and methods are
// documented there, as in [protocol.Spec] and [protocol.Link]:
//
//	go doc github.com/cognet-robot/cognet/drivers/motor/internal/protocol.Spec
type (
	// Config describes the controllers on one serial port, or one controller on another bus.
	Config = protocol.Config
	// Joint describes one motor.
	Joint = protocol.Joint
	// Mode is how a joint is driven.
	Mode = protocol.Mode

	// Driver is a family of motor controllers on any bus.
	Driver = protocol.Driver
	// Conn is a Driver's hold on the controllers of one section.
	Conn = protocol.Conn
	// Protocol is a family of motor controllers that answer requests on a serial port.
	Protocol = protocol.Protocol
	// Link is the serial port that a Protocol is given.
	Link = protocol.Link
	// Spec is what is known of a family of controllers before one is opened.
	Spec = protocol.Spec
	// Setup is what a driver is asked to open.
	Setup = protocol.Setup
	// Channel is a joint with its key, and its defaults filled in.
	Channel = protocol.Channel
	// Controller is the devices of one section, once opened.
	Controller = protocol.Controller
	// Reading is what a device reports of one joint.
	Reading = protocol.Reading
	// Target is what one joint is to do.
	Target = protocol.Target

	// Prober is a Protocol whose devices can be searched for.
	Prober = protocol.Prober
	// Found is a motor that answered a probe.
	Found = protocol.Found
	// IDSetter is a Protocol whose devices have IDs that can be changed.
	IDSetter = protocol.IDSetter
)

// The modes of a joint.
const (
	Velocity = protocol.Velocity // a wheel whose controller holds a speed
	Position = protocol.Position // an arm joint
	Duty     = protocol.Duty     // a wheel driven without feedback
	Passive  = protocol.Passive  // read but never driven
)

// The errors of an exchange that cost one sample and leave the device usable.
var (
	ErrNoReply  = protocol.ErrNoReply
	ErrBadReply = protocol.ErrBadReply
)

// Retry calls try up to three times, for as long as it loses a reply. It is
// for Open and Stop: in Read and Write, the next cycle is the retry.
func Retry(try func() error) error { return protocol.Retry(try) }

// Serial returns a Protocol as a Driver.
func Serial(p Protocol) Driver { return protocol.Serial{Protocol: p} }
