package robot

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

type idleSystem struct{}

func (idleSystem) Run(engine.Tick) error { return nil }

func (idleSystem) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func TestAnOverrideThatATuneHidesThroughoutReachesNoSystem(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	const name = "own/chase"
	world, err := engine.New(engine.Options{Retune: func(values string, _ any) error { return json.Unmarshal([]byte(values), new(any)) }}, engine.Named(name, idleSystem{}))
	must(err)
	must(world.Tune(engine.Tuning{System: name, Values: `{"speed":1,"pid":{"kp":2},"wait":3}`}))
	path := filepath.Join(t.TempDir(), "tuned.mcap")
	file, err := os.Create(path)
	must(err)
	defer file.Close()
	writer, journal := recording.NewWriter(file, recording.Header{}, time.Time{}, 0), new(engine.Journal)
	writer.Snapshot(world.Snapshot(), nil)
	world.SwapJournal(journal)
	world.Step(time.Second)
	must(world.Tune(engine.Tuning{System: name, Values: `{"speed":2,"pid":{"kp":2},"turn":1}`}))
	world.Step(2 * time.Second)
	writer.Journal(journal, func() bool { return false })
	must(writer.Close())

	for key, hidden := range map[string]bool{"speed": true, "pid.kp": true, "pid.ki": false, "pid": false, "wait": false, "turn": false} {
		if reached := withoutTuned(path, "systems.chase."+key, []string{name}); slices.Contains(reached, name) == hidden {
			t.Errorf("%s reaches %v", key, reached)
		}
	}
}
