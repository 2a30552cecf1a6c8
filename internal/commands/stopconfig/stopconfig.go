// Package stopconfig reads from a config what it takes to reach its motors,
// whatever else is wrong with the file. Reporting the mistakes is left to
// robot.Load.
package stopconfig

import (
	"fmt"
	"iter"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/robot"
)

const (
	// unknown stands for an id or an address that cannot be read. No protocol has it.
	unknown = math.MinInt32
	// unknownBus stands for a bus whose name cannot be read. No board has it.
	unknownBus = "(unreadable)"
	// maxReadings bounds the ways in which one controller is tried.
	maxReadings = 16
	// unlisted is the key of a joint that stands for those which a line that had
	// to be left out may have listed.
	unlisted = "(any joint on an unreadable line)"
)

// Robot is what could be read of a config.
type Robot struct {
	Controllers []Controller
	// Gaps say what could not be read, and may have listed motors.
	Gaps []string

	// How to find the robot and its API, if it is running.
	Name     string // empty if the config gives none
	StateDir string
	API      robot.API
}

// Controller is one entry under motors.
type Controller struct {
	Key string
	// Readings are what the entry may mean, the likeliest first. There is more
	// than one if its place or its baud rate is in doubt. All have the same joints.
	Readings []motor.Config
}

// Read reads a config file, with those that it extends. Each override is "key=value".
func Read(path string, overrides []string, parts catalog.Catalog) Robot {
	var r reader
	return r.robot(r.file(path, 0), overrides, parts)
}

// reader collects the gaps.
type reader struct{ gaps []string }

func (r *reader) gap(format string, args ...any) {
	r.gaps = append(r.gaps, fmt.Sprintf(format, args...))
}

func (r *reader) robot(root *yamlfile.Node, overrides []string, parts catalog.Catalog) Robot {
	for _, override := range overrides {
		key, value, hasValue := strings.Cut(override, "=")
		key = strings.TrimSpace(key)
		if hasValue && len(root.Set(key, value)) > 0 && strings.HasPrefix(key, "motors") {
			r.gap("--set %s cannot be applied", key)
		}
	}
	_ = root.Expand(os.LookupEnv) // a value whose variable is not set fails to decode
	found := Robot{StateDir: "state"}
	_ = yamlfile.Decode(root.Get("api"), &found.API) // what is sound of it is enough to try
	if dirs := decoded[string](valuesOf[robot.Config](root, "state_dir")); len(dirs) > 0 {
		found.StateDir = dirs[0]
	}
	if names := decoded[string](valuesOf[robot.Config](root, "name")); len(names) > 0 {
		found.Name = names[0]
	}
	incomplete := len(r.gaps) > 0
	for _, motors := range valuesOf[robot.Config](root, "motors") {
		for key, section := range r.entries(motors) {
			found.Controllers = append(found.Controllers, Controller{key, r.readings(section, incomplete, parts)})
		}
	}
	slices.SortStableFunc(found.Controllers, func(a, b Controller) int { return strings.Compare(a.Key, b.Key) })
	found.Gaps = r.gaps
	return found
}

func (r *reader) readings(section *yamlfile.Node, incomplete bool, parts catalog.Catalog) (all []motor.Config) {
	var c motor.Config
	_ = yamlfile.Decode(section, &c) // a user's own Stop may want any of the keys that are sound
	c.Joints = r.joints(section)
	if incomplete || len(c.Joints) == 0 {
		c.Joints[unlisted] = motor.Joint{ID: unknown}
	}
	spec := closestProtocol(decoded[string](valuesOf[motor.Config](section, "protocol")), parts)
	if spec.Name != "" {
		c.Protocol = spec.Name
	}
	all = []motor.Config{c}
	all = eachOf(all, bauds(valuesOf[motor.Config](section, "baud"), spec), func(c *motor.Config, baud int) { c.Baud = baud })
	all = eachOf(all, decoded[string](valuesOf[motor.Config](section, "port")), func(c *motor.Config, port string) { c.Port = port })
	all = eachOf(all, decodedOr(valuesOf[motor.Config](section, "bus"), unknownBus), func(c *motor.Config, bus string) { c.Bus = bus })
	return eachOf(all, decodedOr(valuesOf[motor.Config](section, "address"), unknown), func(c *motor.Config, address int) { c.Address = address })
}

// eachOf tries every reading with every value that a key may have. With no value, they stay as they are.
func eachOf[T any](readings []motor.Config, values []T, set func(*motor.Config, T)) (all []motor.Config) {
	if len(values) == 0 {
		return readings
	}
	for _, c := range readings {
		for _, value := range values {
			set(&c, value)
			if len(all) < maxReadings {
				all = append(all, c)
			}
		}
	}
	return all
}

