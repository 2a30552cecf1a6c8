// Package wiretest plays a captured device back to its driver, so that a file
// from cognet run --capture becomes a regression test:
//
//	func TestAPulledCableIsNoticed(t *testing.T) {
//		result := wiretest.Play(t, "testdata/pulled.mcap", "imu", wiretest.Options{})
//		if last := result.Health[len(result.Health)-1]; last.State != device.Lost {
//			t.Errorf("the IMU ends as %v", last)
//		}
//	}
//
// The driver is today's, made from the recorded config, and runs on a virtual
// clock. A motor is given the commands that the captured driver had.
//
// A request gets the answer that the same bytes got at that time of the capture,
// or else the answer that they got next or last. So a driver that has been
// fixed may repeat, reorder or leave out requests, and wait for longer or less.
// A request that was never captured is an error, unless Options.Answer has a reply.
package wiretest

import (
	"fmt"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/device"
)

// Options says how to play a capture. The zero value is a stock driver with the recorded config.
type Options struct {
	// Extensions has the driver, if it is your own.
	Extensions robot.Extensions
	// Overrides change keys of the recorded config, each as "key=value".
	Overrides []string
	// Answer is asked about each request that the capture never saw. It returns nil if it has no reply either.
	Answer func(Request) *Reply
	// Until, if not zero, ends the playback at this time, as cognet debug wire prints it.
	Until time.Duration
}

// Request is something that a driver asked of a bus.
type Request struct {
	// Text is the whole request, as an error gives it: "i2c transfer 1 0x68 write 75 read 1".
	Text string
	// Address is an I2C chip's, or a CAN frame's ID.
	Address uint32
	Sent    []byte
	// Size is how many bytes an I2C transfer reads.
	Size int
}

// Reply is the answer to a Request. The zero value accepts it and sends nothing back.
type Reply struct {
	Data   []byte // on a serial port or I2C
	Frames []drivers.CANFrame
	Err    error // what the call returns
}

// Health is a change of the device's health.
type Health struct {
	Time  time.Duration
	State device.State
	Error string
}

func (h Health) String() string {
	if h.Error == "" {
		return fmt.Sprintf("%.3f s: %s", h.Time.Seconds(), h.State)
	}
	return fmt.Sprintf("%.3f s: %s: %s", h.Time.Seconds(), h.State, h.Error)
}

// Result is what the driver made of the capture. Values has what it measured.
type Result struct {
	// Health is the driver's, and Captured that of the driver that made the file. Both begin with starting.
	Health, Captured []Health
	// Unasked lists the captured requests that the driver never made, each as a Request's Text.
	Unasked []string
	// Notes says what the file lacks: it was cut short, or the capture has a gap.
	Notes []string

	values map[engine.Entity][]any
}

// Values returns every value of one type that the device gave an entity, oldest
// first. The entity is the key of the device, or of one of its joints.
func Values[T any](r *Result, entity engine.Entity) (values []T) {
	for _, written := range r.values[entity] {
		if value, is := written.(T); is {
			values = append(values, value)
		}
	}
	return values
}

// Play is Run for a test, which it ends if there is an error. It logs the result's notes.
func Play(t testing.TB, path, key string, options Options) *Result {
	t.Helper()
	result, err := Run(path, key, options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	for _, note := range result.Notes {
		t.Logf("%s", note)
	}
	return result
}
