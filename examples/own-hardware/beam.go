package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/cognet-robot/cognet/drivers"
)

var beamKind = drivers.Sensor("beam", newBeam).
	In("ranger").
	StaleAfter(100*time.Millisecond).
	Probed(findBeam, drivers.Claim{Bus: drivers.OnSerial, Baud: beamBaud})

const (
	beamBaud   = 115200
	beamHeader = "\xAA\x55"
	beamFrame  = 8  // bytes
	beamRate   = 50 // frames a second
)

// beamSettings is the sensor's section of the config.
type beamSettings struct {
	Port string `yaml:"port" required:"true"`
}

// Claims implements drivers.Claimer.
func (s beamSettings) Claims() []drivers.Claim {
	return []drivers.Claim{{Bus: drivers.OnSerial, Name: s.Port, Baud: beamBaud, Load: beamFrame * 10.0 * beamRate / beamBaud, Key: "port"}}
}

// beam is a laser range finder that sends frames without being asked: a header,
// the range in millimetres, and the CRC-32 of both. The driver has no timeout of
// its own, because StaleAfter notices a silence.
type beam struct {
	settings beamSettings
	env      drivers.Env
	out      *drivers.Mailbox[Range]
	port     drivers.Port
	unread   []byte
}

func newBeam(settings beamSettings, env drivers.Env, out *drivers.Mailbox[Range]) drivers.Device {
	return &beam{settings: settings, env: env, out: out}
}

func (b *beam) Open() error {
	port, err := b.env.Buses.Serial(b.settings.Port, beamBaud)
	if err != nil {
		return err
	}
	b.port, b.unread = port, nil
	return port.SetReadTimeout(50 * time.Millisecond)
}

// Poll is due again at once, since it waits in Read.
func (b *beam) Poll() (next time.Duration, err error) {
	var buffer [256]byte
	n, err := b.port.Read(buffer[:])
	if err != nil {
		return 0, fmt.Errorf("the beam's port failed (%w): check its cable", err)
	}
	b.unread = decodeBeam(append(b.unread, buffer[:n]...), b.out.Put)
	return 0, nil
}

func (b *beam) Close() error {
	port := b.port
	if b.port = nil; port == nil {
		return nil
	}
	return port.Close()
}

// decodeBeam hands over each sound frame, and returns what may be the start of another.
func decodeBeam(received []byte, each func(Range)) (rest []byte) {
	for len(received) >= beamFrame {
		frame := received[:beamFrame]
		if !bytes.HasPrefix(frame, []byte(beamHeader)) || crc32.ChecksumIEEE(frame[:4]) != binary.LittleEndian.Uint32(frame[4:]) {
			received = received[1:]
			continue
		}
		each(Range{Distance: float64(binary.LittleEndian.Uint16(frame[2:])) / 1000})
		received = received[beamFrame:]
	}
	return received
}

// findBeam only listens.
func findBeam(env drivers.Env, at drivers.Claim) (heard bool, err error) {
	out := drivers.NewMailbox[Range](1)
	device := newBeam(beamSettings{Port: at.Name}, env, out)
	defer device.Close()
	err = device.Open()
	for end := env.Clock.Now() + 200*time.Millisecond; err == nil && !heard && env.Clock.Now() < end; {
		_, err = device.Poll()
		_, heard = out.Take()
	}
	return heard, err
}
