// Package workers runs systems in other processes. A Definition becomes an
// async system whose runs the Hub sends, over a WebSocket, to the worker that
// registered under its name; a Launcher starts such workers and keeps them
// alive. docs/workers.md describes the protocol.
package workers

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/jsonfield"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

const (
	defaultTimeout = time.Second
	maxTimeout     = 10 * time.Minute
	maxNames       = 256 // in all of a definition's lists
)

// Definition declares a remote system. Names may be full or short.
type Definition struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`

	// HasAll and IncludeResources are reads: of the entities that hold all of
	// the former, and of the entity "world".
	HasAll           []string `json:"has_all"`
	IncludeResources []string `json:"include_resources"`
	Reads            []string `json:"reads,omitempty"`
	Recalls          []string `json:"recalls,omitempty"`
	Streams          []string `json:"streams,omitempty"`
	Optional         []string `json:"optional,omitempty"`
	Writes           []string `json:"writes,omitempty"`
	// On defaults to a change in what it reads, or to the clock if it reads nothing.
	On []string `json:"on,omitempty"`

	RunsAfter  []string `json:"runs_after"`
	RunsBefore []string `json:"runs_before"`
	Priority   int      `json:"priority"`
	TimeoutMS  int      `json:"timeout_ms"` // zero means one second

	// Components holds the JSON Schemas of components that the robot may not have yet.
	Components map[string]json.RawMessage `json:"components,omitempty"`

	settings any // points to a struct of their defaults, if it was read from a file that declares any
}

// Update sets the keys that a JSON object gives, and leaves the others. On a
// zero Definition it reads a whole one. After an error nothing has changed.
func (d *Definition) Update(object []byte) error {
	var given, merged map[string]json.RawMessage
	if err := json.Unmarshal(object, &given); err != nil || given == nil {
		return errors.New(`a definition is a JSON object, such as {"name": "vision/detect", "has_all": ["vision/frame"]}`)
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if keys := jsonfield.Names(reflect.TypeFor[Definition]()); !slices.Contains(keys, key) {
			return fmt.Errorf("a definition has no key %.80q%s", key, suggest.Hint(key, keys))
		}
	}
	// Going through JSON leaves no list shared with copies of the old definition.
	old, err := json.Marshal(d)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(old, &merged); err != nil {
		return err
	}
	maps.Copy(merged, given)
	whole, err := json.Marshal(merged)
	if err != nil {
		return err
	}
	var updated Definition
	if err := decodeStrictly(whole, &updated); err != nil {
		return err
	}
	*d = updated.withDefaults()
	return nil
}

// decodeStrictly refuses unknown keys, and words its errors without Go's types.
func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{
			reflect.Slice: "a list", reflect.String: "a string", reflect.Bool: "true or false",
			reflect.Map: "an object", reflect.Struct: "an object",
		}[wrong.Type.Kind()]
		if wanted == "" {
			wanted = "a whole number"
		}
		return fmt.Errorf("%s: expected %s, found this %.80s", wrong.Field, wanted, wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("%.200s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if decoder.More() {
		return errors.New("there is more after the JSON object")
	}
	return nil
}

func (d Definition) withDefaults() Definition {
	if d.TimeoutMS == 0 {
		d.TimeoutMS = int(defaultTimeout.Milliseconds())
	}
	for _, list := range []*[]string{&d.HasAll, &d.IncludeResources, &d.RunsAfter, &d.RunsBefore} {
		if *list == nil {
			*list = []string{}
		}
	}
	return d
}

func (d Definition) timeout() time.Duration {
	return time.Duration(d.withDefaults().TimeoutMS) * time.Millisecond
}

// allReads is what the engine is told that the system reads.
func (d Definition) allReads() []string {
	var reads []string
	for _, name := range slices.Concat(d.HasAll, d.IncludeResources, d.Reads) {
		if !slices.Contains(reads, name) {
			reads = append(reads, name)
		}
	}
	return reads
}

// declare checks what the engine cannot, and returns the system without its work.
func (d Definition) declare() (engine.Dynamic, error) {
	var problems engine.Problems
	refuse := func(code, format string, args ...any) {
		problems = append(problems, engine.Problem{Code: code, Message: fmt.Sprintf(format, args...)})
	}
	if d.Name == "" {
		refuse("bad_system", `a system needs a name, such as "vision/detect"`)
	}
	if d.TimeoutMS < 0 || int64(d.TimeoutMS) > maxTimeout.Milliseconds() {
		refuse("bad_system", "%s has a timeout_ms of %d: use 1 to %d", d.Name, d.TimeoutMS, maxTimeout.Milliseconds())
	}
	all := slices.Concat(d.HasAll, d.IncludeResources, d.Reads, d.Recalls, d.Streams, d.Optional, d.Writes, d.On, d.RunsAfter, d.RunsBefore)
	if len(all)+len(d.Components) > maxNames {
		refuse("bad_system", "%s lists more than %d names: split it into several systems", d.Name, maxNames)
		return engine.Dynamic{}, problems
	}
	system := engine.Dynamic{Definition: engine.Definition{
		Name: d.Name, HasAll: d.HasAll, Reads: d.allReads(), Recalls: d.Recalls, Streams: d.Streams,
		Optional: d.Optional, Writes: d.Writes,
		Schedule: engine.Schedule{
			Async: true, Timeout: d.timeout(), On: d.On, After: d.RunsAfter, Before: d.RunsBefore, Priority: d.Priority,
		},
	}, Settings: d.settings}
	if len(d.On)+len(system.Definition.Reads)+len(d.Streams) == 0 {
		system.Definition.On = []string{engine.Clock}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Components)) {
		component, err := engine.ComponentFromSchema(name, d.Components[name])
		if err != nil {
			refuse("bad_component", "%v", err)
		}
		system.Components = append(system.Components, component)
	}
	if len(problems) > 0 {
		return engine.Dynamic{}, problems
	}
	return system, nil
}

// mismatch says how the reads and writes that a worker declares differ from d's. Schedules
// are not compared: the robot's applies.
func (d Definition) mismatch(own Definition) error {
	same := func(a, b string) bool { return shortname.Fits(a, b) || shortname.Fits(b, a) }
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(a string) bool {
			return !slices.ContainsFunc(all, func(b string) bool { return same(a, b) })
		})
	}
	for _, list := range []struct {
		key          string
		ours, theirs []string
	}{
		{"has_all", d.HasAll, own.HasAll}, {"include_resources", d.IncludeResources, own.IncludeResources},
		{"reads", d.Reads, own.Reads}, {"recalls", d.Recalls, own.Recalls},
		{"streams", d.Streams, own.Streams}, {"writes", d.Writes, own.Writes},
	} {
		if !within(list.ours, list.theirs) || !within(list.theirs, list.ours) {
			return fmt.Errorf("the robot has %s with %s %v, and this worker declares %.500v: restart the robot with the same file, or update the system through the API",
				d.Name, list.key, list.ours, list.theirs)
		}
	}
	return nil
}
