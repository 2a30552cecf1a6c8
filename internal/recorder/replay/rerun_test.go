package replay_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
)

func rerunOf(t *testing.T, file string) *replay.Rerun {
	t.Helper()
	r, err := recording.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	return &replay.Rerun{Runs: replay.ListRuns(r), Patience: time.Minute}
}

func rerun(t *testing.T, file string, systems ...engine.System) *replay.Report {
	t.Helper()
	return run(t, file, replay.Program{Systems: systems, Rerun: rerunOf(t, file)})
}

func wantComplete(t *testing.T, report *replay.Report) {
	t.Helper()
	if !report.Identical || !report.Complete || len(report.Runs) == 0 {
		t.Errorf("the difference is %v, in %+v", report.Difference, report)
	}
}

func wantPartial(t *testing.T, report *replay.Report, want string) {
	t.Helper()
	if got := fmt.Sprint(report.Partial); report.Complete || !strings.Contains(got, want) {
		t.Errorf("got %s, want %q", got, want)
	}
}

type Digested struct{ Terms [6]float64 }

// digester's result depends on all that a run can be given.
type digester struct {
	Lag     int
	Change  func(t engine.Tick, d *Digested) error
	Samples engine.Streams[toy.Sample] `engine:"depth=8"`
	Total   engine.Reads[toy.Total]
	Before  engine.Recalls[toy.Sample]
	Last    engine.Recalls[Digested]
	Out     engine.Writes[Digested]
}

func (s digester) Schedule() engine.Schedule {
	return engine.Schedule{Lag: s.Lag, Async: s.Lag == 0, Timeout: time.Second}
}

func (s digester) Run(t engine.Tick) error {
	last, _ := s.Last.Get(engine.Self)
	total, _ := s.Total.Get(engine.Self)
	age, _ := s.Total.Age(engine.Self)
	before, _ := s.Before.Get("probe")
	d := Digested{[...]float64{last.Terms[0] + 1, total.Sum, before.Value, age.Seconds(), t.Elapsed().Seconds(), float64(s.Samples.Lost())}}
	for _, sample := range s.Samples.All() {
		d.Terms[0] += sample.Value
	}
	var err error
	if s.Change != nil {
		err = s.Change(t, &d)
	}
	s.Out.Set(engine.Self, d)
	return err
}

func at(tick uint64, change func(*Digested) error) func(engine.Tick, *Digested) error {
	return func(t engine.Tick, d *Digested) error {
		if t.Number() == tick {
			return change(d)
		}
		return nil
	}
}

func TestEachRunIsGivenWhatTheRecordedOneTook(t *testing.T) {
	for _, lag := range []int{0, 3, 7} {
		systems, r := with(digester{Lag: lag}), toy.New(t)
		r.Config.FileAge = 100 * toy.Period
		r.Start(systems...).Set(toy.Goal{Speed: 2}).Step(30)
		r.Must(r.World.SetPaused("digester", true)) // with a run in flight
		r.Must(r.Step(9).World.SetPaused("digester", false))
		r.Must(r.Step(30).World.Apply(engine.Change{Remove: []string{"digester"}, Add: []engine.System{digester{Lag: lag}}}))
		files, _ := r.Step(250).Finish()
		for i, file := range files[:3] {
			report := rerun(t, file, systems...)
			wantComplete(t, report)
			if count := report.Runs[0]; count.System != "replay/digester" || count.Compared < 8 || count.AsRecorded > 2 {
				t.Errorf("with a lag of %d, file %d has %+v", lag, i, count)
			}
		}
	}
}

func TestAChangedRunIsFoundWhereItLands(t *testing.T) {
	failing := at(13, func(*Digested) error { return errors.New("no luck") })
	file := toy.New(t).Start(with(digester{Lag: 3, Change: failing})...).Step(30).File()
	wantComplete(t, rerun(t, file, with(digester{Lag: 3, Change: failing})...))
	var calls atomic.Int64
	for want, change := range map[string]func(engine.Tick, *Digested) error{
		"tick 10, system replay/digester, entity self, replay/digested, field Terms[1]: recorded 0, replayed 5; that run took the values of tick 7.": at(7,
			func(d *Digested) error { d.Terms[1] = 5; return nil }),
		`tick 7, system replay/digester: recorded no failure, replayed the failure "panic: oops"`: at(4, func(*Digested) error { panic("oops") }),
		`tick 16, system replay/digester: recorded the failure "no luck", replayed no failure`:    nil,
		"took the values of tick 7; a second run on the same inputs gave another result": at(7,
			func(d *Digested) error { d.Terms[1] = float64(calls.Add(1)); return nil }),
	} {
		if report := rerun(t, file, with(digester{Lag: 3, Change: change})...); !strings.Contains(fmt.Sprint(report.Difference, "."), want) || report.Ticks != 30 {
			t.Errorf("got %v, want %s", report.Difference, want)
		}
	}
}

func TestAPlainReplayRunsNothingBesideTheTickAndSaysSo(t *testing.T) {
	file := toy.New(t).Start(with(digester{})...).Step(10).File()
	report := run(t, file, replay.Program{Systems: with(digester{Change: func(engine.Tick, *Digested) error { t.Error("it ran"); return nil }})})
	wantPartial(t, report, "replay/digester was not run: it ran beside the tick: add --rerun")
	wantPartial(t, run(t, file, replay.Program{}), "toy/judge was not run: this program does not have it: replay with the program")
	wantPartial(t, rerun(t, file, toy.Systems()...), "replay/digester was not run: this program does not have it")
}

