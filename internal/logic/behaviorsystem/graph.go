package behaviorsystem

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/behavior"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/gnss"
	"github.com/cognet-robot/cognet/types/joint"
	ranging "github.com/cognet-robot/cognet/types/range"
	"github.com/cognet-robot/cognet/types/safety"
)

// Graph is the robot around the behaviours. An earlier version of their own system in it is ignored.
type Graph struct {
	Systems    []engine.Definition
	Components []engine.Component
	Outside    map[string]string // by component, its writer if that is not a system
	Constants  []string          // components with starting values
}

// readings are known by their types, since a user's own component may have one of their names.
var readings = []reflect.Type{reflect.TypeFor[ranging.Scan](), reflect.TypeFor[ranging.Distance](), reflect.TypeFor[gnss.Fix]()}

// stockTypes starts the import path of every stock component's type.
var stockTypes = path.Dir(reflect.TypeFor[drive.Auto]().PkgPath()) + "/"

// writable lists the stock components of motion and safety that a rule may write.
var writable = []reflect.Type{reflect.TypeFor[drive.Auto](), reflect.TypeFor[joint.Auto](), reflect.TypeFor[safety.Request](), reflect.TypeFor[drive.Route]()}

// describe adds what is known of a stock component.
func describe(c engine.Component) behavior.Component {
	folder, _, _ := strings.Cut(c.Name, "/")
	d := behavior.Component{Name: c.Name, Type: c.Type, Position: c.Name == "body/pose"}
	d.PerDevice = slices.Contains([]string{"joint", "vision", "device"}, folder) ||
		slices.Contains([]string{"body/imu", "safety/button", "power/supply"}, c.Name) || slices.Contains(readings, c.Type)
	// These are read-only even on a robot where nothing writes them, or a rule could bypass
	// the guard or a person's command.
	isStock := strings.HasPrefix(c.Type.PkgPath(), stockTypes)
	if isStock && slices.Contains([]string{"drive", "joint", "safety"}, folder) && !slices.Contains(writable, c.Type) {
		d.ReadOnly = "they steer through drive/auto and joint/auto, below teleop and the stop"
	}
	return d
}

func (g Graph) schema(entities []string) behavior.Schema {
	writers := map[string]string{}
	for _, d := range g.others() {
		for _, name := range d.Writes {
			writers[name] = d.Name
		}
	}
	schema := behavior.Schema{Entities: entities}
	for _, c := range append(slices.Clip(g.Components), engine.ComponentOf(behavior.Position{})) {
		d, writer := describe(c), writers[c.Name]
		if writer == "" {
			writer = g.Outside[c.Name]
		}
		d.Unwritten = writer == "" && !slices.Contains(g.Constants, c.Name)
		if writer != "" && d.ReadOnly == "" {
			d.ReadOnly = writer + " writes it, and a component has one writer"
		}
		schema.Components = append(schema.Components, d)
	}
	return schema
}

func (g Graph) others() []engine.Definition {
	return slices.DeleteFunc(slices.Clone(g.Systems), func(d engine.Definition) bool { return d.Name == Name })
}

// declare reads what comes before the behaviours in the tick, and recalls what comes after.
func (g Graph) declare(slots []behavior.Slot) engine.Definition {
	d := engine.Definition{Name: Name, Schedule: engine.Schedule{On: []string{engine.Clock}}}
	for _, slot := range slots {
		if slot.Written {
			d.Writes = append(d.Writes, slot.Name)
		}
	}
	later := g.downstream(d.Writes)
	for _, slot := range slots {
		switch {
		case slot.Written, slot.Read && later[slot.Name]: // alive() also looks at what is only written
			d.Recalls = append(d.Recalls, slot.Name)
		case slot.Read:
			d.Reads = append(d.Reads, slot.Name)
		}
		if slot.Optional {
			d.Optional = append(d.Optional, slot.Name)
		}
	}
	return d
}

// downstream returns the components that the behaviours write, and those of every system that must follow them.
func (g Graph) downstream(writes []string) map[string]bool {
	components, systems := map[string]bool{}, map[string]bool{}
	var follow func(engine.Definition)
	follow = func(from engine.Definition) {
		systems[from.Name] = true
		// Async and lagged writes land before the first system of a tick, so they order nothing.
		var written []string
		if !from.Async && from.Lag == 0 {
			written = from.Writes
		}
		for _, name := range written {
			components[name] = true
		}
		for _, d := range g.Systems {
			waits := slices.ContainsFunc(written, func(name string) bool { return waitsFor(d, name) })
			if !systems[d.Name] && (waits || slices.Contains(d.After, from.Name) || slices.Contains(from.Before, d.Name)) {
				follow(d)
			}
		}
	}
	follow(engine.Definition{Name: Name, Writes: writes})
	return components
}

func waitsFor(d engine.Definition, component string) bool {
	return slices.Contains(d.Reads, component) || slices.Contains(d.Streams, component) ||
		slices.Contains(d.On, component) && !slices.Contains(d.Recalls, component)
}
