package imu

import "slices"

// released is the chips that this package's functions were promised to know by
// themselves. The list never grows: a new chip is a row in internal/catalog.
//
// It is in the order of probing. Register 0x75 is asked before 0x00, where an
// MPU holds an arbitrary factory value.
var released = []Chip{
	mpu{name: "mpu6050"},
	mpu{name: "mpu6500"},
	mpu{name: "mpu9250", magnetometer: true},
	mpu{name: "mpu9255", magnetometer: true},
	icm42688{},
	icm20948{},
	lsm6ds{name: "lsm6ds3"},
	lsm6ds{name: "lsm6dsox", tagged: true},
	lsm6ds{name: "lsm6dso32", tagged: true, wide: true},
	lsm6ds{name: "ism330dhcx", tagged: true},
	bno055{},
}

// Released returns one of those chips by its exact name, or nil. It is for cognet's own use.
func Released(name string) Chip { return chipNamed(name, released) }

// chipTable puts the given chips first, so that one can replace a released one.
func chipTable(given []Chip) []Chip {
	others := slices.DeleteFunc(slices.Clone(released), func(c Chip) bool { return slices.Contains(given, c) })
	return slices.Concat(given, others)
}
