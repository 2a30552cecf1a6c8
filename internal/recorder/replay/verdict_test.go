package replay_test

import (
	"slices"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
)

func TestASystemBesideTheTickWithoutARunInTheFileWasNotRun(t *testing.T) {
	r := toy.New(t).Start(with(digester{})...)
	r.Must(r.World.SetPaused("digester", true))
	report := rerun(t, r.Step(10).File(), with(digester{})...)
	if wantPartial(t, report, "replay/digester was not run: the file holds no finished run"); slices.Contains(report.Rerun, "replay/digester") {
		t.Errorf("got %v", report.Rerun)
	}
}

func TestASystemThatWasNeverDueIsNamed(t *testing.T) {
	r := toy.New(t).Start(toy.Systems()...)
	r.Must(r.World.SetPaused("toy/judge", true))
	r.Must(r.Step(10).World.Apply(engine.Change{Remove: []string{"toy/integrate"}, Add: []engine.System{toy.Integrate{}}}))
	r.Must(r.World.SetPaused("toy/integrate", true)) // but it has run
	if report := rerun(t, r.Step(10).File(), toy.Systems()...); !slices.Equal(report.NeverDue, []string{"toy/judge"}) {
		t.Errorf("got %v", report.NeverDue)
	}
}

type Mask struct{ Cells []byte }

type masker struct {
	Fill byte
	Mask engine.Writes[Mask]
}

func (masker) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s masker) Run(engine.Tick) error {
	s.Mask.Set(engine.Self, Mask{slices.Repeat([]byte{s.Fill}, 5000)})
	return nil
}

func TestWhatIsComparedByLengthAloneIsNamed(t *testing.T) {
	changed := replay.Program{Systems: with(masker{Fill: 1})}
	report := run(t, toy.New(t).Start(with(masker{})...).Step(3).File(), changed)
	if !report.Identical || !slices.Equal(report.ByLength, []string{"replay/mask"}) {
		t.Errorf("got %+v", report)
	}
	r := toy.New(t)
	r.Config.Full = []string{"replay/mask"}
	if report = run(t, r.Start(with(masker{})...).Step(3).File(), changed); report.Identical || report.ByLength != nil {
		t.Errorf("recorded in full: %+v", report)
	}
}
