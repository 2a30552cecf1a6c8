package replay_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
)

func run(t *testing.T, file string, program replay.Program) *replay.Report {
	t.Helper()
	r, err := recording.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	report, err := replay.Run(r, program)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func wantIdentical(t *testing.T, report *replay.Report, standIns string) {
	t.Helper()
	var named []string
	for _, s := range report.StandIns {
		named = append(named, strings.TrimSpace(fmt.Sprintf("%s %s %s", s.System, s.Reason, s.Detail)))
	}
	slices.Sort(named)
	if got := strings.Join(named, ", "); !report.Identical || report.Ticks == 0 || report.Damage != "" || got != standIns {
		t.Errorf("stand-ins %q, want %q; difference %v in %+v", got, standIns, report.Difference, report)
	}
}

const toyStandIns = "toy/lag lagged, toy/sense sensor, toy/think async"

// with returns the toy's systems with one of them replaced, or added.
func with(s engine.System) []engine.System {
	return append(slices.DeleteFunc(toy.Systems(), func(other engine.System) bool { return reflect.TypeOf(other) == reflect.TypeOf(s) }), s)
}

func TestSwitchesAndIdleTicksReplay(t *testing.T) {
	r := toy.New(t).Start(toy.Systems()...).Step(5).Set(toy.Goal{Speed: 2}).Step(20)
	r.Must(r.World.SetPaused("integrate", true))
	r.Must(r.Step(9).World.Force("integrate", nil))
	r.World.Idle(r.Clock.Now())
	r.Must(r.Step(4).World.SetPaused("integrate", false))
	r.Must(r.World.SetDisabled("think", true))
	report := run(t, r.Step(10).File(), replay.Program{Systems: toy.Systems()})
	wantIdentical(t, report, toyStandIns)
	if report.Ticks != 49 || report.RecordedFailures != 1 || report.ReplayedFailures != 1 || !slices.Equal(report.Rerun, []string{"toy/integrate", "toy/judge"}) {
		t.Errorf("got %+v", report)
	}
}

func TestTheFirstDifferenceIsReported(t *testing.T) {
	file := toy.New(t).Start(toy.Systems()...).Step(6).Set(toy.Goal{Speed: 2}).Step(20).File()
	for want, program := range map[string]replay.Program{
		"tick 8, system toy/integrate, entity self, toy/total, field sum: recorded 0.30": {Systems: with(toy.Integrate{Gain: 1 + 1e-15})},
		`tick 15, system toy/judge: recorded the failure "no verdict", replayed no fail`: {Systems: with(toy.Judge{})},
		`tick 3, system toy/judge: recorded no failure, replayed the failure "no verdic`: {Systems: with(toy.Judge{FailAt: 3})},
		`tick 1, system toy/judge, entity self, toy/verdict: recorded {"terms":[0,0,0]}`: {Systems: toy.Systems()[:4], Removed: []string{"toy/judge"}},
		"tick 4, system replay/rejudge, entity self, toy/verdict, field terms[2]: recor": {Systems: append(toy.Systems()[:4], rejudge{})},
	} {
		report := run(t, file, program)
		if report.Identical || report.Ticks != 26 || report.DifferingTicks == 0 || !strings.HasPrefix(fmt.Sprint(report.Difference), want) {
			t.Errorf("got %v after %d ticks, want %s", report.Difference, report.Ticks, want)
		}
	}
}

// rejudge takes over the judge's component under another name.
type rejudge struct {
	Idea    engine.Reads[toy.Idea]
	Verdict engine.Writes[toy.Verdict]
}

func (rejudge) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s rejudge) Run(t engine.Tick) error {
	stamp, _ := s.Idea.Stamp(engine.Self)
	if t.Number() >= 4 {
		stamp.Answers = 99
	}
	s.Verdict.Set(engine.Self, toy.Verdict{Terms: []float64{0, 0, float64(stamp.Answers)}})
	return nil
}

