package main

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/types/body"
)

// emulatedBeam is an emulate.SerialDevice that is also an emulate.Speaker.
type emulatedBeam struct {
	pose func() body.Pose
	due  time.Duration
}

func attachEmulatedBeam(w emulate.Wiring) error {
	var settings beamSettings
	if err := w.Settings(&settings); err != nil {
		return err
	}
	w.Serial(settings.Port, &emulatedBeam{pose: w.Pose})
	return nil
}

func (b *emulatedBeam) Speak(now time.Duration) []byte {
	if now < b.due {
		return nil
	}
	b.due = now + 20*time.Millisecond
	frame := binary.LittleEndian.AppendUint16([]byte{0xAA, 0x55}, uint16(math.Round(toTheWall(b.pose())*1000)))
	return binary.LittleEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame))
}

// Reset leaves it silent while it boots.
func (b *emulatedBeam) Reset(now time.Duration) { b.due = now + 500*time.Millisecond }

func (*emulatedBeam) Receive(time.Duration, []byte) []byte { return nil }
func (*emulatedBeam) Advance(time.Duration)                {}
