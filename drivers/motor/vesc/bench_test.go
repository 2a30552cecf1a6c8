package vesc

import (
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
	emulated "github.com/cognet-robot/cognet/internal/catalog/emulators/vesc"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

const (
	ms = time.Millisecond
	// A car's joints, and a differential robot's.
	car = "joints: {motor: {id: 1, counts_per_turn: 145}, steering: {id: 2, mode: position}}\n"
	two = "joints: {left: {id: 1, counts_per_turn: 145}, right: {id: 1, address: 42, counts_per_turn: 145}}\n"
)

// resolve returns a section's config whatever its problems, which it lists.
func resolve(t testing.TB, section string) (c protocol.Config, problems string) {
	t.Helper()
	node, unreadable := yamlfile.Parse("test.yaml", []byte("protocol: vesc\nport: /dev/ttyACM0\n"+section))
	if err := append(unreadable, yamlfile.Decode(node, &c)...).Err(); err != nil {
		t.Fatal(err)
	}
	c = protocol.Resolve([]protocol.Driver{protocol.Serial{Protocol: Protocol()}}, c, func(key, problem string) { problems += key + ": " + problem + "\n" })
	return c, problems
}

// prepared is what an owner stores who follows the manual.
func prepared() emulated.Stored {
	s := emulated.Factory()
	s.Timeout, s.TimeoutBrake, s.ServoOutput = protocol.DefaultWatchdog, usualBrake, true
	return s
}

// bench is the driver and the emulator on one line.
type bench struct {
	*testing.T
	clock  *clock.Virtual
	vescs  *emulated.Port
	line   *emulate.Line
	port   drivers.Port
	link   *protocol.Link
	setup  protocol.Setup
	shafts []*physics.Shaft // in the order of the joints' keys

	controller protocol.Controller
	readings   []protocol.Reading
}

func newBench(t *testing.T, stored emulated.Stored, section string) *bench {
	t.Helper()
	c, _ := resolve(t, section)
	b := &bench{T: t, clock: clock.NewVirtual(), setup: protocol.SetupOf(c), readings: make([]protocol.Reading, len(c.Joints))}
	t.Cleanup(b.clock.Close)
	var motors []emulate.Motor
	for _, j := range b.setup.Joints {
		b.shafts = append(b.shafts, physics.NewShaft(0))
		motors = append(motors, emulate.Motor{ID: j.ID, Address: j.Address, CountsPerTurn: j.CountsPerTurn, Shaft: b.shafts[len(motors)]})
	}
	b.vescs = emulated.New(stored, motors)
	b.line = emulate.NewLine(b.clock, b.vescs, 1)
	var err error
	b.port, err = b.line.Open(usualBaud)
	b.must(err)
	b.link = protocol.NewLink(b.port, b.clock, usualBaud, 50*ms)
	protocol.MarkOutOfStep(b.link)
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) open() (err error) {
	b.controller, err = Protocol().Open(b.link, b.setup)
	return err
}

// drive runs the cycle for a time.
func (b *bench) drive(d time.Duration, targets ...protocol.Target) {
	b.Helper()
	for end := b.clock.Now() + d; b.clock.Now() < end; b.clock.Sleep(15 * ms) {
		b.must(b.controller.Write(targets))
		b.must(b.controller.Read(b.readings))
	}
}

// moving returns an opened bench whose first two joints have been set going.
func moving(t *testing.T, section string) *bench {
	t.Helper()
	b := newBench(t, prepared(), section)
	b.must(b.open())
	b.drive(500*ms, protocol.Target{Speed: 200}, protocol.Target{Speed: 3000, Count: 2000})
	if !b.state(0).Driven {
		t.Fatal("the motor does not turn")
	}
	return b
}

func (b *bench) state(joint int) physics.ShaftState {
	b.line.Advance()
	return b.shafts[joint].State()
}

func (b *bench) wantBraked(joint int) {
	b.Helper()
	if s := b.state(joint); s.Driven || s.Drive.Kind == physics.Released {
		b.Fatalf("joint %d is not braked: %+v", joint, s.Drive)
	}
}

// wantError checks for an error that has all the words, or for none if there are no words.
func wantError(t testing.TB, err error, words ...string) {
	t.Helper()
	if (err == nil) != (len(words) == 0) {
		t.Fatalf("got %v, want %q", err, words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("%q lacks %q", err, word)
		}
	}
}