func TestAFixIsProvedOnTheSameRun(t *testing.T) {
	file := toy.New(t).Start(toy.Systems()...).Step(20).File()
	verdicts := 0
	report := run(t, file, replay.Program{Systems: with(toy.Judge{}), AfterTick: func(w *engine.World) {
		if table, _ := w.Table("verdict"); table.Stamp(0).Tick == w.Now().Tick {
			verdicts++
		}
	}})
	if report.RecordedFailures != 1 || report.ReplayedFailures != 0 || report.DifferingTicks != 1 || verdicts != 20 {
		t.Errorf("%d verdicts; %+v", verdicts, report)
	}
}

func TestSystemsThatTheBuildLacksAreStoodInFor(t *testing.T) {
	file := toy.New(t).Start(toy.Systems()...).Set(toy.Goal{Speed: 1}).Step(20).File()
	wantIdentical(t, run(t, file, replay.Program{Systems: []engine.System{toy.Judge{FailAt: 15}}}), "toy/integrate missing, "+toyStandIns)
	wantIdentical(t, run(t, file, replay.Program{}), "toy/integrate missing, toy/judge missing, "+toyStandIns)
}

func TestAnInjectedFaultIsTakenAsGiven(t *testing.T) {
	r, runs := toy.New(t), 0
	r.BeforeRun = func(system string) {
		if system == "toy/integrate" {
			if runs++; runs == 4 {
				panic("injected fault")
			}
		}
	}
	report := run(t, r.Start(toy.Systems()...).Set(toy.Goal{Speed: 1}).Step(20).File(), replay.Program{Systems: toy.Systems()})
	if wantIdentical(t, report, toyStandIns); report.ReplayedFailures != 2 {
		t.Errorf("got %+v", report)
	}
}

// scale is a system made from text, as a behaviour is.
func scale(source string) engine.System {
	scaled, _ := engine.ComponentFromSchema("live/scaled", []byte(`{"type":"object","properties":{"by`+source+`":{"type":"number"}}}`))
	return engine.Dynamic{
		Definition: engine.Definition{Name: "live/scale", Reads: []string{"total"}, Writes: []string{"scaled"}, Source: source},
		Components: []engine.Component{scaled},
		Func: func(_ engine.Tick, a engine.Access) error {
			total, _ := a.Reads("total")
			out, err := a.Writes("scaled")
			out.Stage(engine.Self).Field(0).SetFloat(total.Value(0).Field(0).Float() * float64(len(source)))
			return err
		},
	}
}

func TestLiveChangesReplay(t *testing.T) {
	r := toy.New(t).Start(toy.Systems()...).Set(toy.Goal{Speed: 1}).Step(5)
	r.Must(r.World.Apply(engine.Change{Add: []engine.System{scale("two")}}))
	r.Must(r.Step(5).World.Apply(engine.Change{Remove: []string{"scale", "judge"}, Add: []engine.System{scale("three")}}))
	r.Must(r.Step(5).World.Apply(engine.Change{Remove: []string{"scale"}}))
	file := r.Step(5).File()

	program := replay.Program{Systems: toy.Systems()}
	wantIdentical(t, run(t, file, program), "live/scale missing, "+toyStandIns)
	program.Rebuild = func(d engine.Definition, _ []engine.Component) (engine.System, error) { return scale(d.Source), nil }
	wantIdentical(t, run(t, file, program), toyStandIns)
}

func TestANewSystemIsRunAndNamed(t *testing.T) {
	report := run(t, toy.New(t).Start(toy.Systems()...).Step(5).File(), replay.Program{Systems: with(scale("two"))})
	if wantIdentical(t, report, toyStandIns); !slices.Equal(report.Unrecorded, []string{"live/scaled"}) {
		t.Errorf("got %+v", report)
	}
}

type (
	Scan    struct{ Ranges []float64 }
	Cloud   Scan
	Nearest struct{ Range float64 }
	Grid    struct{ Cells []byte }
)

// lidar's scans become large on tick 10.
type lidar struct{ Scan engine.Writes[Scan] }

func (lidar) Schedule() engine.Schedule { return toy.Sense{}.Schedule() }

func (s lidar) Run(t engine.Tick) error {
	s.Scan.Set("lidar", Scan{slices.Repeat([]float64{float64(t.Number())}, 1+int(min(t.Number()/10, 1))*600)})
	return nil
}

