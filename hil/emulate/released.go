package emulate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The functions in this file were promised to know these parts by name. The
// lists never grow: a new emulator is named in its part's row in internal/catalog.

var motorEmulators = []MotorEmulator{
	{Protocol: "roboclaw", New: newRoboClaws},
	{Protocol: "dynamixel", New: func(motors []Motor) SerialDevice { return chainOf(motors, NewDynamixel) }},
	{Protocol: "feetech", New: func(motors []Motor) SerialDevice { return chainOf(motors, NewFeetech) }},
	{Protocol: "arduino", New: func(motors []Motor) SerialDevice { return NewArduino(motors) }},
}

// NewMotors returns everything that hangs on one port, as it leaves the
// factory or, where it needs tuning, tuned. A servo's shaft is at zero in the
// middle of its travel. Your own emulators come before the built-in ones.
func NewMotors(protocol string, motors []Motor, own ...MotorEmulator) (SerialDevice, error) {
	var names []string
	for _, e := range slices.Concat(own, motorEmulators) {
		if e.New == nil {
			continue
		}
		if e.Protocol == protocol {
			return e.New(motors), nil
		}
		names = append(names, e.Protocol)
	}
	return nil, fmt.Errorf("the protocol %q has no emulator, so it cannot be simulated: register one, or use one of %s", protocol, strings.Join(names, ", "))
}

var imuModels = map[string]imuModel{
	"mpu6050":     {0x68, mpuWithIdentity(0x68)},
	"mpu6500":     {0x68, mpuWithIdentity(0x70)},
	"mpu6515":     {0x68, mpuWithIdentity(0x74)},
	"mpu9250":     {0x68, mpuWithIdentity(0x71)},
	"mpu9255":     {0x68, mpuWithIdentity(0x73)},
	"icm20689":    {0x68, mpuWithIdentity(0x98)},
	"icm20948":    {0x68, newICM20948},
	"icm42688":    {0x68, newICM42688},
	"lsm6ds3":     {0x6A, lsmWithIdentity(0x69, 1)},
	"lsm6ds3tr-c": {0x6A, lsmWithIdentity(0x6A, 1)},
	"lsm6dsox":    {0x6A, lsmWithIdentity(0x6C, 1)},
	"lsm6dso32":   {0x6A, lsmWithIdentity(0x6C, 2)},
	"ism330dhcx":  {0x6A, lsmWithIdentity(0x6B, 1)},
	"bno055":      {0x28, newBNO055},
}

// IMUChips lists the names that NewIMU takes.
func IMUChips() []string { return slices.Sorted(maps.Keys(imuModels)) }

// NewIMU returns the named chip, long since powered and never configured, that
// feels the given motion in its own axes. For "auto" it is an MPU-6050.
func NewIMU(chip string, motion MotionSource, options IMUOptions) (*IMU, error) {
	if chip == "auto" || chip == "" {
		chip = "mpu6050"
	}
	model, ok := imuModels[chip]
	if !ok {
		return nil, fmt.Errorf("there is no emulator for the chip %q: choose one of %s", chip, strings.Join(IMUChips(), ", "))
	}
	return newIMU(model, motion, options), nil
}
