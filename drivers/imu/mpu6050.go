package imu

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/cognet-robot/cognet/types/body"
)

const (
	mpuRateDivider = 0x19 // followed by the filter and the two ranges
	mpuFilter      = 0x1A
	mpuGyroRange   = 0x1B
	mpuAccelRange  = 0x1C
	mpuAccelFilter = 0x1D // not on the MPU-6050
	mpuFIFOSources = 0x23
	mpuPinConfig   = 0x37
	mpuTemperature = 0x41
	mpuUserControl = 0x6A
	mpuPower       = 0x6B
	mpuStandby     = 0x6C
	mpuFIFOCount   = 0x72
	mpuFIFOData    = 0x74
	mpuWhoAmI      = 0x75
)

// mpu is the MPU-6050 and its relatives. Boards are often mislabelled, so each
// name drives whichever of them it finds.
type mpu struct {
	name         string
	magnetometer bool
}

func (c mpu) Name() string      { return c.name }
func (mpu) Addresses() []uint16 { return []uint16{0x68, 0x69} }

func (mpu) Identify(link *Link) (string, error) {
	model, err := mpuModelAt(link)
	return model.name, err
}

func (c mpu) Plan(s Settings) Plan { return c.plan(s, mpu6500.frameSize) }

func (c mpu) planFor(name string, s Settings) Plan {
	for _, model := range mpuModels {
		if model.name == name {
			return c.plan(s, model.frameSize)
		}
	}
	return c.Plan(s)
}

// plan takes the smallest FIFO, since the board may carry any relative.
func (c mpu) plan(s Settings, frameSize int) Plan {
	s.Rate = s.dividedRate(1000)
	s.Magnetometer = s.Magnetometer && c.magnetometer
	return withCompass(Plan{Settings: s, FIFO: mpu6500.fifoBytes / frameSize, SampleBytes: frameSize, PollReads: []int{2, 4}}, ak8963)
}

func (mpu) Start(link *Link, plan Plan) (Reader, error) {
	model, err := mpuModelAt(link)
	if err != nil {
		return nil, err
	}
	if model.name == "" {
		return nil, errIdentityChanged
	}
	unit, accelCode, gyroCode := tdkScale(plan.Settings)
	r := &mpuReader{unit: unit, model: model}
	filter := filterCode(plan.Rate, 188, 98, 42, 20, 10, 5)
	r.settings = [4]byte{byte(math.Round(1000/plan.Rate) - 1), filter, gyroCode << model.gyroShift, accelCode << 3}
	steps := []step{
		{mpuPower, 0x80, 100 * time.Millisecond}, // reset
		{mpuPower, 0x01, 0},                      // awake, on the gyro's clock
		{mpuStandby, 0, 0},
		{mpuRateDivider, r.settings[0], 0},
		{mpuFilter, r.settings[1], 0},
		{mpuGyroRange, r.settings[2], 0},
		{mpuAccelRange, r.settings[3], 0},
		{mpuFIFOSources, model.fifoSources, model.gyroStart}, // accel then gyro, once the gyro has settled
	}
	if !model.oneFilter {
		steps = append(steps, step{mpuAccelFilter, filter | model.fifoSizeBits, 0})
	}
	plan.FIFO, plan.SampleBytes = model.fifoBytes/model.frameSize, model.frameSize
	r.fifo = newFIFO(link, r, plan, mpuFIFOData, model.frameSize)
	var reader Reader = r
	if plan.Magnetometer && model.magnetometer {
		steps = append(steps, step{mpuPinConfig, 0x02, 0}) // the bypass
		reader = newCompass(r, link, ak8963)
	}
	if err := link.run(steps...); err != nil {
		return nil, err
	}
	return reader, r.flush()
}

type mpuReader struct {
	fifo
	unit     scale
	model    mpuModel
	settings [4]byte
}

// Configured looks at the ranges, not the sleep bit: the MPU-6500 family comes
// back from a brown-out awake.
func (r *mpuReader) Configured() (bool, error) {
	return r.link.holds(mpuRateDivider, r.settings[:]...)
}

func (r *mpuReader) waiting() (int, bool, error) {
	count, err := r.link.peek(mpuFIFOCount, 2)
	return int(binary.BigEndian.Uint16(count)), false, err
}

func (r *mpuReader) flush() error {
	return r.link.run(step{mpuUserControl, 0, 0}, step{mpuUserControl, 0x04, 0}, step{mpuUserControl, 0x40, 0})
}

func (r *mpuReader) decode(into []body.IMU, frame []byte) ([]body.IMU, error) {
	return append(into, r.unit.sample(bigEndian(frame), bigEndian(frame[len(frame)-6:]))), nil
}

func (r *mpuReader) temperature() (float64, error) {
	data, err := r.link.peek(mpuTemperature, 2)
	raw := float64(int16(binary.BigEndian.Uint16(data)))
	return raw/r.model.countsPerKelvin + r.model.celsiusAtZero, err
}
