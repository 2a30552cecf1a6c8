package emulate

import "github.com/cognet-robot/cognet/types/body"

// Own holds the emulators of your own hardware. The simulator matches them to
// the config by name, ahead of the built-in ones.
type Own struct {
	Motors  []MotorEmulator
	Chips   []ChipEmulator
	Sensors []SensorEmulator
	Bases   []BaseEmulator
}

// ChipEmulator makes an inertial chip.
type ChipEmulator struct {
	Chip    string // as written after "chip:"
	Address uint16 // where it answers if the config does not say
	// New is given the motion in the chip's own axes.
	New func(motion MotionSource) I2CDevice
}

// SensorEmulator makes a device of one kind under "sensors:".
type SensorEmulator struct {
	Kind string
	// Attach makes the device and connects it where its settings say.
	Attach func(w Wiring) error
}

// Wiring is the simulated robot, as one sensor's emulator sees it.
type Wiring interface {
	// Settings decodes the sensor's section of the config, as for its driver.
	Settings(into any) error
	// Serial connects a device to the port that the driver will open.
	Serial(port string, d SerialDevice)
	// I2C connects a device to a bus.
	I2C(bus string, address uint16, d I2CDevice)
	// Pose is where the robot truly is now.
	Pose() body.Pose
}
