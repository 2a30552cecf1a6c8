package turn_test

import (
	"fmt"
	"log/slog"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/ranging/ld19"
	"github.com/cognet-robot/cognet/drivers/ranging/rplidar"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/emulate"
	emulatedld19 "github.com/cognet-robot/cognet/internal/catalog/emulators/ld19"
	"github.com/cognet-robot/cognet/internal/catalog/emulators/lidar"
	emulatedrplidar "github.com/cognet-robot/cognet/internal/catalog/emulators/rplidar"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/scenery/plane"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/types/device"
	ranging "github.com/cognet-robot/cognet/types/range"
)

const tick = 10 * time.Millisecond

type emulator interface {
	emulate.SerialDevice
	Freeze(on bool)
}

// bench is a driver, its supervisor and an engine, with an emulated lidar at the origin of a scene.
type bench struct {
	t      *testing.T
	model  string
	clock  *clock.Virtual
	world  *engine.World
	line   *emulate.Line
	device emulator
	head   *lidar.Head
	scene  plane.Scene
	yaw    func(now time.Duration) float64 // of the lidar; may be nil
	stall  time.Duration                   // how long the driver's next read is held up
	dammed time.Duration                   // until when the port keeps back what it has
	health device.Health
	latest *float64 // the first range of the last scan seen
}

// room has its walls 3 m ahead, 2 m to the left, 1.5 m behind and 1 m to the right.
var room = []plane.Wall{{From: 3 - 1i, To: 3 + 2i}, {From: 3 + 2i, To: -1.5 + 2i}, {From: -1.5 + 2i, To: -1.5 - 1i}, {From: -1.5 - 1i, To: 3 - 1i}}

func eachModel(t *testing.T, yaml string, test func(b *bench)) {
	for _, model := range []string{"LD19", "A1", "C1"} {
		t.Run(model, func(t *testing.T) { test(newBench(t, model, yaml)) })
	}
}

func newBench(t *testing.T, model, yaml string) *bench {
	b := &bench{t: t, model: model, clock: clock.NewVirtual(), scene: plane.Scene{Walls: room}}
	t.Cleanup(b.clock.Close)
	kind := rplidar.Kind()
	if model == "LD19" {
		l := emulatedld19.New(b.see, 1)
		kind, b.device, b.head = ld19.LD19(), l, l.Head
	} else {
		l := emulatedrplidar.New(map[string]emulatedrplidar.Model{"A1": emulatedrplidar.A1, "C1": emulatedrplidar.C1}[model], b.see, 1)
		b.device, b.head = l, l.Head
	}
	b.line = emulate.NewLine(b.clock, b.device, 1)
	settings := kind.NewSettings()
	node, _ := yamlfile.Parse("robot.yaml", []byte("{port: p, "+yaml+"}"))
	b.must(yamlfile.Decode(node, settings).Err())
	supervisor := drivers.NewSupervisor(b.clock, slog.New(slog.DiscardHandler))
	sense := kind.System(drivers.Env{Clock: b.clock, Buses: buses{bench: b}}, supervisor, map[string]any{"lidar": settings})
	var err error
	b.world, err = engine.New(engine.Options{}, drivers.Watch{Supervisor: supervisor}, sense)
	b.must(err)
	supervisor.Start()
	return b
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) see(angle, spread float64) float64 {
	if b.yaw != nil {
		angle += b.yaw(b.head.Time())
	}
	return b.scene.Range(0, angle, spread)
}

type buses struct {
	drivers.Buses
	bench *bench
}

func (b buses) Serial(_ string, baud int) (drivers.Port, error) {
	own, err := b.bench.line.Open(baud)
	return port{own, b.bench}, err
}

type port struct {
	drivers.Port
	bench *bench
}

func (p port) SetDTR(asserted bool) error { return drivers.SetDTR(p.Port, asserted) }

func (p port) Read(into []byte) (int, error) {
	if stall := p.bench.stall; stall > 0 {
		p.bench.stall = 0
		p.bench.clock.Sleep(stall)
	}
	if p.bench.clock.Now() < p.bench.dammed {
		return 0, nil
	}
	return p.Port.Read(into)
}

// run ticks for a while, and returns the scans that came.
func (b *bench) run(span time.Duration) (scans []ranging.Scan) {
	for range span / tick {
		b.clock.Sleep(tick / 2)
		b.line.Advance()
		b.clock.Sleep(tick / 2)
		b.line.Advance()
		b.world.Step(b.clock.Now())
		b.health, _ = engine.Get[device.Health](b.world, "lidar")
		if scan, ok := engine.Get[ranging.Scan](b.world, "lidar"); ok && &scan.Ranges[0] != b.latest {
			scans, b.latest = append(scans, scan), &scan.Ranges[0]
		}
	}
	return scans
}

// until ticks until the health has a state and a text, and returns the scans that came before.
func (b *bench) until(within time.Duration, state device.State, text string) (scans []ranging.Scan) {
	b.t.Helper()
	for range within / tick {
		if scans = append(scans, b.run(tick)...); b.health.State == state && strings.Contains(b.health.Error, text) {
			return scans
		}
	}
	b.t.Fatalf("after %v the health is %+v, want %s with %q", within, b.health, state, text)
	return nil
}

func (b *bench) working() *bench {
	b.t.Helper()
	b.until(5*time.Second, device.OK, "")
	return b
}

// wantNothingHidden fails if a range is further than all that the scene has in and beside its degree.
func (b *bench) wantNothingHidden(scans []ranging.Scan) {
	b.t.Helper()
	for _, scan := range scans {
		for i, got := range scan.Ranges {
			furthest := 0.0
			for _, aside := range []float64{-0.7, 0, 0.7} {
				furthest = max(furthest, b.scene.Range(0, (float64(i)+aside)*math.Pi/180, 1e-4))
			}
			if got > furthest+0.03 {
				b.t.Fatalf("at %v ranges[%d] is %v, but there is something at %.3f", scan.Time, i, got, furthest)
			}
		}
	}
}

func probeAll(t *testing.T, env drivers.Env) (found []string) {
	for _, kind := range []drivers.Kind{ld19.LD06(), ld19.LD19(), rplidar.Kind()} {
		places, err := kind.Probe(env, drivers.OnSerial, "p")
		if err != nil {
			t.Fatal(err)
		}
		for _, at := range places {
			found = append(found, fmt.Sprint(kind.Name(), " ", at.Baud))
		}
	}
	return found
}
