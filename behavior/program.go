// Package behavior compiles robot rules written in YAML and runs them on a small, pure machine.
//
// [Compile] resolves every name to a slot and checks every type, giving a [Program]. Each tick,
// [Machine.Exec] runs it against a read-only [View] and appends [Effect]s for the caller to apply.
// Variables, timers and everything else that behaviours remember are components in the view, so
// whatever records the world records them too. The package touches no clock, file or device.
//
// docs/behaviors.md describes the language.
package behavior

import (
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// Limits at compile time.
const (
	maxNodes      = 10_000 // in all rules together
	maxDepth      = 16     // of nodes within nodes
	maxExprLength = 2000   // bytes
	maxExprDepth  = 64
	maxTerms      = 100_000 // operators and operands in all expressions together
	maxVariables  = 1000
)

// Limits at run time. An instance that would pass one fails.
const (
	maxSpawned      = 10_000 // entities alive at once
	maxPending      = 256    // delayed runs of one instance
	maxEntityLength = 128    // bytes, as in the engine; the keys of an instance's state must fit too
	maxSteps        = 100_000
	maxStepsPerTick = 2_000_000 // shared equally between the tick's instances
)

// Source is the text of one behaviour file. Its name appears in problems.
type Source struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Schema is what behaviours may mention.
type Schema struct {
	Components []Component
	Entities   []string // those that always exist, and can be written as bare names
}

// Component describes one component of the world.
type Component struct {
	Name      string       // in full, such as body/pose
	Type      reflect.Type // a struct, whose fields go by their JSON names
	Position  bool         // its x, y and z say where its entity is
	PerDevice bool         // the entity "self" never holds it, so a rule must say whose is meant
	Unwritten bool         // nothing else writes it, so reading it is a mistake unless a behaviour does
	ReadOnly  string       // if not empty, why behaviours may not set it
}

// Position is the component behavior/position, which places entities that behaviours spawn.
type Position struct {
	X float64 `json:"x" unit:"m"`
	Y float64 `json:"y" unit:"m"`
	Z float64 `json:"z" unit:"m"`
}

// Slot is a component that a program uses. Its index numbers it in views and effects.
type Slot struct {
	Name     string
	Type     reflect.Type
	Read     bool
	Written  bool
	Aged     bool // a rule asks for its age, so its column must say when each value was written
	Optional bool // it is read only as one of the places where a position may be found
}

// Program is a set of compiled behaviours. It never changes, and machines may share it.
type Program struct {
	slots     []Slot
	paths     []string
	rules     []*rule
	variables []variable
	queries   []query
	templates map[string]*template
	entities  map[string]bool // those that always exist
	versions  map[string]bool // the hash of every rule with once
	lets      int             // the most that are bound at one time
	locals    int             // the most that one rule has
	warnings  yamlfile.Problems
}

// Slots lists the components that the program uses, those holding its own state among them.
func (p *Program) Slots() []Slot { return slices.Clone(p.slots) }

// Paths gives the path of each node by its number, counted in pre-order.
// Problems, failures and traces name nodes by these paths.
func (p *Program) Paths() []string { return slices.Clone(p.paths) }

// Warnings returns what compiled but is probably a mistake, one a line, or nil.
func (p *Program) Warnings() error { return p.warnings.Err() }
