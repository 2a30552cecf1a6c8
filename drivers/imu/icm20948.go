package imu

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/cognet-robot/cognet/types/body"
)

const (
	icm20Bank = 0x7F // in every bank

	// Bank 0.
	icm20WhoAmI      = 0x00
	icm20UserControl = 0x03
	icm20Power       = 0x06
	icm20Standby     = 0x07
	icm20PinConfig   = 0x0F
	icm20Temperature = 0x39
	icm20FIFOSources = 0x67
	icm20FIFOReset   = 0x68
	icm20FIFOCount   = 0x70
	icm20FIFOData    = 0x72

	// Bank 2.
	icm20GyroDivider  = 0x00
	icm20GyroConfig   = 0x01
	icm20AlignRates   = 0x09
	icm20AccelDivider = 0x11 // its low byte
	icm20AccelConfig  = 0x14

	icm20FrameSize = 12
	icm20BaseRate  = 1125 // the datasheet also says 1100; the timeline measures which
	icm20Awake     = 0x01
)

var icm20Models = map[byte]string{0xEA: "icm20948"}

// icm20948 is the ICM-20948, with its AK09916 magnetometer.
type icm20948 struct{}

func (icm20948) Name() string        { return "icm20948" }
func (icm20948) Addresses() []uint16 { return []uint16{0x68, 0x69} }

func (icm20948) Identify(link *Link) (string, error) {
	// An MPU may hold this chip's identity among its factory values.
	if other, err := mpuModelAt(link); other.name != "" || err != nil {
		return "", err
	}
	return identity(link, icm20WhoAmI, icm20Models)
}

func (icm20948) leaveBank(link *Link) error { return leaveBank(link, icm20Bank, 0x10, 0x20, 0x30) }

func (icm20948) Plan(s Settings) Plan {
	s.Rate = s.dividedRate(icm20BaseRate)
	return withCompass(Plan{Settings: s, FIFO: 512 / icm20FrameSize, SampleBytes: icm20FrameSize, PollReads: []int{2, 1}}, ak09916)
}

func (icm20948) Start(link *Link, plan Plan) (Reader, error) {
	unit, accelCode, gyroCode := tdkScale(plan.Settings)
	divider := byte(math.Round(icm20BaseRate/plan.Rate) - 1)
	const filterOn = 0x01 // without which the dividers are ignored
	steps := []step{
		{icm20Power, 0x80, 100 * time.Millisecond}, // reset
		{icm20Power, icm20Awake, time.Millisecond},
		{icm20Standby, 0, 0},
		{icm20Bank, 2 << 4, 0},
		{icm20AlignRates, 1, 0},
		{icm20GyroDivider, divider, 0},
		{icm20GyroConfig, filterCode(plan.Rate, 152, 120, 51, 24, 12)<<3 | gyroCode<<1 | filterOn, 0},
		{icm20AccelDivider, divider, 0},
		{icm20AccelConfig, filterCode(plan.Rate, 246, 111, 50, 24, 12)<<3 | accelCode<<1 | filterOn, 0},
		{icm20Bank, 0, 50 * time.Millisecond}, // the gyro settles
		{icm20FIFOSources, 0x1E, 0},           // accel then gyro
		{icm20UserControl, 0x40, 0},
	}
	r := &icm20Reader{unit: unit}
	r.fifo = newFIFO(link, r, plan, icm20FIFOData, icm20FrameSize)
	var reader Reader = r
	if plan.Magnetometer {
		steps = append(steps, step{icm20PinConfig, 0x02, 0}) // the bypass
		reader = newCompass(r, link, ak09916)
	}
	if err := link.run(steps...); err != nil {
		_ = link.Write(icm20Bank, 0) // if this gets through, a probe can still find the chip
		return nil, err
	}
	return reader, r.flush()
}

type icm20Reader struct {
	fifo
	unit scale
}

// Configured needs no other bank: this chip comes back from a reset asleep.
func (r *icm20Reader) Configured() (bool, error) { return r.link.holds(icm20Power, icm20Awake) }

func (r *icm20Reader) waiting() (int, bool, error) {
	count, err := r.link.peek(icm20FIFOCount, 2)
	return int(binary.BigEndian.Uint16(count) & 0x1FFF), false, err
}

func (r *icm20Reader) flush() error {
	return r.link.run(step{icm20FIFOReset, 0x1F, 0}, step{icm20FIFOReset, 0, 0})
}

func (r *icm20Reader) decode(into []body.IMU, frame []byte) ([]body.IMU, error) {
	return append(into, r.unit.sample(bigEndian(frame), bigEndian(frame[6:]))), nil
}

func (r *icm20Reader) temperature() (float64, error) {
	data, err := r.link.peek(icm20Temperature, 2)
	return float64(int16(binary.BigEndian.Uint16(data)))/333.87 + 21, err
}
