package robot

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/systems/control"
)

var (
	autoCommands = []string{"drive/auto", "joint/auto"}
	// stopsByItself lists the systems whose silence is a stop, and which work with
	// any input absent. Logic that reads them does not depend on all that they read.
	stopsByItself = []string{"control/guard", "control/drive", "control/joints"}
)

// autoInputs watches the systems that the robot's own logic depends on. Their
// last values stay in the world when they stop, and logic that steered by those
// would drive straight on.
type autoInputs struct {
	patience time.Duration // how long one may keep failing
	systems  []*autoInput
	listed   bool
	callsRun uint64 // the loop's count when they were listed
	trouble  string // why auto must be off, or empty
}

// autoInput has its reasons ready made, so that no tick allocates.
type autoInput struct {
	name                      string
	paused, disabled, failing string

	runs, failures uint64 // when last seen
	isFailing      bool   // its latest run failed
	failingSince   time.Duration
}

func newAutoInputs(c *Config) autoInputs {
	drive := c.Drive
	if drive == nil {
		drive = new(control.DriveConfig)
		drive.SetDefaults()
	}
	return autoInputs{patience: drive.Timeout}
}

// check sets trouble. It runs between ticks.
func (a *autoInputs) check(w *engine.World, callsRun uint64, now time.Duration) {
	if !a.listed || callsRun != a.callsRun {
		a.list(w)
		a.listed, a.callsRun = true, callsRun
	}
	a.trouble = ""
	for _, s := range a.systems {
		info, _ := w.System(s.name) // the list is current
		s.count(info.Stats, now)
		switch {
		case a.trouble != "":
		case info.Disabled:
			a.trouble = s.disabled
		case info.Paused:
			a.trouble = s.paused
		case s.isFailing && now-s.failingSince >= a.patience:
			a.trouble = s.failing
		}
	}
}

func (s *autoInput) count(stats engine.Stats, now time.Duration) {
	switch {
	case stats.Failures > s.failures && !s.isFailing:
		s.isFailing, s.failingSince = true, now
	case stats.Failures <= s.failures && stats.Runs != s.runs:
		s.isFailing = false
	}
	s.runs, s.failures = stats.Runs, stats.Failures
}

// list finds the writers of the auto commands, the writers of what those read, and so on.
func (a *autoInputs) list(w *engine.World) {
	before, all := a.systems, w.Systems()
	a.systems = nil
	needed := slices.Clone(autoCommands)
	for i := 0; i < len(needed); i++ {
		writer := slices.IndexFunc(all, func(s engine.SystemInfo) bool { return slices.Contains(s.Writes, needed[i]) })
		if writer < 0 || slices.Contains(stopsByItself, all[writer].Name) {
			continue
		}
		s := all[writer]
		all = slices.Delete(all, writer, writer+1) // so that each is taken once
		needed = slices.Concat(needed, s.Reads, s.Recalls, s.Streams, s.On)
		if known := slices.IndexFunc(before, func(old *autoInput) bool { return old.name == s.Name }); known >= 0 {
			a.systems = append(a.systems, before[known])
		} else {
			lead := "auto depends on " + s.Name + ", which is "
			a.systems = append(a.systems, &autoInput{name: s.Name, paused: lead + "paused", disabled: lead + "disabled", failing: lead + "failing"})
		}
	}
}