// decodedOr gives unreadable for a key that is given and has no sound value. Its
// default will not do, because another device may be there.
func decodedOr[T any](given []*yamlfile.Node, unreadable T) []T {
	values := decoded[T](given)
	if len(given) > 0 && len(values) == 0 {
		return []T{unreadable}
	}
	return values
}

// closestProtocol accepts a misspelling. It never guesses further, because
// some boards take another protocol's bytes for an order to move.
func closestProtocol(given []string, parts catalog.Catalog) motor.Spec {
	for _, name := range given {
		if _, known := parts.Find(catalog.Motors, name); !known {
			name = suggest.Closest(name, parts.In(catalog.Motors).Names())
		}
		if spec := parts.MotorSpec(name); spec.Name != "" {
			return spec
		}
	}
	return motor.Spec{}
}

// bauds returns the rates that are given or, if none is a rate, the protocol's usual ones.
func bauds(given []*yamlfile.Node, spec motor.Spec) []int {
	rates := slices.DeleteFunc(decoded[int](given), func(baud int) (refused bool) {
		(&motor.Config{Baud: baud}).Check(func(key, _ string) { refused = refused || key == "baud" })
		return refused
	})
	switch {
	case len(rates) > 0:
		return rates
	case len(given) > 0 && len(spec.Bauds) > 0:
		return spec.Bauds
	}
	return []int{0} // the default
}

func (r *reader) joints(section *yamlfile.Node) map[string]motor.Joint {
	joints := map[string]motor.Joint{}
	for _, list := range valuesOf[motor.Config](section, "joints") {
		for key, node := range r.entries(list) {
			var j motor.Joint
			problems := yamlfile.Decode(node, &j)
			// A sound joint may leave out its id, if that is zero.
			j.ID = onlyNumber(valuesOf[motor.Joint](node, "id"), len(problems) > 0)
			j.Address = onlyNumber(valuesOf[motor.Joint](node, "address"), false)
			for _, taken := joints[key]; taken; _, taken = joints[key] {
				key += again
			}
			joints[key] = j
		}
	}
	return joints
}

// onlyNumber returns the one number that a key is given, zero if the key may be
// and is absent, and otherwise unknown.
func onlyNumber(given []*yamlfile.Node, required bool) int {
	switch numbers := slices.Compact(decoded[int](given)); {
	case len(numbers) == 1:
		return numbers[0]
	case len(given) == 0 && !required:
		return 0
	}
	return unknown
}

// entries visits a map's values by key, or a list's as if it had been the map
// that was wanted.
func (r *reader) entries(n *yamlfile.Node) iter.Seq2[string, *yamlfile.Node] {
	return func(yield func(string, *yamlfile.Node) bool) {
		if n.Kind == yamlfile.Scalar {
			r.gap("%s is a single value, and lists nothing", n.Key())
		}
		keys, values := slices.Clone(n.Keys), slices.Clone(n.Values)
		for i, item := range n.Items {
			if len(item.Values) == 1 && item.Values[0].Kind == yamlfile.Map { // "- left: {id: 1}"
				keys, values = append(keys, item.Keys[0]), append(values, item.Values[0])
			} else {
				keys, values = append(keys, fmt.Sprintf("[%d]", i)), append(values, item)
			}
		}
		for i, key := range keys {
			removed := values[i].Kind == yamlfile.Null && values[i].Text != ""
			if !removed && !yield(key, values[i]) {
				return
			}
		}
	}
}

// valuesOf returns every value that a Section gives for a key, even if the key
// is repeated or misspelt.
func valuesOf[Section any](n *yamlfile.Node, key string) (values []*yamlfile.Node) {
	known := keysOf[Section]()
	for i, given := range n.Keys {
		given, _, _ = strings.Cut(given, again)
		if n.Values[i].Kind != yamlfile.Null && suggest.Closest(given, known) == key {
			values = append(values, n.Values[i])
		}
	}
	return values
}

func keysOf[Section any]() []string {
	keys := []string{"extends"} // it is no field, because Load removes it
	for _, f := range yamlfile.Fields(reflect.TypeFor[Section]()) {
		keys = append(keys, f.Key)
	}
	return keys
}

// decoded returns those values that are a T.
func decoded[T any](nodes []*yamlfile.Node) (values []T) {
	for _, n := range nodes {
		var value *T // it stays nil, with no problem, for a variable that is not set
		if len(yamlfile.Decode(n, &value)) == 0 && value != nil {
			values = append(values, *value)
		}
	}
	return values
}
