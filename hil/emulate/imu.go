package emulate

import (
	"time"

	"github.com/cognet-robot/cognet/types/body"
)

// IMUOptions are the imperfections of one emulated chip. The zero value has the
// noise of a typical part and no other error. Vectors are in the chip's axes.
type IMUOptions struct {
	Seed           uint64    // chooses the noise and the random bias
	Noise          float64   // multiplies the typical noise; zero counts as one
	GyroBias       body.Vec3 // rad/s
	RandomGyroBias float64   // each axis gets a further bias of up to this, in rad/s
	AccelBias      body.Vec3 // m/s²
	MagBias        body.Vec3 // T
	ClockError     float64   // 0.01 is an oscillator that runs 1% fast
	Identity       byte      // makes an MPU its relative with this WHO_AM_I, as on a mislabelled board
}

// IMU is an emulated inertial chip, to be attached to an I2CBus. Any goroutine
// may throw its fault switches.
type IMU struct {
	element *sensingElement
	chip    registerChip
	address uint16
	pointer byte
}

// registerChip is the register file of one kind of chip.
type registerChip interface {
	powerOn(now time.Duration)
	// advance takes the samples that are due, and reports whether the chip answers.
	advance(now time.Duration) bool
	// read returns a register, and the one that a burst goes on to.
	read(register byte) (value, next byte)
	write(now time.Duration, register, value byte)
}

type imuModel struct {
	address uint16
	build   func(*sensingElement) registerChip
}

func newIMU(model imuModel, motion MotionSource, options IMUOptions) *IMU {
	element := newSensingElement(motion, options)
	m := &IMU{element: element, chip: model.build(element), address: model.address}
	m.Reset(-time.Minute)
	return m
}

// Address is where the chip answers with its address pin low.
func (m *IMU) Address() uint16 { return m.address }

// Freeze makes the chip repeat its last measurement, even across a reset.
func (m *IMU) Freeze(on bool) { m.element.frozen.Store(on) }

// Saturate drives every accelerometer and gyro axis to the end of its range.
func (m *IMU) Saturate(on bool) { m.element.saturated.Store(on) }

// SilenceMagnetometer makes the magnetometer, if there is one, stop answering.
func (m *IMU) SilenceMagnetometer(on bool) { m.element.magSilent.Store(on) }

// FlipTopBit corrupts a BNO055's next n samples as a Raspberry Pi does when the
// chip stretches the clock. Other chips do not stretch it.
func (m *IMU) FlipTopBit(n int) { m.element.flips.Store(int64(n)) }

// Reset implements I2CDevice.
func (m *IMU) Reset(now time.Duration) {
	m.pointer = 0
	m.chip.powerOn(now)
}

// Tx implements I2CDevice.
func (m *IMU) Tx(now time.Duration, w, r []byte) error {
	if !m.chip.advance(now) {
		return errI2CNACK
	}
	if len(w) > 0 {
		m.pointer = w[0]
		for _, value := range w[1:] {
			m.chip.write(now, m.pointer, value)
			m.pointer++
		}
		if !m.chip.advance(now) {
			return errI2CNACK // it reset itself before acknowledging
		}
	}
	for i := range r {
		r[i], m.pointer = m.chip.read(m.pointer)
	}
	return nil
}

func (m *IMU) behind(address uint16) I2CDevice {
	if gateway, ok := m.chip.(i2cGateway); ok {
		return gateway.behind(address)
	}
	return nil
}
