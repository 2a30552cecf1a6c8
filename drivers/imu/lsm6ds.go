package imu

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/types/body"
)

const (
	lsmFIFOSources = 0x08 // with plain words
	lsmFIFORates   = 0x09 // with tagged words
	lsmFIFOMode    = 0x0A
	lsmWhoAmI      = 0x0F
	lsmAccel       = 0x10 // followed by the gyro's and the common settings
	lsmGyro        = 0x11
	lsmControl     = 0x12
	lsmInterface   = 0x18
	lsmTemperature = 0x20
	lsmFIFOStatus  = 0x3A
	lsmPlainData   = 0x3E
	lsmTaggedData  = 0x78

	lsmContinuous = 6    // the FIFO mode
	lsmLostData   = 0x60 // full or overrun, in the second status byte
	lsmFrameSize  = 12
	lsmWordSize   = 7
)

var (
	lsmModels = map[byte]string{0x69: "lsm6ds3", 0x6A: "lsm6ds3tr-c", 0x6B: "ism330dhcx", 0x6C: "lsm6dsox"}
	lsmRates  = []float64{12.5, 26, 52, 104, 208, 416, 833, 1666} // numbered from one
)

// lsm6ds is ST's LSM6DS family. The older parts queue plain words in a fixed
// order, and the newer ones tag each. Each name drives whichever it finds.
type lsm6ds struct {
	name   string
	tagged bool
	wide   bool // an LSM6DSO32: it claims to be an LSM6DSOX, with each accelerometer range doubled
}

func (c lsm6ds) Name() string      { return c.name }
func (lsm6ds) Addresses() []uint16 { return []uint16{0x6A, 0x6B} }

func (lsm6ds) Identify(link *Link) (string, error) { return identity(link, lsmWhoAmI, lsmModels) }

func (c lsm6ds) Plan(s Settings) Plan {
	s.Rate, s.Magnetometer = s.listedRate(lsmRates), false
	if c.wide {
		s.AccelRange = max(s.AccelRange, 4)
	}
	if c.tagged {
		return Plan{Settings: s, FIFO: 210, SampleBytes: 2 * lsmWordSize, PollReads: []int{2, 3}}
	}
	return Plan{Settings: s, FIFO: 4096 / lsmFrameSize, SampleBytes: lsmFrameSize, PollReads: []int{4, 3}}
}

func (c lsm6ds) Start(link *Link, plan Plan) (Reader, error) {
	model, err := c.Identify(link)
	if err != nil {
		return nil, err
	}
	c.tagged = model == "lsm6dsox" || model == "ism330dhcx"
	plan = c.Plan(plan.Settings)
	narrowest := 2
	if c.wide && model == "lsm6dsox" {
		narrowest = 4
	}
	accelCode, gyroCode := rangeCode(plan.AccelRange, narrowest), rangeCode(plan.GyroRange, 250)
	rate := byte(1 + slices.Index(lsmRates, plan.Rate))
	r := lsmReader{
		// The gyro's scale is not its range over 32768.
		unit: scale{accel: 0.0305e-3 * gravity * float64(narrowest<<accelCode), gyro: 8.75e-3 * degree * float64(int(1)<<gyroCode)},
		// The accelerometer's widest range has code 1. 0x44 holds byte pairs together and advances in a burst.
		settings: [3]byte{rate<<4 | [...]byte{0, 2, 3, 1}[accelCode]<<2, rate<<4 | gyroCode<<2, 0x44},
		mode:     lsmContinuous, countsPerDegree: 256,
	}
	steps := []step{{lsmControl, 0x01, 20 * time.Millisecond}, {lsmControl, r.settings[2], 0}} // reset
	var reader interface {
		Reader
		flush() error
	}
	if c.tagged {
		steps = append(steps, step{lsmInterface, 0xE2, 0}, step{lsmFIFORates, rate<<4 | rate, 0}) // I3C off
		tagged := &lsmTagged{lsmReader: r}
		tagged.fifo, reader = newFIFO(link, tagged, plan, lsmTaggedData, lsmWordSize), tagged
	} else {
		steps = append(steps, step{lsmFIFOSources, 0x09, 0})
		r.mode |= rate << 3
		if model == "lsm6ds3" {
			r.countsPerDegree = 16
		}
		plain := &lsmPlain{lsmReader: r}
		plain.fifo, reader = newFIFO(link, plain, plan, lsmPlainData, lsmFrameSize), plain
	}
	// The first samples are junk, so the FIFO starts after them.
	settle := 80*time.Millisecond + time.Duration(4*float64(time.Second)/plan.Rate)
	if err := link.run(append(steps, step{lsmAccel, r.settings[0], 0}, step{lsmGyro, r.settings[1], settle})...); err != nil {
		return nil, err
	}
	return reader, reader.flush()
}

