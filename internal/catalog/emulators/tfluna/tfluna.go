// Package tfluna emulates Benewake's TF-Luna on its UART. As the real one does, it
// streams from power-on in whichever unit is saved, says 0 when it sees nothing, gives
// arbitrary distances within 20 cm, and puts its replies among the frames.
package tfluna

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
)

const (
	beam      = 2 * math.Pi / 180
	bootTakes = 300 * time.Millisecond

	commandMark = 0x5A
	// The commands, and the two values of outputFormat.
	getVersion, sampleRate, outputFormat, outputSwitch, saveSettings = 0x01, 0x03, 0x05, 0x07, 0x11
	centimetres, millimetres                                         = 0x01, 0x06
)

type setup struct {
	format  byte
	hertz   uint16
	enabled bool
}

// Luna is the sensor. It is an emulate.SerialDevice and an emulate.Speaker.
type Luna struct {
	look   func(spread float64) float64
	random *rand.Rand

	saved, current     setup
	frozen, inSunlight bool
	readyAt, frameAt   time.Duration
	request            []byte
}

// New returns a sensor as it leaves the factory. Look gives the distance to the nearest thing within a beam.
func New(look func(spread float64) float64, seed uint64) *Luna {
	factory := setup{centimetres, 100, true}
	return &Luna{look: look, random: rand.New(rand.NewPCG(seed, 59)), saved: factory, current: factory}
}

// Attach connects a sensor as its settings say.
func Attach(wiring emulate.Wiring) error {
	var s struct {
		Port string
		Baud int
	}
	if err := wiring.Settings(&s); err != nil {
		return err
	}
	w := wiring.(emulate.BusWiring)
	w.Serial(s.Port, New(func(spread float64) float64 { return w.Range(0, spread) }, w.Seed()))
	return nil
}

// Reset implements emulate.SerialDevice.
func (l *Luna) Reset(now time.Duration) {
	l.current, l.request, l.readyAt = l.saved, nil, now+bootTakes
}

// Advance implements emulate.SerialDevice.
func (*Luna) Advance(time.Duration) {}

// Freeze hangs its firmware.
func (l *Luna) Freeze(on bool) { l.frozen = on }

// Saturate points it at the sun.
func (l *Luna) Saturate(on bool) { l.inSunlight = on }

func (l *Luna) running(now time.Duration) bool { return !l.frozen && now >= l.readyAt }

// Speak implements emulate.Speaker.
func (l *Luna) Speak(now time.Duration) []byte {
	if !l.running(now) || !l.current.enabled || l.current.hertz == 0 || now < l.frameAt {
		return nil
	}
	period := time.Second / time.Duration(l.current.hertz)
	l.frameAt = now - (now-l.frameAt)%period + period
	return frame(l.measure())
}

func (l *Luna) measure() (distance, strength uint16) {
	metres := l.look(beam)
	signal := min(12000/(metres*metres), 30000) * (1 + 0.01*l.random.NormFloat64())
	switch {
	case l.inSunlight:
		metres, signal = 8*l.random.Float64(), 40000
	case metres > 8:
		return 0, uint16(l.random.IntN(100))
	case metres < 0.03:
		return 0, math.MaxUint16
	case metres < 0.2:
		metres = 0.19 * l.random.Float64()
	default:
		metres += 0.003 * l.random.NormFloat64()
	}
	if l.current.format == millimetres {
		metres *= 10
	}
	return uint16(math.Round(metres * 100)), uint16(signal)
}

func frame(distance, strength uint16) []byte {
	const celsius = 35
	b := []byte{0x59, 0x59}
	for _, value := range [...]uint16{distance, strength, (celsius + 256) * 8} {
		b = binary.LittleEndian.AppendUint16(b, value)
	}
	return withSum(b)
}

func withSum(b []byte) []byte {
	total := 0
	for _, v := range b {
		total += int(v)
	}
	return append(b, byte(total%256))
}

// Receive implements emulate.SerialDevice. A command is its mark, its length, its
// number, a payload and a sum, which the sensor does not check as it leaves the factory.
func (l *Luna) Receive(now time.Duration, bytes []byte) (reply []byte) {
	if !l.running(now) {
		return nil
	}
	for l.request = append(l.request, bytes...); len(l.request) >= 2; {
		size := int(l.request[1])
		if l.request[0] != commandMark || size < 4 || size > 9 {
			l.request = l.request[1:]
			continue
		}
		if len(l.request) < size {
			break
		}
		reply = append(reply, l.obey(withSum(slices.Clone(l.request[:size-1])))...)
		l.request = l.request[size:]
	}
	return reply
}

func (l *Luna) obey(command []byte) []byte {
	switch number, payload := command[2], command[3:len(command)-1]; {
	case number == getVersion:
		return withSum([]byte{commandMark, 7, getVersion, 0, 3, 3})
	case number == saveSettings:
		l.saved = l.current
		return withSum([]byte{commandMark, 5, saveSettings, 0})
	case number == sampleRate && len(payload) == 2:
		l.current.hertz, l.frameAt = min(binary.LittleEndian.Uint16(payload), 250), 0
	case number == outputFormat && len(payload) == 1:
		l.current.format = payload[0]
	case number == outputSwitch && len(payload) == 1:
		l.current.enabled = payload[0] != 0
	default:
		return nil
	}
	return command
}