func TestARunThatHangsEndsTheReplay(t *testing.T) {
	file := toy.New(t).Start(with(digester{})...).Step(10).File()
	options, release := rerunOf(t, file), make(chan struct{})
	defer close(release)
	options.Patience = -700 * time.Millisecond
	report := run(t, file, replay.Program{Rerun: options, Systems: with(digester{Change: at(1, func(*Digested) error { <-release; return nil })})})
	if wantPartial(t, report, "the ticks after 1 were not replayed"); report.Identical || !strings.Contains(report.Difference.Replayed, "no answer within 300ms") {
		t.Errorf("got %v", report.Difference)
	}
}

// fakeWorker counts the runs that it has seen since it started, as a script with a global would.
type fakeWorker struct {
	seen     float64
	startErr error
}

func (w *fakeWorker) Start() error { return w.startErr }
func (w *fakeWorker) Stop()        { w.seen = 0 }
func (w *fakeWorker) File() string { return "fake.system.py" }

func (w *fakeWorker) system(failures map[uint64]string) engine.System {
	return digester{Change: func(t engine.Tick, d *Digested) error {
		switch failure := failures[t.Number()]; {
		case strings.Contains(failure, "disconnected"):
			w.Stop()
		case !strings.Contains(failure, "busy"):
			w.seen++
		}
		if d.Terms = [6]float64{w.seen}; failures[t.Number()] != "" {
			return errors.New(failures[t.Number()])
		}
		return nil
	}}
}

func TestAWorkersMishapsAreTakenAsRecorded(t *testing.T) {
	file := toy.New(t).Start(with(new(fakeWorker).system(map[uint64]string{
		3: "no answer within its timeout of 1s", 4: "the worker is still busy with an earlier run", 7: "the worker disconnected",
	}))...).Step(12).File()
	with := func(worker *fakeWorker) *replay.Report {
		options := rerunOf(t, file)
		options.Workers = map[string]replay.Worker{"replay/digester": worker}
		return run(t, file, replay.Program{Rerun: options, Systems: with(worker.system(nil))})
	}
	report := with(new(fakeWorker))
	if wantComplete(t, report); report.Runs[0] != (replay.RunCount{System: "replay/digester", File: "fake.system.py", Compared: 8, AsRecorded: 3}) {
		t.Errorf("got %+v", report.Runs)
	}
	wantPartial(t, with(&fakeWorker{startErr: replay.ErrNoInterpreter}), "its worker cannot be started here")
	if report := with(&fakeWorker{startErr: errors.New("SyntaxError")}); report.Identical || !strings.Contains(report.Difference.Replayed, "SyntaxError") {
		t.Errorf("got %+v", report)
	}
}

func TestASystemThatNeverAnsweredWasNotRun(t *testing.T) {
	file := toy.New(t).Start(with(digester{Change: func(engine.Tick, *Digested) error { return errors.New("no worker is attached") }})...).Step(5).File()
	report := rerun(t, file, with(digester{})...)
	if wantPartial(t, report, "each of its 4 runs"); slices.Contains(report.Rerun, "replay/digester") {
		t.Errorf("got %+v", report)
	}
}

type slowClosest struct {
	Scan    engine.Reads[Scan]
	Nearest engine.Writes[Nearest]
}

func (slowClosest) Schedule() engine.Schedule { return engine.Schedule{Async: true} }

func (s slowClosest) Run(engine.Tick) error {
	scan, _ := s.Scan.Get("lidar")
	s.Nearest.Set(engine.Self, Nearest{slices.Min(scan.Ranges)})
	return nil
}

func TestNoRunIsGivenADigest(t *testing.T) {
	systems := []engine.System{lidar{}, slowClosest{}}
	file := toy.New(t).Start(systems...).Step(15).File()
	report := rerun(t, file, systems...)
	if wantPartial(t, report, "from tick 10 it read replay/scan, of which the file has only a digest"); !report.Identical || report.Runs[0].Compared != 9 {
		t.Errorf("got %+v", report)
	}
	wantPartial(t, run(t, file, replay.Program{Systems: systems}), "record again with replay/scan under record.full, then add --rerun")
	r := toy.New(t)
	r.Config.Full = []string{"scan"}
	wantComplete(t, rerun(t, r.Start(systems...).Step(15).File(), systems...))
}

type Oracle func() float64

// asker writes what toy.Think does with a total of zero.
type asker struct {
	Oracle engine.Uses[Oracle]
	Idea   engine.Writes[toy.Idea]
}

func (asker) Schedule() engine.Schedule {
	return engine.Schedule{Async: true, On: []string{engine.Clock}}
}

func (s asker) Run(engine.Tick) error {
	s.Idea.Set(engine.Self, toy.Idea{Sum: s.Oracle.Get()()})
	return nil
}

func TestARerunCallsItsServicesOrSaysThatOneIsMissing(t *testing.T) {
	file := toy.New(t).Start(toy.Systems()[0], toy.Integrate{}, toy.Think{}).Step(9).File()
	program := replay.Program{Systems: []engine.System{toy.Integrate{}, engine.Named("toy/think", asker{})}, Rerun: rerunOf(t, file)}
	wantPartial(t, run(t, file, program), "no such service was given")
	program.Options.Services = []any{Oracle(func() float64 { return 0 })}
	wantComplete(t, run(t, file, program))
}

func TestASystemThatWasRegisteredLaterNeedsAFile(t *testing.T) {
	r := toy.New(t).Start(toy.Systems()...).Step(5)
	r.Must(r.World.Apply(engine.Change{Add: []engine.System{digester{}}}))
	file := r.Step(10).File()
	wantPartial(t, rerun(t, file, toy.Systems()...), "registered through the API")
	wantComplete(t, rerun(t, file, with(digester{})...))
}
