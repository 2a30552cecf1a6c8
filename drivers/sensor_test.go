package drivers

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/device"
)

type depth struct{ Metres float64 }

// gauge delivers a value on each poll, after whatever the test has it do first.
type gauge struct {
	silent bool
	before func()
	opens  int
}

func (g *gauge) kind(name string) Kind {
	return Sensor(name, func(_ struct{}, _ Env, out *Mailbox[depth]) Device {
		return &scripted{open: func() error { g.opens++; return nil }, poll: func() error {
			if g.before != nil {
				g.before()
			}
			if !g.silent {
				out.Put(depth{1})
			}
			return nil
		}}
	})
}

func withSensors(t *testing.T, kinds map[string]Kind) *bench {
	return newBench(t, func(s *Supervisor) []engine.System {
		var members []Member
		for key, kind := range kinds {
			members = append(members, Member{key, kind, kind.NewSettings()})
		}
		system, err := NewFamily(Env{}, s, members)
		if err != nil {
			t.Fatal(err)
		}
		return []engine.System{system}
	})
}

// watch ticks for a while, and checks what became of a sensor's health and value.
func (b *bench) watch(key engine.Entity, span time.Duration, want ...string) {
	b.t.Helper()
	var got []string
	for range span / tick {
		b.clock.Sleep(tick)
		b.world.Step(b.clock.Now())
		health, _ := engine.Get[device.Health](b.world, key)
		seen := string(health.State)
		if _, ok := engine.Get[depth](b.world, key); ok {
			seen += " with a value"
		}
		got = append(got, seen)
	}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		b.t.Fatalf("%s went through %q, want %q", key, got, want)
	}
}

func TestASilentSensorIsLostAndItsValueWithdrawn(t *testing.T) {
	g := &gauge{silent: true}
	b := withSensors(t, map[string]Kind{"g": g.kind("gauge").StaleAfter(105 * time.Millisecond)})
	b.watch("g", 2*time.Second, "starting")
	b.watch("g", 2*time.Second, "starting", "lost")
	g.silent = false
	b.clock.Sleep(tick)
	b.watch("g", time.Second, "ok with a value")
	opens := g.opens
	g.silent = true
	b.watch("g", 90*time.Millisecond, "ok with a value")
	b.clock.Sleep(2 * tick)
	b.watch("g", 10*time.Second, "lost")
	if g.opens == opens {
		t.Error("it was not opened again")
	}
}

func TestASensorThatBlocksInItsPollGoesStaleToo(t *testing.T) {
	g := &gauge{}
	b := withSensors(t, map[string]Kind{"g": g.kind("gauge").StaleAfter(105 * time.Millisecond)})
	b.watch("g", time.Second, "ok with a value")
	g.before = func() { b.clock.Sleep(time.Hour) }
	b.watch("g", 150*time.Millisecond, "ok with a value", "lost")
}

func TestAValueThatWaitedOutALongTickIsNotBelieved(t *testing.T) {
	g := &gauge{}
	b := withSensors(t, map[string]Kind{"g": g.kind("gauge").StaleAfter(105 * time.Millisecond)})
	b.clock.Sleep(time.Second)
	g.silent = true
	b.clock.Sleep(time.Second)
	b.watch("g", tick, "lost")
}

func TestOneSystemServesAFamilyAndEachModelKeepsItsOwnLimit(t *testing.T) {
	hasty, patient := &gauge{}, &gauge{}
	b := withSensors(t, map[string]Kind{"hasty": hasty.kind("a").In("depth").StaleAfter(5 * tick), "patient": patient.kind("b").In("depth")})
	b.watch("hasty", time.Second, "ok with a value")
	hasty.silent, patient.silent = true, true
	b.watch("patient", 5*time.Second, "ok with a value")
	b.watch("hasty", tick, "lost")
}

func TestAFamilyMeasuresOneType(t *testing.T) {
	other := Sensor("b", func(struct{}, Env, *Mailbox[int]) Device { return nil }).In("depth")
	_, err := NewFamily(Env{}, nil, []Member{{Kind: new(gauge).kind("a").In("depth")}, {Kind: other}})
	if err == nil || !strings.Contains(err.Error(), "a and b share the system depth/sense") {
		t.Errorf("got %v", err)
	}
}
