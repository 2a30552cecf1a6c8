package imu

import (
	"errors"
	"time"

	"github.com/cognet-robot/cognet/types/body"
)

const (
	bnoPage = 0x07 // on both pages

	// Page 0.
	bnoWhoAmI      = 0x00
	bnoData        = 0x08 // accelerometer, magnetometer, gyro
	bnoTemperature = 0x34
	bnoUnits       = 0x3B
	bnoMode        = 0x3D
	bnoPower       = 0x3E
	bnoTrigger     = 0x3F

	// Page 1.
	bnoAccelConfig = 0x08
	bnoGyroConfig  = 0x0A

	bnoRawMode   = 7
	bnoBurstSize = 18
	bnoGyroLimit = 2000 * 16 // counts
	bnoMagLimit  = 1300 * 16
)

var (
	bnoModels = map[byte]string{0xA0: "bno055"}

	errFlippedBit = errors.New("a sample came with a flipped top bit, as happens on a Raspberry Pi when this chip stretches the clock: " +
		"use a software bus (dtoverlay=i2c-gpio)")
)

// bno055 is Bosch's BNO055, as three raw sensors. Its own fusion is left off:
// that fixes the range at ±4 g, and recalibrates itself unannounced.
type bno055 struct{}

func (bno055) Name() string        { return "bno055" }
func (bno055) Addresses() []uint16 { return []uint16{0x28, 0x29} }

func (bno055) Identify(link *Link) (string, error) { return identity(link, bnoWhoAmI, bnoModels) }

func (bno055) leaveBank(link *Link) error { return leaveBank(link, bnoPage, 1) }

// Plan keeps the gyro at its widest, since other ranges change its scale, against the datasheet.
func (bno055) Plan(s Settings) Plan {
	s.Rate, s.GyroRange = s.listedRate([]float64{20, 25, 50, 100}), 2000
	return Plan{Settings: s, SampleBytes: bnoBurstSize, PollReads: []int{1}}
}

func (c bno055) Start(link *Link, plan Plan) (Reader, error) {
	if err := link.run(step{bnoMode, 0, 20 * time.Millisecond}); err != nil {
		return nil, err
	}
	_ = link.Write(bnoTrigger, 0x20) // it may reset before it acknowledges
	link.Clock.Sleep(650 * time.Millisecond)
	err := await(link, func() error {
		_, err := c.Identify(link)
		return err
	})
	if err != nil {
		return nil, err
	}
	err = link.run(
		step{bnoPower, 0, 0},
		step{bnoTrigger, 0, 0},
		step{bnoUnits, 0, 0}, // m/s², °/s and °C
		step{bnoPage, 1, 0},
		step{bnoAccelConfig, 2<<2 | rangeCode(plan.AccelRange, 2), 0}, // 31 Hz wide
		step{bnoGyroConfig, 7 << 3, 0},                                // 32 Hz wide, ±2000 °/s
		step{bnoPage, 0, 0},
		step{bnoMode, bnoRawMode, 20 * time.Millisecond},
	)
	if err != nil {
		_ = link.Write(bnoPage, 0) // if this gets through, a probe can still find the chip
		return nil, err
	}
	r := &bnoReader{link: link, magnetometer: plan.Magnetometer, accelLimit: int16(float64(plan.AccelRange) * gravity * 100)}
	return r, await(link, func() error { // it reads zeros at first
		samples, _, err := r.Read(nil)
		if err == nil && len(samples) == 0 {
			return errSilent
		}
		return err
	})
}

// await tries for a second, and returns the last error.
func await(link *Link, try func() error) error {
	deadline := link.Clock.Now() + time.Second
	for {
		if err := try(); err == nil || link.Clock.Now() >= deadline {
			return err
		}
		link.Clock.Sleep(20 * time.Millisecond)
	}
}

type bnoReader struct {
	link         *Link
	magnetometer bool
	accelLimit   int16
	burst        [bnoBurstSize]byte

	mag, gyro  counts // the last that were believed
	magAt      time.Duration
	celsius    float64
	celsiusDue time.Duration
}

func (r *bnoReader) Configured() (bool, error) {
	mode, err := r.link.peek(bnoMode, 1)
	return mode[0]&0x0F == bnoRawMode, err
}

func (r *bnoReader) Read(into []body.IMU) ([]body.IMU, time.Duration, error) {
	asked := r.link.Clock.Now()
	if err := r.link.Read(bnoData, r.burst[:]); err != nil {
		return nil, 0, err
	}
	accel, mag, gyro := littleEndian(r.burst[:]), littleEndian(r.burst[6:]), littleEndian(r.burst[12:])
	if accel == (counts{}) && gyro == (counts{}) {
		return into, asked, nil
	}
	if allOneByte(r.burst[:]) {
		return nil, 0, errGarbled
	}
	// With its top bit set, any acceleration in range lands far below the range.
	if min(accel[0], accel[1], accel[2]) < -1<<14 || flipped(gyro, r.gyro) || r.magnetometer && flipped(mag, r.mag) {
		return nil, 0, errFlippedBit
	}
	r.gyro = gyro
	r.measureTemperature(asked)
	sample := body.IMU{
		Accel: accel.times(0.01), Gyro: gyro.times(degree / 16), Temperature: r.celsius,
		Clipped: accel.reaches(r.accelLimit-r.accelLimit/100) || gyro.reaches(bnoGyroLimit-bnoGyroLimit/100),
	}
	if !r.magnetometer {
		return append(into, sample), asked, nil
	}
	if mag != r.mag && !mag.reaches(bnoMagLimit) { // there is no flag for a new reading
		r.mag, r.magAt, sample.MagFresh = mag, asked, true
	}
	if r.magAt == 0 {
		r.magAt = asked
	}
	sample.Mag = r.mag.times(microtesla / 16)
	if asked-r.magAt > time.Second {
		return append(into, sample), asked, ErrMagnetometer
	}
	return append(into, sample), asked, nil
}

// flipped reports whether a negative axis would lie close to its last value
// without its top bit. No real change between two samples is that large, except
// on the way back from the end of the range.
func flipped(now, last counts) bool {
	for axis, value := range now {
		change := int(value&0x7FFF) - int(last[axis])
		if value < 0 && max(change, -change) < 1<<13 && last[axis] < bnoGyroLimit-bnoGyroLimit/100 {
			return true
		}
	}
	return false
}

func (r *bnoReader) measureTemperature(now time.Duration) {
	if now < r.celsiusDue {
		return
	}
	// It is rated from -40 °C, so anything lower is a flipped bit.
	if data, err := r.link.peek(bnoTemperature, 1); err == nil && int8(data[0]) >= -40 {
		r.celsius, r.celsiusDue = float64(int8(data[0])), now+time.Second
	}
}
