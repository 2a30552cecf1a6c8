package imu

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/types/body"
)

const (
	icm42DeviceConfig = 0x11
	icm42SlewRate     = 0x13
	icm42FIFOMode     = 0x16
	icm42Temperature  = 0x1D
	icm42FIFOCount    = 0x2E
	icm42FIFOData     = 0x30
	icm42SignalReset  = 0x4B
	icm42Interface    = 0x4D
	icm42Power        = 0x4E // followed by the gyro's and the accelerometer's range and rate
	icm42Gyro         = 0x4F
	icm42Accel        = 0x50
	icm42FIFOSources  = 0x5F
	icm42WhoAmI       = 0x75
	icm42Bank         = 0x76

	icm42BusMode  = 0x7A // in bank 1
	icm42I3CModes = 0x7C // in bank 1

	icm42PacketSize = 16
)

var (
	icm42Models    = map[byte]string{0x47: "icm42688", 0x42: "icm42605"}
	icm42Rates     = []float64{25, 50, 100, 200, 500, 1000, 2000}
	icm42RateCodes = []byte{10, 9, 8, 7, 15, 6, 5}
)

// icm42688 is the ICM-42688-P, and the ICM-42605.
type icm42688 struct{}

func (icm42688) Name() string        { return "icm42688" }
func (icm42688) Addresses() []uint16 { return []uint16{0x68, 0x69} }

func (icm42688) Identify(link *Link) (string, error) {
	return identity(link, icm42WhoAmI, icm42Models)
}

func (icm42688) leaveBank(link *Link) error { return leaveBank(link, icm42Bank, 1, 2, 3, 4) }

func (icm42688) Plan(s Settings) Plan {
	s.Rate, s.Magnetometer = s.listedRate(icm42Rates), false
	return Plan{Settings: s, FIFO: 2048 / icm42PacketSize, SampleBytes: icm42PacketSize, PollReads: []int{2, 3}}
}

func (icm42688) Start(link *Link, plan Plan) (Reader, error) {
	unit, accelCode, gyroCode := tdkScale(plan.Settings)
	rate := icm42RateCodes[slices.Index(icm42Rates, plan.Rate)]
	// Here, range 0 is the widest.
	r := &icm42Reader{unit: unit, settings: [3]byte{0x0F, (3-gyroCode)<<5 | rate, (3-accelCode)<<5 | rate}}
	r.fifo = newFIFO(link, r, plan, icm42FIFOData, icm42PacketSize)
	if err := link.run(step{icm42DeviceConfig, 0x01, 2 * time.Millisecond}); err != nil { // reset
		return nil, err
	}
	if err := icm42FilterSpikes(link); err != nil {
		return nil, err
	}
	err := link.run(
		step{icm42SlewRate, 0x09, 0},
		step{icm42Interface, 0x51, 0}, // undocumented: keeps the gyro from sticking as it crosses 100 °/s
		step{icm42Gyro, r.settings[1], 0},
		step{icm42Accel, r.settings[2], 0},
		step{icm42FIFOSources, 0x47, 0}, // both sensors and the temperature, readable in parts
		step{icm42FIFOMode, 0x40, 0},
		step{icm42Power, r.settings[0], 60 * time.Millisecond}, // last, since little may change once it is on
	)
	if err != nil {
		return nil, err
	}
	return r, r.flush()
}

// icm42FilterSpikes turns on the filter that I2C's standard asks for. The chip
// starts without it, ready for I3C.
func icm42FilterSpikes(link *Link) error {
	const i3cOnly, i3cModes, i3cEnabled = 0x40, 0x1F, 0x10
	if err := link.Write(icm42Bank, 1); err != nil {
		return err
	}
	found, err := link.peek(icm42BusMode, 3)
	if err != nil {
		return err
	}
	busMode, modes := found[0], found[icm42I3CModes-icm42BusMode]
	// The filter can hide this write's acknowledgement as it comes on. A dead bus fails the next write too.
	_ = link.Write(icm42I3CModes, modes&^i3cModes|i3cEnabled)
	return link.run(step{icm42BusMode, busMode &^ i3cOnly, 0}, step{icm42Bank, 0, 0})
}

type icm42Reader struct {
	fifo
	unit     scale
	settings [3]byte
}

func (r *icm42Reader) Configured() (bool, error) { return r.link.holds(icm42Power, r.settings[:]...) }

func (r *icm42Reader) waiting() (int, bool, error) {
	count, err := r.link.peek(icm42FIFOCount, 2)
	return int(binary.BigEndian.Uint16(count)), false, err
}

func (r *icm42Reader) flush() error { return r.link.Write(icm42SignalReset, 0x02) }

func (r *icm42Reader) decode(into []body.IMU, packet []byte) ([]body.IMU, error) {
	const bothSensors = 0x60
	accel, gyro := bigEndian(packet[1:]), bigEndian(packet[7:])
	switch {
	case packet[0]&0xF0 != bothSensors:
		return into, errGarbled
	case slices.Contains(accel[:], math.MinInt16), slices.Contains(gyro[:], math.MinInt16):
		return into, nil // the chip's mark for a sensor that is not ready
	}
	return append(into, r.unit.sample(accel, gyro)), nil
}

func (r *icm42Reader) temperature() (float64, error) {
	data, err := r.link.peek(icm42Temperature, 2)
	return float64(int16(binary.BigEndian.Uint16(data)))/132.48 + 25, err
}