type lsmReader struct {
	fifo
	unit            scale
	settings        [3]byte
	mode            byte
	countsPerDegree float64 // Celsius
}

func (r *lsmReader) Configured() (bool, error) { return r.link.holds(lsmAccel, r.settings[:]...) }

func (r *lsmReader) flush() error {
	return r.link.run(step{lsmFIFOMode, 0, 0}, step{lsmFIFOMode, r.mode, 0})
}

func (r *lsmReader) temperature() (float64, error) {
	data, err := r.link.peek(lsmTemperature, 2)
	return 25 + float64(int16(binary.LittleEndian.Uint16(data)))/r.countsPerDegree, err
}

// lsmPlain reads an LSM6DS3's FIFO: six words a sample, the gyro first.
type lsmPlain struct{ lsmReader }

func (r *lsmPlain) waiting() (int, bool, error) {
	status, err := r.link.peek(lsmFIFOStatus, 4)
	words, place := binary.LittleEndian.Uint16(status)&0x0FFF, binary.LittleEndian.Uint16(status[2:])&0x03FF
	if err != nil || status[1]&lsmLostData != 0 {
		return 0, true, err
	}
	if place != 0 && words != 0 { // the next word is not a sample's first
		return 0, false, r.realign(errGarbled)
	}
	return 2 * int(words), false, nil
}

func (r *lsmPlain) decode(into []body.IMU, frame []byte) ([]body.IMU, error) {
	return append(into, r.unit.sample(littleEndian(frame[6:]), littleEndian(frame))), nil
}

// lsmTagged reads an LSM6DSOX's FIFO. A word is one sensor's, and its tag names
// the sensor and, in two bits, the instant.
type lsmTagged struct {
	lsmReader
	heldTag byte // of the word that waits for its other half, or zero
	held    counts
}

func (r *lsmTagged) waiting() (int, bool, error) {
	status, err := r.link.peek(lsmFIFOStatus, 2)
	return lsmWordSize * int(binary.LittleEndian.Uint16(status)&0x03FF), status[1]&lsmLostData != 0, err
}

func (r *lsmTagged) flush() error {
	r.heldTag = 0
	return r.lsmReader.flush()
}

func (r *lsmTagged) decode(into []body.IMU, word []byte) ([]body.IMU, error) {
	const gyroTag, accelTag, instant = 1, 2, 0x06
	tag, vector := word[0], littleEndian(word[1:])
	switch sensor := tag >> 3; {
	case sensor != gyroTag && sensor != accelTag:
		return into, errGarbled // nothing else was asked for
	case r.heldTag == 0 || r.heldTag>>3 == sensor || r.heldTag&instant != tag&instant:
		r.heldTag, r.held = tag, vector
		return into, nil
	case sensor == gyroTag:
		into = append(into, r.unit.sample(r.held, vector))
	default:
		into = append(into, r.unit.sample(vector, r.held))
	}
	r.heldTag = 0
	return into, nil
}
