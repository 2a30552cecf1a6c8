package gamepad

import (
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/evdev"
	emulated "github.com/cognet-robot/cognet/internal/catalog/emulators/gamepad"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/types/drive"
)

var dualSense, f710, xbox, genericSony = emulated.Models[0], emulated.Models[1], emulated.Models[2], emulated.Models[4]

// bench is the driver with an emulated pad. It is the driver's clock and its buses.
type bench struct {
	drivers.Buses
	*emulated.Pad
	t      *testing.T
	now    time.Duration
	model  emulated.Model
	device *device
	stops  int
	// listed, if set, changes what the kernel lists.
	listed    func([]evdev.Device) []evdev.Device
	forbidden string // a path
}

func (b *bench) Now() time.Duration    { return b.now }
func (b *bench) Sleep(d time.Duration) { b.now += d }

func (b *bench) InputDevices() ([]evdev.Device, error) {
	devices, err := b.Pad.InputDevices()
	if b.listed != nil {
		devices = b.listed(devices)
	}
	return devices, err
}

func (b *bench) InputEvents(path string) (evdev.Events, error) {
	if path == b.forbidden {
		return nil, fs.ErrPermission
	}
	return b.Pad.InputEvents(path)
}

func decode(yaml string) (s settings, err error) {
	node, _ := yamlfile.Parse("pad.yaml", []byte("{"+yaml+"}"))
	err = yamlfile.Decode(node, &s).Err()
	return s, err
}

func newBench(t *testing.T, model emulated.Model, eventSize int, yaml string) *bench {
	t.Helper()
	b := &bench{t: t, model: model}
	b.Pad = emulated.New(b, model, eventSize)
	s, err := decode(yaml)
	if err != nil {
		t.Fatal(err)
	}
	s.ReportTo(&input.Operator{
		Queue: input.New(input.Options{Now: b.Now}), Full: drive.Twist{Linear: 1, Angular: 1, Lateral: 1}, Timeout: time.Second, OnStop: func() { b.stops++ },
	})
	b.device = newDevice(s, drivers.Env{Clock: b, Buses: b}, drivers.NewMailbox[input.Pad](1)).(*device)
	return b
}

func (b *bench) open() *bench {
	b.t.Helper()
	if err := b.device.Open(); err != nil {
		b.t.Fatal(err)
	}
	return b
}

// run polls for a time, and returns the last reading and the last error's text.
func (b *bench) run(d time.Duration) (got input.Pad, trouble string) {
	for end := b.now + d; b.now < end; {
		b.now += pollEvery
		trouble = ""
		if _, err := b.device.Poll(); err != nil {
			trouble = err.Error()
		}
	}
	return b.device.told, trouble
}

// drive pushes the stick fully forward, as a person must.
func (b *bench) drive() *bench {
	b.t.Helper()
	b.run(2 * pollEvery)
	b.Press(b.model.LeftBumper, true)
	b.Push(emulated.LeftY, 1)
	return b.want(pollEvery, input.Pad{Live: true, Forward: 1, DeadMan: true, Driving: true}, "")
}

func (b *bench) want(after time.Duration, want input.Pad, trouble string) *bench {
	b.t.Helper()
	if got, said := b.run(after); got != want || !strings.Contains(said, trouble) || trouble == "" && said != "" {
		b.t.Fatalf("%s: got %+v and %q, want %+v and %q", b.model.Name, got, said, want, trouble)
	}
	return b
}
