package replay_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
)

var writeSample = flag.Bool("write-sample", false, "add the sample of a new format to testdata")

// recordSample makes a recording that has every kind of message.
func recordSample(t *testing.T) string {
	r := toy.New(t).Start(toy.Systems()...).Step(5).Set(toy.Goal{Speed: 2, Note: "go"}).Step(15)
	r.Must(r.World.SetPaused("integrate", true))
	r.Must(r.Step(3).World.Force("integrate", nil))
	r.Must(r.Step(2).World.Apply(engine.Change{Add: []engine.System{scale("two")}}))
	_, err := r.Step(5).World.Mutate(engine.Mutation{Writer: engine.Input, Entity: engine.Self, Rows: []engine.Row{{Component: "goal"}}})
	r.Must(err)
	// Ticks that give the encoder no turn leave a gap.
	now := r.Step(5).Clock.Now()
	for range 8 {
		now += 100 * toy.Period
		r.World.Step(now)
		r.Recorder.Collect(now)
	}
	r.Clock.Sleep(now - r.Clock.Now())
	files, _ := r.Step(5).Finish()
	return files[0]
}

func addSample(t *testing.T, path, recorded string) {
	data, err := os.ReadFile(recorded)
	if _, missing := os.Stat(path); err != nil || missing == nil || os.WriteFile(path, data, 0o600) != nil {
		t.Fatal("cannot add", path, err)
	}
}

// A sample is never rewritten: it stands for the files that people already have.
func TestEveryFormatStillReplays(t *testing.T) {
	if *writeSample {
		addSample(t, fmt.Sprintf("testdata/v%d.mcap", recording.Format), recordSample(t))
	}
	rebuild := func(d engine.Definition, _ []engine.Component) (engine.System, error) { return scale(d.Source), nil }
	for format := 1; format <= recording.Format; format++ {
		report := run(t, fmt.Sprintf("testdata/v%d.mcap", format), replay.Program{Systems: toy.Systems(), Rebuild: rebuild})
		if wantIdentical(t, report, toyStandIns); len(report.Gaps) != 1 || report.RecordedFailures != 1 || len(report.Rerun) != 3 {
			t.Errorf("format %d: %+v", format, report)
		}
	}
}
