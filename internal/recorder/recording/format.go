// Package recording is the file format of the flight recorder: how a world's
// snapshots and journals become MCAP messages, and how they are read back.
// docs/recording.md describes it for people.
package recording

import (
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/body"
)

// Format is the version of what is written, and the newest that can be read.
const Format = 2

// Kind says what a message or an Event is. Every kind but Wrote has the topic
// /cognet/<kind>.
type Kind string

// A file holds a header and a snapshot, and then what happened, in order. The
// landings, writes and failures of a tick follow its Ticked; the other kinds
// come between ticks.
const (
	Snapped  Kind = "snapshot"
	Skipped  Kind = "gap"
	Ticked   Kind = "tick"
	Landed   Kind = "landing"
	Wrote    Kind = "write"
	Failed   Kind = "failure"
	Mutated  Kind = "mutation"
	Changed  Kind = "change"
	Switched Kind = "switch"
	Forced   Kind = "force"
	Tuned    Kind = "tune"
	// Captured is an entry of one device's bus traffic, on /cognet/wire/<device>.
	// Only a Reader that asks for that device gets it.
	Captured Kind = "wire"

	headerKind Kind = "header"
	chunkKind  Kind = "chunk" // numbers the chunks, so that none can go missing unnoticed
	rowKind    Kind = "row"   // a write that has no topic of its own, or a removal
)

// Header says which run a file belongs to.
type Header struct {
	Format    int    `json:"format"`
	Robot     string `json:"robot"`
	Version   string `json:"version"`  // of the build
	Platform  string `json:"platform"` // such as linux/arm64
	Simulated bool   `json:"simulated"`
	Config    string `json:"config"` // resolved YAML, without secrets
	// Full lists the components that are never recorded as digests.
	Full []string `json:"full,omitempty"`
	// EveryWrite says that no write is implied: each has a message, as in format 1.
	EveryWrite bool `json:"every_write,omitempty"`
	// Video is nil unless the frames of some cameras were kept.
	Video *Video `json:"video,omitempty"`
	// Started lists the systems that the run began with, before any live change.
	Started []string `json:"started"`
	// Outside gives the writer of each component that no system writes.
	Outside map[string]string `json:"outside,omitempty"`
	// Project is nil unless the robot started workers.
	Project *Project `json:"project,omitempty"`
	// Capture is nil unless the run captured its bus traffic.
	Capture *Capture `json:"capture,omitempty"`
	// Sensors lists the entries under sensors, as the recording program understood them.
	Sensors []Sensor `json:"sensors,omitempty"`
	// Later names the stock systems and components here that are younger than the format. In
	// an older file, one of these names is a user's own.
	Later []string `json:"later,omitempty"`
}

// Sensor is what a program that lacks a sensor's kind cannot tell from the config.
type Sensor struct {
	Key       string    `json:"key"`
	Own       bool      `json:"own"`             // its kind was the program's own
	Component string    `json:"component"`       // the one that it writes
	Stock     string    `json:"stock,omitempty"` // that component's usual name, if its type is a stock one
	Mount     body.Pose `json:"mount"`           // in the body's frame
}

// Sensor returns the sensor with a key, or a zero one.
func (h *Header) Sensor(key string) Sensor {
	if i := slices.IndexFunc(h.Sensors, func(s Sensor) bool { return s.Key == key }); i >= 0 {
		return h.Sensors[i]
	}
	return Sensor{}
}

// Capture says whose bus traffic a file holds. It has a version of its own, since a replay does not need it.
type Capture struct {
	Format  int      `json:"format"`
	Devices []string `json:"devices"`
}

// Entity is an engine.Entity that survives JSON even if it is not UTF-8.
type Entity string

var text = schema.Of(reflect.TypeFor[Entity]())

