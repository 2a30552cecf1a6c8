package imu

import "time"

// mpuModel is how one relative of the MPU-6050 differs from the others. The
// figures are those of Linux's inv_mpu6050.
type mpuModel struct {
	name string
	// fifoBytes is the size of the queue after a reset, or with fifoSizeBits if it has any.
	fifoBytes    int
	fifoSizeBits byte // in mpuAccelFilter
	frameSize    int
	fifoSources  byte
	gyroShift    int // the place of the range in mpuGyroRange
	gyroStart    time.Duration

	countsPerKelvin, celsiusAtZero float64

	oneFilter    bool // for both sensors, so there is no mpuAccelFilter
	magnetometer bool
}

var (
	mpu6050 = mpuModel{
		fifoBytes: 1024, frameSize: 12, fifoSources: 0x78, gyroShift: 3, gyroStart: 60 * time.Millisecond,
		countsPerKelvin: 340, celsiusAtZero: 36.53, oneFilter: true,
	}
	mpu6500 = mpuModel{
		fifoBytes: 512, frameSize: 12, fifoSources: 0x78, gyroShift: 3, gyroStart: 70 * time.Millisecond,
		countsPerKelvin: 333.87, celsiusAtZero: 21,
	}
	mpu9250 = mpuModel{
		fifoBytes: 512, frameSize: 12, fifoSources: 0x78, gyroShift: 3, gyroStart: 70 * time.Millisecond,
		countsPerKelvin: 333.87, celsiusAtZero: 21, magnetometer: true,
	}
	icm20608 = mpuModel{
		fifoBytes: 512, frameSize: 12, fifoSources: 0x78, gyroShift: 3, gyroStart: 70 * time.Millisecond,
		countsPerKelvin: 326.8, celsiusAtZero: 25,
	}
	// Its frames always hold the temperature, between the two sensors.
	icm20602 = mpuModel{
		fifoBytes: 1008, frameSize: 14, fifoSources: 0x18, gyroShift: 3, gyroStart: 100 * time.Millisecond,
		countsPerKelvin: 326.8, celsiusAtZero: 25,
	}
	icm20690 = mpuModel{
		fifoBytes: 1024, fifoSizeBits: 0xC0, frameSize: 12, fifoSources: 0x78, gyroShift: 2, gyroStart: 80 * time.Millisecond,
		countsPerKelvin: 326.8, celsiusAtZero: 25,
	}
)

// mpuModels holds every identity that Linux drives, and two more that are found
// on boards sold as an MPU-6050 or 9250.
var mpuModels = map[byte]mpuModel{
	0x68: mpu6050.named("mpu6050"),
	0x70: mpu6500.named("mpu6500"),
	0x74: mpu6500.named("mpu6515"),
	0x78: mpu6500.named("mpu6880"),
	0x72: mpu6500.named("mpu clone 0x72"),
	0x75: mpu6500.named("mpu clone 0x75"),
	0x71: mpu9250.named("mpu9250"),
	0x73: mpu9250.named("mpu9255"),
	0xAF: icm20608.named("icm20608"),
	0xAE: icm20608.named("icm20608d"),
	0xA6: icm20608.named("icm20609"),
	0x98: icm20608.named("icm20689"),
	0xA9: icm20608.named("iam20680"),
	0x11: icm20602.named("icm20600"),
	0x12: icm20602.named("icm20602"),
	0x20: icm20690.named("icm20690"),
}

func (m mpuModel) named(name string) mpuModel {
	m.name = name
	return m
}

// mpuModelAt returns the zero model if what answers is no relative.
func mpuModelAt(link *Link) (mpuModel, error) {
	id, err := link.peek(mpuWhoAmI, 1)
	if err != nil {
		return mpuModel{}, err
	}
	return mpuModels[id[0]], nil
}
