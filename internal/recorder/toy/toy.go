// Package toy is a small world with a system of every kind, recorded on a
// virtual clock, for the tests of recording, replay and inquiry.
package toy

import (
	"io"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
	"github.com/cognet-robot/cognet/record"
)

// Period is the time between ticks.
const Period = 10 * time.Millisecond

// Run is a world that is being recorded. Set its first fields before Start.
type Run struct {
	Config    record.Config
	Disk      func(io.Writer) io.Writer
	BeforeRun func(system string)
	Clock     clock.Clock
	Capture   *wire.Capture

	World    *engine.World
	Recorder *record.Recorder
	Health   []string // all that the recorder has reported; empty for no problem

	t testing.TB
}

// New prepares a run with the default settings, in a folder of its own.
func New(t testing.TB) *Run {
	virtual := clock.NewVirtual()
	t.Cleanup(virtual.Close)
	r := &Run{t: t, Clock: virtual}
	r.Config.SetDefaults()
	r.Config.Dir, r.Config.MinFree = t.TempDir(), 0
	return r
}

// Start makes the world, with Goal as its input, and starts the recorder.
func (r *Run) Start(systems ...engine.System) *Run {
	r.t.Helper()
	var err error
	r.World, err = engine.New(engine.Options{
		Components: []engine.Component{engine.ComponentOf(Goal{})}, Outside: map[string][]string{engine.Input: {"goal"}},
		Await: func(done <-chan struct{}) { <-done }, BeforeRun: r.BeforeRun,
	}, systems...)
	r.Must(err)
	r.Recorder, err = record.Start(r.World, r.Config, record.Options{
		Robot: "toy", Version: "test", Simulated: true, Clock: r.Clock, Disk: r.Disk, Capture: r.Capture,
		Health: func(problem error) {
			r.Health = append(r.Health, "")
			if problem != nil {
				r.Health[len(r.Health)-1] = problem.Error()
			}
		},
	})
	r.Must(err)
	return r
}

// Must ends the test if there is an error.
func (r *Run) Must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Step runs some ticks.
func (r *Run) Step(ticks int) *Run {
	for range ticks {
		r.Clock.Sleep(Period)
		r.World.Step(r.Clock.Now())
		r.Recorder.Collect(r.Clock.Now())
	}
	return r
}

// Set writes the goal as if it had come by MQTT.
func (r *Run) Set(goal Goal) *Run {
	r.t.Helper()
	_, err := r.World.Mutate(engine.Mutation{
		Writer: engine.Input, Entity: engine.Self, Rows: []engine.Row{{Component: "goal", Value: goal}},
		Time: r.Clock.Now(), Origin: "mqtt toy/goal/set",
	})
	r.Must(err)
	return r
}

// Finish ends the recording and returns its files, and what the recorder lost.
func (r *Run) Finish() (files []string, lost error) {
	r.t.Helper()
	r.Must(r.Recorder.Flush(time.Minute))
	lost = r.Recorder.Close(time.Minute)
	return r.Recorder.Files(), lost
}

// File ends a recording that must be one whole file.
func (r *Run) File() string {
	r.t.Helper()
	files, lost := r.Finish()
	if lost != nil || len(files) != 1 {
		r.t.Fatalf("recorded %v, with %v; want one whole file", files, lost)
	}
	return files[0]
}
