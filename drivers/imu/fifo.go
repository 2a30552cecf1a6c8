package imu

import (
	"bytes"
	"errors"
	"time"

	"github.com/cognet-robot/cognet/types/body"
)

var errGarbled = errors.New("the chip sent a garbled sample: shorten the I2C wires and check their pull-ups")

// fifoFormat is what differs between the chips that have a FIFO.
type fifoFormat interface {
	// waiting asks how many bytes are queued, and whether any were lost.
	waiting() (size int, overflowed bool, err error)
	// flush empties the FIFO, so that it starts again at a frame's first byte.
	flush() error
	// decode appends the sample in one frame, if it completes one.
	decode(into []body.IMU, frame []byte) ([]body.IMU, error)
	temperature() (celsius float64, err error)
}

// fifo drains a chip's queue of fixed-size frames in one burst. Frames carry no
// checksum and most no marker, so any doubt about where one begins empties it.
type fifo struct {
	link      *Link
	format    fifoFormat
	register  byte
	frameSize int
	buffer    []byte  // as large as the chip's queue
	fillRate  float64 // bytes a second

	misaligned bool
	celsius    float64
	celsiusDue time.Duration
}

func newFIFO(link *Link, format fifoFormat, plan Plan, register byte, frameSize int) fifo {
	return fifo{
		link: link, format: format, register: register, frameSize: frameSize,
		buffer: make([]byte, plan.FIFO*plan.SampleBytes), fillRate: plan.Rate * float64(plan.SampleBytes),
	}
}

// Read implements Reader.
func (f *fifo) Read(into []body.IMU) ([]body.IMU, time.Duration, error) {
	if f.misaligned {
		if err := f.realign(nil); err != nil {
			return nil, 0, err
		}
	}
	asked := f.link.Clock.Now()
	size, overflowed, err := f.format.waiting()
	counted := f.link.Clock.Now()
	switch {
	case err != nil:
		return nil, 0, err
	case overflowed || size >= len(f.buffer):
		return nil, 0, f.realign(ErrOverflow)
	case size < f.frameSize:
		return into, counted, nil
	}
	data := f.buffer[:size-size%f.frameSize]
	if err := f.link.Read(f.register, data); err != nil {
		return nil, 0, f.realign(err)
	}
	if arrived := (f.link.Clock.Now() - asked).Seconds() * f.fillRate; size+int(arrived) > len(f.buffer) {
		return nil, 0, f.realign(ErrOverflow) // it may have filled up between the count and the burst
	}
	f.measureTemperature(counted)
	first := len(into)
	for ; len(data) > 0; data = data[f.frameSize:] {
		frame := data[:f.frameSize]
		if allOneByte(frame) {
			return nil, 0, f.realign(errGarbled)
		}
		if into, err = f.format.decode(into, frame); err != nil {
			return nil, 0, f.realign(err)
		}
	}
	for i := first; i < len(into); i++ {
		into[i].Temperature = f.celsius
	}
	return into, counted, nil
}

// allOneByte spots one byte over and over: an empty FIFO, or a chip that let go of the line.
func allOneByte(data []byte) bool { return bytes.Count(data, data[:1]) == len(data) }

// realign empties the FIFO, or has the next Read do so, and returns the first error.
func (f *fifo) realign(cause error) error {
	err := f.format.flush()
	f.misaligned = err != nil
	if cause == nil {
		return err
	}
	return cause
}

func (f *fifo) measureTemperature(now time.Duration) {
	if now < f.celsiusDue {
		return
	}
	// A failure is not worth the samples: the next Read tries again.
	if celsius, err := f.format.temperature(); err == nil {
		f.celsius, f.celsiusDue = celsius, now+time.Second
	}
}
