package emulate

import "time"

// BusWiring is a Wiring that reaches every kind of bus. The simulator's always
// is one, so an emulator may assert it: w.(emulate.BusWiring). Only cognet
// implements it, and it may gain methods.
//
// One goroutine at a time calls what was connected through one wiring, on
// whichever buses. A connected device may also have any of these methods:
//
//	Advance(now time.Duration) // at least every 5 ms, and before it hears from I2C, CAN, a pin or PWM
//	SetSupply(volts float64)   // the battery's voltage
//	Freeze(on bool)            // the fault "freeze"
//	Saturate(on bool)          // the fault "saturate"
//
// The fault "unplug" takes the power from a device on I2C, CAN, pins or PWM: it
// is Reset, hears nothing and is not heard, and is Reset again when it is
// plugged back in. To cut only the wire, use "nack" on I2C and "silence" on CAN.
// A serial device keeps its power when it is unplugged.
type BusWiring interface {
	Wiring
	// Output connects to a pin that the driver opens with Env.Output. Changed
	// hears each new level, and the present one after a Reset. The pin starts low.
	Output(pin string, changed func(now time.Duration, high bool))
	// Input connects to a pin that the driver reads with Env.Edges or Buses.Pin,
	// and returns the function that drives it: see GPIO.Drive.
	Input(pin string) (drive func(at time.Duration, high bool))
	// PWM connects to a channel that the driver opens with Env.PWM. Changed hears
	// each new setting, and the present one after a Reset. Both times start at zero.
	PWM(chip string, channel int, changed func(now, period, high time.Duration))
	// CAN connects a device to an interface, such as can0.
	CAN(name string, d CANDevice)
	// Power connects a device that has only pins and PWM, so that it too is
	// advanced and reset.
	Power(d Device)
	// IMU returns what an IMU on a motor board feels, in the board's axes, and the
	// noise and bias that the config's sim section gives it.
	IMU() (MotionSource, IMUOptions)
	// Seed is for the device's noise. It is the same in every run with one scenario's seed.
	Seed() uint64
	// Range is the distance now from a sensor's mount to the nearest obstacle within a
	// beam, or +Inf. The beam points at an angle anticlockwise from the sensor's front,
	// and has a whole width above 0 and up to π.
	Range(angle, spread float64) float64
}
