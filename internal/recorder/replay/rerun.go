package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

// Rerun is what a replay needs to run async and lagged systems again. Each run is
// made in the tick in which the recorded one started, and lands where that did.
type Rerun struct {
	Runs *Runs
	// Patience is how long past its timeout a run may take, since this may be a slower machine.
	Patience time.Duration
	// Workers are the processes behind some of the systems.
	Workers map[string]Worker
	// NotFound names the workers whose files are not here.
	NotFound []string
}

// Worker is a system's process.
type Worker interface {
	// Start waits until it is ready, and does nothing if it is.
	Start() error
	// Stop ends it, so that the next Start begins afresh.
	Stop()
	File() string
}

// ErrNoInterpreter marks an error from Start that says nothing about the worker's own code.
var ErrNoInterpreter = errors.New("its worker cannot be started here")

// offTickSystem is an async or lagged system that is run again.
type offTickSystem struct {
	definition engine.Definition
	lastRun    time.Duration // when its last finished run started
	unsure     bool          // the file does not tell all that its next run was given
	flying     *run          // nil if no run has been started since the snapshot, or the last has landed
}

// run is a recorded run, between the ticks of its start and its landing.
type run struct {
	engine.Rerun
	system   *offTickSystem
	ending   runEnding
	start    engine.Stamp
	digest   string // a component of which it would be given a digest
	frames   []frame
	outcome  *engine.Outcome // nil if the recorded one is to be used
	unsteady bool
}

func besideTick(d engine.Definition) bool { return d.Edge == "" && !recording.Reruns(&d) }

// canRerun reports whether a system is async or lagged, on both sides, and is to be run again.
func (p *replayer) canRerun(name string) bool {
	own, isOwn := p.own[name]
	_, advised := p.advice[name]
	return p.program.Rerun != nil && p.program.Rerun.Runs.systems[name] &&
		isOwn && !advised && besideTick(own.definition) && !isPreviewEncoder(own.definition) && p.hasServices(own)
}

func (p *replayer) hasServices(own ownSystem) bool {
	_, err := engine.New(engine.Options{Services: p.program.Options.Services}, own.System)
	problems, _ := errors.AsType[engine.Problems](err)
	i := slices.IndexFunc(problems, func(p engine.Problem) bool { return p.Code == "missing_service" })
	if i >= 0 {
		p.missing[own.definition.Name] = problems[i].Message
	}
	return i < 0
}

// follow has a system's recorded runs made again from now on.
func (p *replayer) follow(d engine.Definition) {
	if p.offTick[d.Name] != nil {
		return
	}
	s := &offTickSystem{definition: d, lastRun: -1}
	for _, state := range p.opening.Systems {
		if state.Definition.Name == d.Name && p.world.Now().Tick == 0 { // it is not one that a live change brought
			s.lastRun = state.LastRun
		}
	}
	p.offTick[d.Name] = s
	if p.counts[d.Name] == nil {
		p.counts[d.Name] = &RunCount{System: d.Name}
		if worker := p.program.Rerun.Workers[d.Name]; worker != nil {
			p.counts[d.Name].File = worker.File()
		}
	}
}

// noteSwitch allows for a run that was thrown away when its system was switched
// off. It leaves no trace in the file, but has taken what was streamed.
func (p *replayer) noteSwitch(s *recording.Switch) {
	if system := p.offTick[s.System]; system != nil && (s.Paused || s.Disabled) && len(system.definition.Streams) > 0 {
		system.unsure = true
	}
}

// prepareReruns returns the runs that start in the tick that is about to be stepped.
func (p *replayer) prepareReruns() (starting []*run) {
	if len(p.offTick) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(p.offTick)) {
		end, starts := p.program.Rerun.Runs.started[runKey{name, p.tick.Number}]
		if !starts {
			continue
		}
		if again, ok := p.world.Rerun(name); ok {
			s := p.offTick[name]
			starting = append(starting, &run{Rerun: again, system: s, ending: end, digest: p.digestAmong(s.definition.Recalls, nil)})
		}
	}
	return starting
}

// digestAmong returns the first component that holds a digest now, or that may have streamed one.
func (p *replayer) digestAmong(tables, streams []string) string {
	for _, name := range slices.Concat(tables, streams) {
		if c := p.components[name]; len(c.digests) > 0 || c.hasDigest && slices.Contains(streams, name) {
			return name
		}
	}
	return ""
}

// startReruns makes the runs that started in the tick that was just stepped.
func (p *replayer) startReruns(starting []*run) {
	for _, r := range starting {
		s, name := r.system, r.system.definition.Name
		if r.digest == "" {
			r.digest = p.digestAmong(s.definition.Reads, s.definition.Streams)
		}
		if r.digest != "" {
			p.standIn(p.systems[name], Digest, r.digest)
			continue
		}
		r.Begin(s.lastRun)
		r.start, r.frames, s.flying = p.world.Now(), p.framesFor(s.definition), r
		worker, unsure := p.program.Rerun.Workers[name], s.unsure
		s.unsure = false
		switch {
		case r.ending == answered && !unsure:
			p.makeRun(r, worker)
		case worker == nil:
		case r.ending == workerLost:
			worker.Stop()
		case r.ending != notSent && worker.Start() == nil:
			// The recorded worker saw these inputs, and may remember them. If it hangs on them
			// again, the hub ends the run, so there is no need for a limit here.
			if outcome, _ := r.Run(context.Background()); endingOf(outcome.Error) != answered {
				worker.Stop()
			}
		}
		if p.halted != "" {
			return
		}
	}
}

func (p *replayer) makeRun(r *run, worker Worker) {
	name := r.system.definition.Name
	var err error
	if worker != nil {
		err = worker.Start()
	}
	if errors.Is(err, ErrNoInterpreter) {
		fix := "name the program with --set workers.python=PATH or workers.node=PATH"
		if strings.HasSuffix(worker.File(), ".rs") {
			fix = "replay where rustc is on the PATH"
		}
		p.advice[name] = Omission{Why: err.Error(), Fix: fix}
		p.standIn(p.systems[name], Missing, err.Error())
		return
	}
	if err == nil {
		r.outcome, err = p.attempt(r)
	}
	if err != nil {
		p.giveUp(r, err)
	}
}

// giveUp ends the replay after a run that gave no answer, since each further one might take as long.
func (p *replayer) giveUp(r *run, err error) {
	name := r.system.definition.Name
	p.halted = fmt.Sprintf("the ticks after %d were not replayed, since %s gave no answer", r.start.Tick, name)
	p.report.DifferingTicks++
	if p.report.Difference == nil {
		d := &Difference{Tick: r.start.Tick, System: name, Recorded: "an answer", Replayed: "the failure " + strconv.Quote(err.Error())}
		r.describe(d)
		p.report.Difference = d
	}
}

// attempt returns an error if the system's own code gave no answer, good or bad.
func (p *replayer) attempt(r *run) (*engine.Outcome, error) {
	limit := r.Timeout() + p.program.Rerun.Patience
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	outcome, ended := r.Run(ctx)
	switch {
	case !ended:
		return nil, fmt.Errorf("no answer within %v", limit)
	case endingOf(outcome.Error) != answered:
		return nil, errors.New(outcome.Error)
	}
	return &outcome, nil
}
