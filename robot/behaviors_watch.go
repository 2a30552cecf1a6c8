package robot

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/behavior"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/logic/behaviorsystem"
)

const (
	behaviorPoll       = 250 * time.Millisecond
	behaviorFailureGap = 10 * time.Second // between two log lines about one node
)

// behaviorWatch does, beside the tick, what would block it: it logs failures and reloads edited files.
type behaviorWatch struct {
	part *behaviorPart
	wake clock.Signal
	quit atomic.Bool

	noted    uint64 // the last tick whose failures were noted
	failures chan ruleFailure
	logged   map[string]time.Duration // by path

	seen, tried []behavior.Source // the files at the last poll, and at the last reload
}

type ruleFailure struct{ instance, path, message, entity string }

func startBehaviorWatch(p *behaviorPart) *behaviorWatch {
	w := &behaviorWatch{
		part: p, wake: p.robot.clock.NewSignal(), failures: make(chan ruleFailure, 64),
		logged: map[string]time.Duration{}, seen: p.spec.Sources, tried: p.spec.Sources,
	}
	p.robot.clock.Go(func() {
		for !w.quit.Load() {
			w.wake.Wait(behaviorPoll)
			w.logFailures()
			if p.config.Watch && !w.quit.Load() {
				w.poll()
			}
		}
	})
	return w
}

func (w *behaviorWatch) stop() {
	w.quit.Store(true)
	w.wake.Notify()
}

// noteFailures is called after a tick. What does not fit in the queue is still in the world and the recording.
func (w *behaviorWatch) noteFailures() {
	table, err := w.part.robot.world.Table(behaviorsystem.Failures)
	if err != nil {
		return
	}
	for row := range table.Len() {
		if table.Stamp(row).Tick > w.noted && len(w.failures) < cap(w.failures) {
			text := func(field string) string { return table.Value(row).FieldByName(field).String() }
			w.failures <- ruleFailure{string(table.Entity(row)), text("Path"), text("Message"), text("Entity")}
		}
	}
	w.noted = w.part.robot.world.Now().Tick
}

func (w *behaviorWatch) logFailures() {
	for range len(w.failures) {
		f, now := <-w.failures, w.part.robot.clock.Now()
		if last, ok := w.logged[f.path]; !ok || now-last >= behaviorFailureGap {
			w.logged[f.path] = now
			w.part.robot.log.Warn("a behaviour failed", "instance", f.instance, "path", f.path, "cause", f.message, "entity", f.entity)
		}
	}
}

// poll reloads the files once they have changed and then stayed the same, so as not to catch an editor half-way.
func (w *behaviorWatch) poll() {
	sources, unread := w.part.read()
	settled := slices.Equal(sources, w.seen)
	if w.seen = sources; !settled || slices.Equal(sources, w.tried) {
		return
	}
	w.tried = sources
	err := unread.Err()
	if err == nil {
		err = w.reload(sources)
	}
	if err != nil {
		w.part.robot.log.Error("the edited behaviours were not loaded, and the old ones go on", "problems", err)
	}
}

func (w *behaviorWatch) reload(sources []behavior.Source) error {
	graph := behaviorsystem.Graph{Outside: w.part.graph.Outside, Constants: w.part.graph.Constants}
	err := w.part.robot.Do(context.Background(), func(world *engine.World) {
		for _, s := range world.Systems() {
			graph.Systems = append(graph.Systems, s.Definition)
		}
		for _, table := range world.Tables() {
			graph.Components = append(graph.Components, table.Component())
		}
	})
	if err != nil {
		return err
	}
	spec := w.part.spec
	spec.Sources = sources
	system, warnings, problems := w.part.compile(spec, graph)
	if err := problems.Err(); err != nil {
		return err
	}
	var refused error
	if err := w.part.robot.Do(context.Background(), func(world *engine.World) { refused = replaceBehaviors(world, system) }); err != nil {
		return err
	}
	if refused == nil {
		clear(w.logged)
		w.part.robot.log.Info("behaviours reloaded")
		for _, warning := range warnings {
			w.part.robot.log.Warn(warning.Error())
		}
	}
	return refused
}
