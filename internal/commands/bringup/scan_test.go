package bringup

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/robot"
)

// bench is emulators behind one I2C bus and any serial port, which notes what is done to them.
type bench struct {
	drivers.Buses
	*emulate.I2CBus
	clock  *clock.Virtual
	line   *emulate.Line
	device emulate.SerialDevice
	shafts []*physics.Shaft

	opened    []string
	addressed []uint16
	wrote     bool // to a chip's register
	driven    bool // a shaft, at any time
	heard     []byte
}

func newBench(t *testing.T) *bench {
	b := &bench{clock: clock.NewVirtual()}
	t.Cleanup(b.clock.Close)
	b.I2CBus = emulate.NewI2CBus(b.clock, 0)
	b.plug("feetech", 0)
	return b
}

func (b *bench) plug(protocol string, baud int, ids ...int) {
	var motors []emulate.Motor
	b.shafts = nil
	for i, id := range ids {
		b.shafts = append(b.shafts, physics.NewShaft(0))
		motors = append(motors, emulate.Motor{ID: id, CountsPerTurn: 4096, Shaft: b.shafts[i]})
	}
	b.device = must(emulate.NewMotors(protocol, motors))
	for _, shaft := range b.shafts {
		shaft.MoveTo(0.5) // so that counts which are zeroed show
	}
	b.line = emulate.NewLine(b.clock, watched{b.device, b}, 1)
	b.line.SetBaud(baud)
}

type watched struct {
	emulate.SerialDevice
	bench *bench
}

func (w watched) Receive(now time.Duration, request []byte) []byte {
	reply := w.SerialDevice.Receive(now, request)
	w.bench.heard = append(w.bench.heard, request...)
	for _, shaft := range w.bench.shafts {
		w.bench.driven = w.bench.driven || shaft.State().Driven || shaft.State().Drive.Kind == physics.ByPosition
	}
	return reply
}

func (b *bench) attach(address uint16, chip string) {
	b.Attach(address, must(emulate.NewIMU(chip, SixSides, emulate.IMUOptions{})))
}

func (b *bench) I2C(name string) (i2c.Bus, error) {
	b.opened = append(b.opened, "i2c-"+name)
	return b, nil
}

func (b *bench) Tx(address uint16, w, r []byte) error {
	b.addressed, b.wrote = append(b.addressed, address), b.wrote || len(w) > 1 || len(r) == 0
	return b.I2CBus.Tx(address, w, r)
}

func (b *bench) Serial(path string, baud int) (drivers.Port, error) {
	if !slices.Contains(b.opened, path) {
		b.opened = append(b.opened, path)
	}
	return b.line.Open(baud)
}

// scan also checks that what is printed is a sound config.
func (b *bench) scan(t *testing.T, board Board, o ScanOptions) (*ScanResult, *robot.Config) {
	o.Parts = catalog.Stock()
	t.Helper()
	board.Buses, o.Clock, o.Protocols, o.Progress = b, b.clock, motor.Protocols(), func(string) {}
	found := must(Scan(t.Context(), board, o))
	config, err := robot.Parse("pasted.yaml", []byte(found.Config), robot.Extensions{})
	if err != nil || len(config.IMUs) != len(found.IMUs) || len(config.Motors) != len(found.Motors) || len(config.Cameras) != len(found.Cameras) {
		t.Fatalf("%v\n%s", err, found.Config)
	}
	return found, config
}

// registers returns what the devices can be set to: the servos' tables, but for
// what they measure, and a RoboClaw's counts and timeout.
func (b *bench) registers() (all []byte) {
	chain, several := b.device.(emulate.Chain)
	if !several {
		chain = emulate.Chain{b.device}
	}
	for _, device := range chain {
		switch servo := device.(type) {
		case *emulate.RoboClaw:
			all = append(all, device.Receive(b.clock.Now(), []byte{0x80, 15, 0x80, 78})...)
		case *emulate.Dynamixel:
			for address := range byte(120) {
				all = append(all, servo.Register(address))
			}
		case *emulate.Feetech:
			for address := range byte(56) {
				all = append(all, servo.Register(address))
			}
		}
	}
	return all
}

func TestScanFindsEachControllerAtItsBaudRateAndChangesNothing(t *testing.T) {
	board := fakeBoard(t, pi)
	for _, c := range []struct {
		protocol string
		baud     int
		ids      []int
	}{
		{"roboclaw", 2400, []int{1, 2}},
		{"arduino", 115200, []int{1, 2}},
		{"dynamixel", 1_000_000, []int{3, 200}},
		{"dynamixel", 9600, []int{1, 2, 3, 4}},
		{"feetech", 115200, []int{1, 2, 3, 4, 5, 6}},
	} {
		b := newBench(t)
		b.plug(c.protocol, c.baud, c.ids...)
		b.attach(0x69, "mpu9250")
		before := b.registers()
		found, config := b.scan(t, board, ScanOptions{Parts: catalog.Stock()})
		port := config.Motors["port"]
		var ids []int
		for _, key := range port.Keys() {
			ids = append(ids, port.Joints[key].ID)
		}
		if port.Protocol != c.protocol || port.Baud != c.baud || port.Port != ftdi || !slices.Equal(ids, c.ids) {
			t.Errorf("%v:\n%s", c, found.Config)
		}
		if b.driven || b.wrote || !slices.Equal(before, b.registers()) || c.protocol != "arduino" && len(before) == 0 {
			t.Errorf("%v: a device was changed", c)
		}
		if orders := strings.ReplaceAll(string(b.heard), "b\r", ""); c.protocol == "arduino" && orders != "" {
			t.Errorf("the sketch was asked for more than its baud rate: %q", orders)
		}
		if want := []string{"i2c-1", ftdi}; !slices.Equal(b.opened, want) || len(found.Cameras) != 1 {
			t.Errorf("opened %v, and found %v", b.opened, found.Cameras)
		}
		wantText(t, found.Config, `{chip: mpu9250, bus: "1", address: 0x69`, "/dev/v4l/by-id/usb-Webcam-video-index0", "give --port /dev/serial0")
	}
}

