package behaviors

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/behavior"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/logic/behaviorsystem"
)

const (
	pollEvery   = 250 * time.Millisecond
	failureGap  = 10 * time.Second // between two log lines about one node
	maxFailures = 64               // waiting for the log
)

// Robot is what running behaviours need of a robot.
type Robot struct {
	World *engine.World // used only by Start and AfterTick
	// Do calls f with the world, between two ticks.
	Do    func(ctx context.Context, f func(*engine.World)) error
	Dir   string // where the state is saved
	Clock clock.Clock
	Log   *slog.Logger
}

// Running does, beside the tick, what would block it: it saves the behaviours'
// state, logs their failures and reloads edited files.
type Running struct {
	rules *Rules
	robot Robot
	store *store
	spec  behaviorsystem.Spec // with the state that the robot started from
	wake  clock.Signal
	quit  atomic.Bool

	noted    uint64 // the last tick whose failures were noted
	failures chan ruleFailure
	logged   map[string]time.Duration // by path

	seen, tried []behavior.Source // the files at the last poll, and at the last reload
}

type ruleFailure struct{ instance, path, message, entity string }

// Start replaces the rules' System in the world by one that has their saved state.
// It must be called before the first tick.
func Start(rules *Rules, robot Robot) (*Running, error) {
	r := &Running{
		rules: rules, robot: robot, store: newStore(robot.Dir, robot.Log), spec: rules.spec,
		wake: robot.Clock.NewSignal(), failures: make(chan ruleFailure, maxFailures),
		logged: map[string]time.Duration{}, seen: rules.spec.Sources, tried: rules.spec.Sources,
	}
	r.spec.Saved = r.store.load()
	system, _, problems := rules.compile(r.spec, rules.config.Graph, r.store.save)
	if problems != nil { // the rules compiled before, so the state is at fault
		r.store.setAside(problems)
		r.spec = rules.spec
		system, _, problems = rules.compile(r.spec, rules.config.Graph, r.store.save)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	if err := replace(robot.World, system); err != nil {
		return nil, err
	}
	r.store.start()
	robot.Clock.Go(r.watch)
	return r, nil
}

func replace(world *engine.World, system engine.Dynamic) error {
	return world.Apply(engine.Change{Remove: []string{behaviorsystem.Name}, Add: []engine.System{system}})
}

func (r *Running) watch() {
	for !r.quit.Load() {
		r.wake.Wait(pollEvery)
		r.logFailures()
		if r.rules.settings.Watch && !r.quit.Load() {
			r.poll()
		}
	}
}

// Close saves what is still unsaved, and ends the watching.
func (r *Running) Close() {
	r.quit.Store(true)
	r.wake.Notify()
	r.store.stop()
}

// AfterTick queues the tick's failures for the log. What does not fit in the
// queue is still in the world and the recording.
func (r *Running) AfterTick() {
	table, err := r.robot.World.Table(behaviorsystem.Failures)
	if err != nil {
		return
	}
	for row := range table.Len() {
		if table.Stamp(row).Tick > r.noted && len(r.failures) < cap(r.failures) {
			text := func(field string) string { return table.Value(row).FieldByName(field).String() }
			r.failures <- ruleFailure{string(table.Entity(row)), text("Path"), text("Message"), text("Entity")}
		}
	}
	r.noted = r.robot.World.Now().Tick
}

func (r *Running) logFailures() {
	for range len(r.failures) {
		f := <-r.failures
		now := r.robot.Clock.Now()
		if last, ok := r.logged[f.path]; !ok || now-last >= failureGap {
			r.logged[f.path] = now
			r.robot.Log.Warn("a behaviour failed", "instance", f.instance, "path", f.path, "cause", f.message, "entity", f.entity)
		}
	}
}

// poll reloads the files once they have changed and then stayed the same, so as not to catch an editor half-way.
func (r *Running) poll() {
	sources, unread := r.rules.read()
	settled := slices.Equal(sources, r.seen)
	r.seen = sources
	if !settled || slices.Equal(sources, r.tried) {
		return
	}
	r.tried = sources
	err := unread.Err()
	if err == nil {
		err = r.reload(sources)
	}
	if err != nil {
		r.robot.Log.Error("the edited behaviours were not loaded, and the old ones go on", "problems", err)
	}
}

func (r *Running) reload(sources []behavior.Source) error {
	graph := behaviorsystem.Graph{Outside: r.rules.config.Graph.Outside, Constants: r.rules.config.Graph.Constants}
	err := r.robot.Do(context.Background(), func(world *engine.World) {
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
	spec := r.spec
	spec.Sources = sources
	system, warnings, problems := r.rules.compile(spec, graph, r.store.save)
	if err := problems.Err(); err != nil {
		return err
	}
	var refused error
	if err := r.robot.Do(context.Background(), func(world *engine.World) { refused = replace(world, system) }); err != nil {
		return err
	}
	if refused == nil {
		clear(r.logged)
		r.robot.Log.Info("behaviours reloaded")
		for _, warning := range warnings {
			r.robot.Log.Warn(warning.Error())
		}
	}
	return refused
}
