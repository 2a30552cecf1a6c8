// Package autodeps watches the systems that a robot's own logic depends on. Their
// last values stay in the world when they stop, and logic that steered by those
// would drive straight on, so auto must be off while one of them is out.
package autodeps

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

// stopsByItself lists the systems whose silence is a stop, and which work with
// any input absent. Logic that reads them does not depend on all that they read.
var stopsByItself = []string{"control/guard", "control/drive", "control/joints"}

// Watcher finds the systems behind the auto commands, and follows their state.
type Watcher struct {
	timeout  time.Duration // how long one may keep failing
	commands []string
	onlyWith map[string]string // by command, the component that it is made from
	systems  []*dependency
	listed   bool
	changes  uint64 // the count that Check was given when they were listed
}

// dependency is one watched system. Its reasons are built beforehand, so that no tick allocates.
type dependency struct {
	name                      string
	paused, disabled, failing string

	runs, failures uint64 // when last seen
	isFailing      bool   // its latest run failed
	failingSince   time.Duration
}

// New returns a Watcher that lets a system fail for less than timeout. Commands
// names the components that move the robot under auto.
func New(timeout time.Duration, commands []string) *Watcher {
	return &Watcher{timeout: timeout, commands: commands, onlyWith: map[string]string{}}
}

// OnlyWith leaves a command out for as long as nothing writes the component that it is made from.
func (a *Watcher) OnlyWith(command, component string) { a.onlyWith[command] = component }

// Check returns why auto must be off, or "". It runs between ticks. Changes is a
// count that must grow whenever the world's systems may have changed; Check
// allocates only then.
func (a *Watcher) Check(w *engine.World, changes uint64, now time.Duration) (reason string) {
	if !a.listed || changes != a.changes {
		a.list(w)
		a.listed, a.changes = true, changes
	}
	for _, s := range a.systems {
		info, _ := w.System(s.name) // the list is current
		s.count(info.Stats, now)
		switch {
		case reason != "":
		case info.Disabled:
			reason = s.disabled
		case info.Paused:
			reason = s.paused
		case s.isFailing && now-s.failingSince >= a.timeout:
			reason = s.failing
		}
	}
	return reason
}

func (s *dependency) count(stats engine.Stats, now time.Duration) {
	switch {
	case stats.Failures > s.failures && !s.isFailing:
		s.isFailing, s.failingSince = true, now
	case stats.Failures <= s.failures && stats.Runs != s.runs:
		s.isFailing = false
	}
	s.runs, s.failures = stats.Runs, stats.Failures
}

// list finds the writers of the auto commands, the writers of what those read, and so on.
func (a *Watcher) list(w *engine.World) {
	before, all := a.systems, w.Systems()
	a.systems = nil
	needed := slices.DeleteFunc(slices.Clone(a.commands), func(command string) bool {
		from, has := a.onlyWith[command]
		return has && !slices.ContainsFunc(w.Components(), func(c engine.ComponentInfo) bool { return c.Name == from && c.WrittenBy != "" })
	})
	for i := 0; i < len(needed); i++ {
		writer := slices.IndexFunc(all, func(s engine.SystemInfo) bool { return slices.Contains(s.Writes, needed[i]) })
		if writer < 0 || slices.Contains(stopsByItself, all[writer].Name) {
			continue
		}
		s := all[writer]
		all = slices.Delete(all, writer, writer+1) // so that each is taken once
		needed = slices.Concat(needed, s.Reads, s.Recalls, s.Streams, s.On)
		if known := slices.IndexFunc(before, func(old *dependency) bool { return old.name == s.Name }); known >= 0 {
			a.systems = append(a.systems, before[known])
		} else {
			prefix := "auto depends on " + s.Name + ", which is "
			a.systems = append(a.systems, &dependency{name: s.Name, paused: prefix + "paused", disabled: prefix + "disabled", failing: prefix + "failing"})
		}
	}
}
