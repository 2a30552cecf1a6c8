// Package emulate holds devices emulated at the wire: the chips and motor
// controllers, the buses that they are on (serial, I2C, GPIO, PWM and CAN), and
// the faults of both. An emulator is written from the device's documents and
// shares no constant or codec with its driver, or both could be wrong together.
//
// Devices are given the time and never read a clock. Their bus or line makes
// sure that one goroutine at a time calls them.
package emulate

import (
	"time"

	"github.com/cognet-robot/cognet/types/body"
)

// Device is an emulator that changes as time passes.
type Device interface {
	// Advance lets time pass. The same time may come twice.
	Advance(now time.Duration)
	// Reset cycles the device's power.
	Reset(now time.Duration)
}

// SerialDevice is what sits at the far end of a serial line.
type SerialDevice interface {
	// Receive takes bytes from the host, split anywhere, and returns the reply.
	Receive(now time.Duration, request []byte) (reply []byte)
	// Advance lets time pass, so that watchdogs expire without traffic.
	Advance(now time.Duration)
	// Reset cycles the device's power.
	Reset(now time.Duration)
}

// Speaker is implemented by a SerialDevice that sends without being asked, as a
// lidar or a GNSS receiver does.
type Speaker interface {
	// Speak returns the bytes that have fallen due since the last call. It
	// follows an Advance. What no open port hears is lost.
	Speak(now time.Duration) []byte
}

// I2CDevice is a chip at one address of an I2C bus.
type I2CDevice interface {
	// Tx is one transaction: a write, a repeated start and a read.
	Tx(now time.Duration, w, r []byte) error
	// Reset cycles the chip's power.
	Reset(now time.Duration)
}

// Motion is what an ideal inertial sensor would measure.
type Motion struct {
	Accel body.Vec3 // specific force, m/s²
	Gyro  body.Vec3 // rad/s
	Mag   body.Vec3 // T
}

// MotionSource gives the motion at a time, which is now or a little before.
type MotionSource func(at time.Duration) Motion
