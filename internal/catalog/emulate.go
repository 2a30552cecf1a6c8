package catalog

import "github.com/cognet-robot/cognet/hil/emulate"

// EmulateChip returns the emulator of the chip that a person means. Some chips
// that share a driver have an emulator each, and those come first.
func EmulateChip(typed string, motion emulate.MotionSource, options emulate.IMUOptions) (*emulate.IMU, error) {
	for _, name := range emulate.IMUChips() {
		if Fold(name) == Fold(typed) {
			return emulate.NewIMU(name, motion, options)
		}
	}
	if p, ok := parts.Find(IMUs, typed); ok {
		return p.NewChip(motion, options)
	}
	return emulate.NewIMU(typed, motion, options) // which takes auto, and otherwise lists the choices
}