type project struct {
	Scan  engine.Reads[Scan]
	Cloud engine.Writes[Cloud]
}

func (s project) Run(engine.Tick) error {
	scan, _ := s.Scan.Get("lidar")
	s.Cloud.Set("lidar", Cloud(scan))
	return nil
}

type closest struct {
	Cloud   engine.Reads[Cloud]
	Nearest engine.Writes[Nearest]
}

func (s closest) Run(engine.Tick) error {
	cloud, _ := s.Cloud.Get("lidar")
	s.Nearest.Set(engine.Self, Nearest{slices.Min(cloud.Ranges)})
	return nil
}

func TestReadersOfADigestAreStoodInForUnlessItIsRecordedInFull(t *testing.T) {
	systems := []engine.System{lidar{}, project{}, closest{}}
	report := run(t, toy.New(t).Start(systems...).Step(15).File(), replay.Program{Systems: systems})
	wantIdentical(t, report, "replay/closest digest replay/cloud, replay/lidar sensor, replay/project digest replay/scan")
	if from := report.StandIns[1].From; from != 10 {
		t.Errorf("stood in from tick %d, want 10", from)
	}
	r := toy.New(t)
	r.Config.Full = []string{"scan"}
	wantIdentical(t, run(t, r.Start(systems...).Step(15).File(), replay.Program{Systems: systems}), "replay/lidar sensor")
}

type mapper struct {
	Last    engine.Recalls[Grid]
	Grid    engine.Writes[Grid]
	Nearest engine.Writes[Nearest]
}

func (mapper) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s mapper) Run(t engine.Tick) error {
	last, _ := s.Last.Get(engine.Self)
	cells := make([]byte, 5000)
	copy(cells, last.Cells)
	cells[t.Number()%7]++
	s.Grid.Set(engine.Self, Grid{cells})
	s.Nearest.Set(engine.Self, Nearest{float64(cells[0])})
	return nil
}

func TestALargeRecalledValueSurvivesInTheSnapshot(t *testing.T) {
	r := toy.New(t)
	r.Config.FileAge = 100 * toy.Period
	files, _ := r.Start(mapper{}).Step(150).Finish()
	wantIdentical(t, run(t, files[1], replay.Program{Systems: []engine.System{mapper{}}}), "")
}

type (
	Odd struct {
		Floats [6]float64
		Small  float32
		Signed int64
		Large  uint64
		Text   string
	}
	Echo Odd
)

var odd = Odd{
	[...]float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), math.SmallestNonzeroFloat64, math.MaxFloat64},
	0.1, math.MinInt64 + 1, math.MaxUint64, "\xff<\"\n",
}

// crowd writes more entities than get topics, and removes some again.
type crowd struct{ Odd engine.Writes[Odd] }

func (crowd) Schedule() engine.Schedule { return toy.Sense{}.Schedule() }

func (s crowd) Run(t engine.Tick) error {
	s.Odd.Set("\xfe", odd)
	s.Odd.Set(engine.Self, odd)
	for i := range uint64(700) {
		s.Odd.Set(engine.Entity(fmt.Sprint(t.Number()*1000+i)), odd)
		s.Odd.Remove(engine.Entity(fmt.Sprint(t.Number()*1000 + i - 1000)))
	}
	return nil
}

type echo struct {
	Odd  engine.Reads[Odd]
	Echo engine.Writes[Echo]
}

func (s echo) Run(engine.Tick) error {
	for entity, value := range s.Odd.All() {
		s.Echo.Set(entity, Echo(value))
	}
	return nil
}

func TestOddValuesAndManyEntitiesSurviveExactly(t *testing.T) {
	systems := []engine.System{crowd{}, echo{}}
	var got Echo
	report := run(t, toy.New(t).Start(systems...).Step(2).File(), replay.Program{Systems: systems, AfterTick: func(w *engine.World) {
		got, _ = engine.Get[Echo](w, "\xfe")
	}})
	if wantIdentical(t, report, "replay/crowd sensor"); fmt.Sprintf("%x", got) != fmt.Sprintf("%x", odd) {
		t.Errorf("got %v, want %v", got, odd)
	}
}
