package engine

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// declarer turns one system's struct into a node.
type declarer struct {
	checker *checker
	node    *node
}

// fieldTag is what a handle's `engine` tag says.
type fieldTag struct {
	optional bool
	depth    int
}

var handleType = reflect.TypeFor[handle]()

// declare makes a node, not yet bound to storage, or returns nil.
func (c *checker) declare(s System) *node {
	name := ""
	if n, ok := s.(named); ok {
		s, name = n.System, n.name
	}
	n := &node{lastRun: neverRan, def: &Definition{}}
	original := reflect.Indirect(reflect.ValueOf(s))
	if original.Kind() != reflect.Struct {
		c.problems.add("bad_system", "%T is not a struct: make a system a struct whose fields declare what it touches", s)
		return nil
	}
	if dynamic, ok := reflect.TypeAssert[Dynamic](original); ok {
		c.declareDynamic(n, dynamic, name)
		return n
	}
	n.def.Name = name
	if name == "" {
		n.def.Name = nameOf(original.Type())
	}
	private := reflect.New(original.Type())
	private.Elem().Set(original)
	n.system = private.Interface().(System)
	if scheduled, ok := n.system.(interface{ Schedule() Schedule }); ok {
		n.def.Schedule = scheduled.Schedule()
	}
	(&declarer{c, n}).fields(private.Elem())
	return n
}

func (c *checker) declareDynamic(n *node, d Dynamic, name string) {
	*n.def = d.Definition
	if name != "" {
		n.def.Name = name
	}
	for _, component := range d.Components {
		c.register(component)
	}
	if d.Settings != nil {
		n.settings.live = copyOf(reflect.ValueOf(d.Settings))
	}
	if d.Func != nil {
		n.system = dynamicFunc(d.Func)
	} else if !c.options.Replay {
		c.problems.add("bad_system", "%s has nothing to run: give it a Func", n.def.Name)
	}
	inputs := func(names []string) (made []*input) {
		for range names {
			made = append(made, &input{node: n})
		}
		return made
	}
	n.reads, n.recalls, n.streams = inputs(n.def.Reads), inputs(n.def.Recalls), inputs(n.def.Streams)
	for range n.def.Writes {
		n.writes = append(n.writes, &output{node: n})
	}
}

func (d *declarer) fields(v reflect.Value) {
	for i := range v.NumField() {
		field, value := v.Type().Field(i), v.Field(i)
		switch {
		case isHandle(field.Type) && value.CanSet():
			value.Addr().Interface().(handle).declare(d, d.tag(field))
		case field.Type.Kind() == reflect.Struct && !isHandle(field.Type):
			d.fields(value)
		case isHandle(field.Type):
			d.checker.problems.add("bad_system", "%s: the engine cannot fill in the unexported field %s: start its name with a capital", d.node.def.Name, field.Name)
		case holdsHandles(field.Type):
			d.checker.problems.add("bad_system", "%s: field %s holds handles in a %v: make each handle a field of its own", d.node.def.Name, field.Name, field.Type.Kind())
		}
	}
}

// isHandle excludes structs that only embed a handle.
func isHandle(t reflect.Type) bool {
	return t.PkgPath() == handleType.PkgPath() && reflect.PointerTo(t).Implements(handleType)
}

func holdsHandles(t reflect.Type) bool {
	return slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, t.Kind()) && isHandle(t.Elem())
}

func (d *declarer) tag(field reflect.StructField) (tag fieldTag) {
	for word := range strings.SplitSeq(field.Tag.Get("engine"), ",") {
		number, isDepth := strings.CutPrefix(word, "depth=")
		depth, err := strconv.Atoi(number)
		switch {
		case word == "":
		case word == "optional":
			tag.optional = true
		case isDepth && err == nil && depth != 0:
			tag.depth = depth
		default:
			d.checker.problems.add("bad_system", `%s: field %s has the unknown tag %q: use "optional" or "depth=N"`, d.node.def.Name, field.Name, word)
		}
	}
	return tag
}

func (d *declarer) input(inputs *[]*input, names *[]string, t reflect.Type, tag fieldTag) *input {
	name, def := d.checker.componentFor(t), d.node.def
	in := &input{node: d.node}
	*inputs, *names = append(*inputs, in), append(*names, name)
	if tag.optional {
		def.Optional = append(def.Optional, name)
	}
	if tag.depth != 0 {
		if def.Depths == nil {
			def.Depths = map[string]int{}
		}
		def.Depths[name] = tag.depth
	}
	return in
}

func (d *declarer) output(t reflect.Type) *output {
	out := &output{node: d.node}
	d.node.writes = append(d.node.writes, out)
	d.node.def.Writes = append(d.node.def.Writes, d.checker.componentFor(t))
	return out
}

func (d *declarer) service(t reflect.Type) (found any) {
	def := d.node.def
	def.Uses = append(def.Uses, t.String())
	for _, s := range d.checker.options.Services {
		if s == nil || !reflect.TypeOf(s).AssignableTo(t) {
			continue
		}
		if found != nil {
			d.checker.problems.add("ambiguous_name", "%s uses a %v, and both %T and %T are one: give only one of them", def.Name, t, found, s)
		}
		found = s
	}
	if found == nil && !d.checker.options.Replay {
		d.checker.problems.add("missing_service", "%s uses a %v, but no such service was given: add one to the robot's services", def.Name, t)
	}
	return found
}
