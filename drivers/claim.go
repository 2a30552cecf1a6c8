package drivers

// BusKind is a way in which a device is wired to the board.
type BusKind string

// The kinds of bus, each with what a Claim's Name and Address mean on it.
const (
	OnSerial BusKind = "serial" // the port's path
	OnI2C    BusKind = "i2c"    // the bus, such as "1", and the chip's address
	OnPin    BusKind = "pin"    // a GPIO line, such as GPIO17
	OnPWM    BusKind = "pwm"    // the chip, such as "0" or pwmchip0, and the channel
	OnCAN    BusKind = "can"    // the interface, such as can0, and the node
	OnVideo  BusKind = "video"  // a camera's device node, such as /dev/video0
)

// Claim is a piece of the board that one device needs for itself. From the
// claims of all devices, cognet check finds clashes and overloaded buses, and
// cognet doctor knows where to look.
type Claim struct {
	Bus     BusKind
	Name    string
	Address uint16
	// Baud is the bus's speed in bits a second, or zero if the device does not say.
	Baud int
	// Load is the share of the bus's time that the device takes, from 0 to 1: at
	// Baud or, without one, at 100 kHz on I2C and 500 kbit/s on CAN.
	Load float64
	// Key is the setting to change if the claim clashes, such as "port". It may be empty.
	Key string
}

// Claimer is implemented by the settings of a sensor that say where it is wired.
type Claimer interface{ Claims() []Claim }

// Reserver is implemented by Buses that other processes can reach too.
type Reserver interface {
	Reserve(claims []Claim) (release func(), err error)
}

// Reserve keeps other cognet processes from reserving the same hardware until
// release is called or this process ends. It is taken for every motor controller,
// so that two programs never command one. A serial port and a pin need none:
// opening them excludes others already.
func (e Env) Reserve(claims []Claim) (release func(), err error) {
	if r, ok := e.Buses.(Reserver); ok {
		return r.Reserve(claims)
	}
	return func() {}, nil
}