// A controller at a rate that is not tried for it hears every other protocol's requests.
func TestNoProbeMovesAControllerOfAnotherProtocol(t *testing.T) {
	for _, protocol := range []string{"roboclaw", "dynamixel", "feetech"} {
		b := newBench(t)
		b.plug(protocol, 0, 1, 2)
		b.line.SetFaults(emulate.LineFaults{Mute: true})
		before := b.registers()
		found, _ := b.scan(t, fakeBoard(t), ScanOptions{Ports: []string{"/dev/ttyACM0"}})
		wantText(t, found.Notes, "no motor answers")
		if b.driven || !slices.Equal(before, b.registers()) {
			t.Errorf("%s was changed", protocol)
		}
	}
}

func TestScanLeavesAloneWhatAnotherHas(t *testing.T) {
	for want, change := range map[string]tree{
		"screen (pid 7) has it":  {"/proc/7/comm": "screen", "/proc/7/fd/5": "-> /dev/ttyUSB0"},
		"minicom (pid 8) has it": {"/proc/8/comm": "minicom", "/run/lock/LCK..ttyUSB0": "         8\n"},
		"gpsd (pid 9) has it":    {"/proc/9/comm": "gpsd", "/proc/9/cmdline": "gpsd\x00" + ftdi},
		"a login console":        {"/proc/7/comm": "agetty", "/proc/7/cmdline": "agetty\x00ttyUSB0"},
		"the kernel's console":   {"/proc/cmdline": "console=ttyUSB0,115200n8"},
	} {
		b := newBench(t)
		b.attach(0x68, "mpu6050")
		board := fakeBoard(t, pi, change, tree{"/sys/bus/i2c/devices/1-0068/driver": "-> ../rtc-ds1307"})
		for _, o := range []ScanOptions{{}, {Ports: []string{ftdi}, Buses: []string{"1"}}} {
			found, _ := b.scan(t, board, o)
			wantText(t, found.Notes, want, "rtc-ds1307")
		}
		if !slices.Equal(b.opened, []string{"i2c-1", "i2c-1"}) || slices.Contains(b.addressed, 0x68) {
			t.Errorf("%s: opened %v, addressed %x", want, b.opened, b.addressed)
		}
	}
}

func TestNamedPlacesAreScannedOnceAndAlone(t *testing.T) {
	b := newBench(t)
	b.plug("roboclaw", 115200, 1, 2)
	board := fakeBoard(t, pi, tree{"/dev/pts/3": "", "/proc/7/fd/3": "-> /dev/ptmx", "/proc/7/fd/4": "-> /dev/pts/3", "/served": "-> dev/pts/3"})
	found, _ := b.scan(t, board, ScanOptions{Ports: []string{"/served", "/dev/pts/3"}, Buses: []string{"20", "/dev/i2c-20", "one"}})
	if !reflect.DeepEqual(b.opened, []string{"i2c-20", "/served"}) || len(found.Motors) != 1 || len(found.Cameras) != 0 {
		t.Errorf("opened %v:\n%s", b.opened, found.Config)
	}
	wantText(t, found.Notes, `"one" is not an I2C bus`)
}

func TestACrowdedBusIsPrintedAtRatesThatItCarries(t *testing.T) {
	b := newBench(t)
	for address, chip := range map[uint16]string{0x68: "mpu9250", 0x69: "icm20948", 0x6A: "lsm6dsox", 0x28: "bno055"} {
		b.attach(address, chip)
	}
	found, _ := b.scan(t, fakeBoard(t, pi), ScanOptions{Buses: []string{"1"}})
	if len(found.IMUs) != 4 || strings.Count(found.Config, "magnetometer: false") != 1 || b.wrote {
		t.Error(found.Config)
	}
}

func TestAPortThatNoConfigCanHoldIsPrintedAsComments(t *testing.T) {
	port := Port{Port: "/dev/${odd} #name"}
	for id := range 40 {
		port.Joints = append(port.Joints, motor.Found{Protocol: "feetech", Baud: 1_000_000, ID: id})
	}
	v := ScanResult{Motors: []Port{port, {port.Port, port.Joints[:1]}}}
	text := v.config(catalog.Stock())
	wantText(t, text, "# To use this: ")
	wantText(t, must(robot.Parse("pasted.yaml", []byte(text), robot.Extensions{})).Motors["port2"].Port, port.Port)
}

func TestAnInterruptEndsAScan(t *testing.T) {
	b := newBench(t)
	board := fakeBoard(t)
	board.Buses = b
	ctx, cancel := context.WithCancelCause(t.Context())
	_, err := Scan(ctx, board, ScanOptions{Ports: []string{"/dev/ttyACM0"}, Protocols: motor.Protocols(), Clock: b.clock,
		Progress: func(string) { cancel(errors.New("signal")) }})
	if !strings.Contains(fmt.Sprint(err), "interrupted") || b.clock.Now() > time.Second {
		t.Errorf("%v after %v", err, b.clock.Now())
	}
}
