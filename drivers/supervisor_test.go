package drivers

import (
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/device"
)

const tick = 10 * time.Millisecond

type scripted struct {
	open, poll    func() error
	opens, closes int
	closeErr      error
}

func (d *scripted) Open() error                  { d.opens++; return d.open() }
func (d *scripted) Poll() (time.Duration, error) { return tick, d.poll() }
func (d *scripted) Close() error                 { d.closes++; return d.closeErr }

func fine() error { return nil }

type bench struct {
	*Supervisor
	t      *testing.T
	clock  *clock.Virtual
	world  *engine.World
	device *scripted
}

func newBench(t *testing.T, more func(*Supervisor) []engine.System) *bench {
	b := &bench{t: t, clock: clock.NewVirtual(), device: &scripted{open: fine, poll: fine}}
	t.Cleanup(b.clock.Close)
	b.Supervisor = NewSupervisor(b.clock, slog.New(slog.DiscardHandler))
	b.Add("d", b.device)
	systems := []engine.System{Watch{Supervisor: b.Supervisor}}
	if more != nil {
		systems = append(systems, more(b.Supervisor)...)
	}
	var err error
	if b.world, err = engine.New(engine.Options{}, systems...); err != nil {
		t.Fatal(err)
	}
	b.Start()
	return b
}

// expect ticks for a while, and checks the states that the world went through.
func (b *bench) expect(span time.Duration, want ...device.State) (last device.Health) {
	b.t.Helper()
	var got []device.State
	for range span / tick {
		b.clock.Sleep(tick)
		b.world.Step(b.clock.Now())
		last, _ = engine.Get[device.Health](b.world, "d")
		got = append(got, last.State)
	}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		b.t.Fatalf("went through %v, want %v", got, want)
	}
	return last
}

func TestAMissingDeviceIsLostAndJoinsWhenItAppears(t *testing.T) {
	b := newBench(t, nil)
	b.device.open = func() error { return errors.New("plug it in") }
	if got := b.expect(10*time.Second, device.Lost); got.Error != "plug it in" || b.device.opens > 15 || b.device.closes != b.device.opens {
		t.Errorf("got %+v after %d opens and %d closes", got, b.device.opens, b.device.closes)
	}
	b.device.open = fine
	b.expect(maxBackoff+tick, device.Lost, device.OK)
}

func TestOneGlitchDegradesAndOnlyGlitchesLose(t *testing.T) {
	b := newBench(t, nil)
	b.expect(time.Second, device.OK)
	b.device.poll = func() error { b.device.poll = fine; return Glitch(errors.New("bad CRC")) }
	b.expect(2*time.Second, device.Degraded, device.OK)
	b.device.poll = func() error { return Degraded(errors.New("hot")) }
	b.expect(time.Second, device.Degraded)
	b.device.poll = func() error { return Glitch(errors.New("silence")) }
	b.expect(3*time.Second, device.Degraded, device.Lost)
}

func TestALossBetweenTwoTicksIsStillSeen(t *testing.T) {
	b := newBench(t, nil)
	b.device.poll = func() error { b.device.poll = fine; panic("oops") }
	b.clock.Sleep(time.Second)
	if got := b.expect(tick, device.Lost); !strings.Contains(got.Error, "oops") {
		t.Errorf("got %+v", got)
	}
	b.expect(tick, device.OK)
}

func TestAStuckDeviceIsLostAndKeepsNoOtherFromClosing(t *testing.T) {
	other := &scripted{open: fine, poll: fine}
	b := newBench(t, func(s *Supervisor) []engine.System { s.Add("other", other); return nil })
	b.expect(time.Second, device.OK)
	b.device.poll = func() error { b.clock.Sleep(time.Hour); return nil }
	b.expect(2*time.Second, device.OK, device.Lost)
	if stuck := b.Stop(time.Second); !slices.Equal(stuck, []string{"d"}) || other.closes != 1 {
		t.Errorf("stuck: %v; the other closed %d times", stuck, other.closes)
	}
}

func TestOnlyAWorkingDeviceThatFailsToCloseIsUnsafe(t *testing.T) {
	silent := errors.New("no reply")
	absent := &scripted{open: func() error { return silent }, closeErr: silent}
	b := newBench(t, func(s *Supervisor) []engine.System { s.Add("absent", absent); return nil })
	b.device.closeErr = silent
	b.expect(time.Second, device.OK)
	if unsafe := b.Stop(time.Second); !slices.Equal(unsafe, []string{"d"}) {
		t.Errorf("got %v", unsafe)
	}
}

func TestAKindOfSensorGetsASystem(t *testing.T) {
	type settings struct{ Metres float64 }
	kind := Sensor("range", func(s settings, _ Env, out *Mailbox[settings]) Device {
		return &scripted{open: fine, poll: func() error { out.Put(s); return nil }}
	})
	b := newBench(t, func(s *Supervisor) []engine.System {
		return []engine.System{kind.System(Env{}, s, map[string]any{"front": &settings{2}})}
	})
	b.expect(2*tick, device.OK)
	if got, _ := engine.Get[settings](b.world, "front"); got.Metres != 2 || !b.world.Enabled("range/sense") {
		t.Errorf("got %v", got)
	}
}

func TestAFullMailboxKeepsTheNewest(t *testing.T) {
	m := NewMailbox[int](2)
	for i := range 5 {
		m.Put(i)
	}
	a, _ := m.Take()
	b, _ := m.Take()
	if _, more := m.Take(); a != 3 || b != 4 || more || m.Dropped() != 3 {
		t.Errorf("got %d, %d, more %v, dropped %d", a, b, more, m.Dropped())
	}
}
