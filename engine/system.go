package engine

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"
)

// System is a struct whose handle fields declare what it touches; its other
// fields are settings, which Run must not change. The engine works on a private
// copy. It may also have a method Schedule() Schedule.
//
// A run that returns an error or panics fails: none of its writes land, and
// the tick goes on.
type System interface {
	Run(t Tick) error
}

// Clock in Schedule.On runs a system on every tick.
const Clock = "clock"

// Schedule says when and where a system runs. The zero value runs it inside
// the tick, whenever something that it reads or streams has changed.
type Schedule struct {
	// On lists what runs it instead: components, Clock, or beats such as "10hz".
	On []string `json:"on,omitempty"`

	// Worker runs it inside the tick on another core. The world comes out the same.
	Worker bool `json:"worker,omitempty"`
	// Lag runs it on another core and lands its writes this many ticks later,
	// or later still if it is not done by then.
	Lag int `json:"lag,omitempty"`
	// Async runs it beside the tick on a copy of its inputs, one run at a
	// time. Its writes land before the first tick after it is done.
	Async bool `json:"async,omitempty"`
	// Timeout fails an async or lagged run and cancels its context. Zero means 5 s.
	Timeout time.Duration `json:"timeout,omitempty"`

	// After, Before, then lower Priority, then the name order the systems that
	// the data leaves unordered.
	After    []string `json:"after,omitempty"`
	Before   []string `json:"before,omitempty"`
	Priority int      `json:"priority,omitempty"`

	// Edge marks a system that touches the world outside, so that a replay
	// does not run it.
	Edge Edge `json:"edge,omitempty"`
}

func (s Schedule) offTick() bool { return s.Async || s.Lag > 0 }

// Edge is the way in which a system touches the world outside.
type Edge string

// The edges.
const (
	Sensor   Edge = "sensor"   // brings values in
	Actuator Edge = "actuator" // hands values out
)

// Definition is a system's declaration, by names.
type Definition struct {
	Name     string         `json:"name"`
	Reads    []string       `json:"reads,omitempty"`
	Recalls  []string       `json:"recalls,omitempty"`
	Streams  []string       `json:"streams,omitempty"`
	Writes   []string       `json:"writes,omitempty"`
	Optional []string       `json:"optional,omitempty"` // those of the above that may have no writer
	HasAll   []string       `json:"has_all,omitempty"`  // the reads that an entity must hold to count in Stats
	Depths   map[string]int `json:"depths,omitempty"`   // of the streams that do not keep 256 values
	Uses     []string       `json:"uses,omitempty"`     // the services' types
	Schedule
	// Source is text from which a host can build the system again for a
	// replay. The engine only carries it.
	Source string `json:"source,omitempty"`
}

func (d *Definition) inputs() []string { return slices.Concat(d.Reads, d.Recalls, d.Streams) }

// Named gives a system another name than its folder and type would.
func Named(name string, s System) System {
	if inner, ok := s.(named); ok {
		s = inner.System
	}
	return named{s, name}
}

// Configure returns a copy of a system after edit has seen its name and a
// pointer to the copy's struct, to fill in settings.
func Configure(s System, edit func(name string, settings any)) System {
	n, isNamed := s.(named)
	if !isNamed {
		n.System = s
	}
	original := reflect.Indirect(reflect.ValueOf(n.System))
	if original.Kind() != reflect.Struct {
		return s
	}
	if d, isDynamic := reflect.TypeAssert[Dynamic](original); isDynamic {
		if d.Settings == nil {
			return s
		}
		d.Settings, d.Definition.Name = copyOf(reflect.ValueOf(d.Settings)).Interface(), cmp.Or(n.name, d.Definition.Name)
		edit(d.Definition.Name, d.Settings)
		return d
	}
	n.System, n.name = copyOf(original).Interface().(System), cmp.Or(n.name, nameOf(original.Type()))
	edit(n.name, n.System)
	return n
}

type named struct {
	System
	name string
}

// Tick is a run's view of time.
type Tick struct{ node *node }

// Number counts ticks from 1.
func (t Tick) Number() uint64 { return t.node.when.Tick }

// Now is when the tick began, counted from the robot's start. Setting the
// machine's date does not affect it.
func (t Tick) Now() time.Duration { return t.node.when.Time }

// Elapsed is the true time since this system last ran, and zero on its first run.
func (t Tick) Elapsed() time.Duration {
	if t.node.lastRun == neverRan {
		return 0
	}
	return t.node.when.Time - t.node.lastRun
}

// Context is cancelled when an async or lagged run times out or is no longer
// wanted. For other systems it never is.
func (t Tick) Context() context.Context {
	if f := t.node.flight; f != nil {
		return f.context
	}
	return context.Background()
}
