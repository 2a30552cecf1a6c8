package engine

import (
	"reflect"
	"time"
)

// EventKind says which fields of an Event are set.
type EventKind uint8

// Stepped opens a tick; the Landed, Wrote and Failed events up to the next one
// belong to it. The other kinds happen between ticks.
const (
	Stepped  EventKind = iota // Tick, Time, Idle
	Landed                    // System, Answers: an async or lagged run ended well, and its writes follow
	Wrote                     // System, Component, Entity, Value
	Failed                    // System, Failure
	Mutated                   // System, Entity, Mutation
	Changed                   // Change
	Switched                  // System, Paused, Disabled
	Forced                    // System
	Tuned                     // System, Tuning. It is for cognet's own use.
)

// Event is one thing that happened to a world.
type Event struct {
	Kind             EventKind
	Idle             bool
	Paused, Disabled bool
	Tick             uint64
	Time             time.Duration
	Answers          uint64
	System           string
	Component        Component
	Entity           Entity
	Value            reflect.Value // good until the journal is reset; not valid for a removal
	Failure          *Failure
	Mutation         *Mutation
	Change           *Applied
	Tuning           *Tuning // It is for cognet's own use.
}