// MarshalJSON implements json.Marshaler.
func (e Entity) MarshalJSON() ([]byte, error) {
	return text.Append(nil, reflect.ValueOf(e), schema.Exact), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (e *Entity) UnmarshalJSON(data []byte) error {
	_, err := text.DecodeExact(data, reflect.ValueOf(e).Elem())
	return err
}

// Row is one entity's value of one component, as exact JSON. A removal has no value.
type Row struct {
	Writer    string          `json:"writer,omitempty"`
	Component string          `json:"component"`
	Entity    Entity          `json:"entity"`
	Value     json.RawMessage `json:"value,omitempty"`
	Stamp     engine.Stamp    `json:"stamp,omitzero"`
	JPEG      []byte          `json:"jpeg,omitempty"` // in a snapshot, of a frame of video
}

// Component is a component's name and JSON Schema.
type Component struct {
	Name   string          `json:"name"`
	Schema json.RawMessage `json:"schema"`
}

// Snapshot is an engine.Snapshot as it is stored.
type Snapshot struct {
	Tick       uint64           `json:"tick"`
	Time       time.Duration    `json:"time"`
	Components []Component      `json:"components,omitempty"`
	Systems    []System         `json:"systems,omitempty"`
	Rows       []Row            `json:"rows,omitempty"`
	Past       map[string][]Row `json:"past,omitempty"`
	Versions   []Version        `json:"versions,omitempty"`
}

// Version counts an entity's accepted inputs.
type Version struct {
	Entity  Entity `json:"entity"`
	Version uint64 `json:"version"`
}

// System is an engine.SystemState as it is stored.
type System struct {
	Definition engine.Definition `json:"definition"`
	Paused     bool              `json:"paused,omitempty"`
	Disabled   bool              `json:"disabled,omitempty"`
	Due        bool              `json:"due,omitempty"`
	Forced     bool              `json:"forced,omitempty"`
	LastRun    time.Duration     `json:"last_run"`
	Unread     []Row             `json:"unread,omitempty"`
	Lost       map[string]uint64 `json:"lost,omitempty"`
	Tuning     *Tuning           `json:"tuning,omitempty"`
}

// Gap says that the ticks from First to Last were not recorded. A snapshot follows it.
type Gap struct {
	First uint64 `json:"first"`
	Last  uint64 `json:"last"`
	Cause string `json:"cause"`
}

// Tick opens a tick. An idle one was made while the robot was stopped.
type Tick struct {
	Number uint64        `json:"tick"`
	Time   time.Duration `json:"time" unit:"ns"`
	Idle   bool          `json:"idle"`
}

// Landing is the end of an async or lagged run that started in tick Answers.
type Landing struct {
	System  string `json:"system"`
	Answers uint64 `json:"answers"`
}

// Failure is a failed run and the values that it was given.
type Failure struct {
	System string `json:"system"`
	Tick   uint64 `json:"tick"` // in which it started
	Error  string `json:"error"`
	Stack  string `json:"stack,omitempty"`
	// Injected says that a scenario made the run fail, so a replay takes the failure as given.
	Injected bool  `json:"injected,omitempty"`
	Reads    []Row `json:"reads,omitempty"`
	Recalls  []Row `json:"recalls,omitempty"`
	Streams  []Row `json:"streams,omitempty"`
}

// Mutation is a write from outside. In the file its rows follow it, on their own topics.
type Mutation struct {
	Writer string        `json:"writer"`
	Entity Entity        `json:"entity"`
	Time   time.Duration `json:"time"`
	Origin string        `json:"origin"`
	Count  int           `json:"count"`
	Rows   []Row         `json:"-"`
}

// Change is a live change to the set of systems.
type Change struct {
	Removed    []string            `json:"removed,omitempty"`
	Added      []engine.Definition `json:"added,omitempty"`
	Components []Component         `json:"components,omitempty"`
}

// Switch gives a system's switches after one was set.
type Switch struct {
	System   string `json:"system"`
	Paused   bool   `json:"paused"`
	Disabled bool   `json:"disabled"`
}

// Force asks for one run of a system.
type Force struct {
	System string `json:"system"`
}

type chunkMark struct {
	Number uint64 `json:"number"`
}

// plainTypes are the messages that package schema can describe, and encode without allocating.
var plainTypes = map[Kind]*schema.Type{
	chunkKind: schema.Of(reflect.TypeFor[chunkMark]()),
	Skipped:   schema.Of(reflect.TypeFor[Gap]()),
	Ticked:    schema.Of(reflect.TypeFor[storedTick]()),
	Landed:    schema.Of(reflect.TypeFor[Landing]()),
	Switched:  schema.Of(reflect.TypeFor[Switch]()),
	Forced:    schema.Of(reflect.TypeFor[Force]()),
}

// Mode is how a component's writes are encoded in the header's file.
func (h *Header) Mode(component string) schema.Mode {
	if slices.Contains(h.Full, component) {
		return schema.Exact | schema.Full
	}
	return schema.Exact
}
