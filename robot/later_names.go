package robot

import (
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/route"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/types/drive"
)

// Some stock systems and components are younger than some users' programs. Where such a
// program has one of their names, it keeps it, and ours takes its asideName.

// declareLater adds such a component, given by a value of its type. It must come before any
// system that uses the type. Refer to it by that type, since its name may yet change.
func (a *assembly) declareLater(value any, exported bool) {
	ours := engine.ComponentOf(value)
	ours.Exported = exported
	if i := slices.IndexFunc(a.engine.Components, func(c engine.Component) bool { return c.Type == ours.Type }); i >= 0 {
		a.engine.Components[i].Exported = a.engine.Components[i].Exported || exported // the program registered it itself
		a.laterTypes = append(a.laterTypes, ours.Type)
		return
	}
	if a.config.hasNameOf(ours) {
		ours.Name = asideName(ours.Name)
	}
	a.engine.Components = append(a.engine.Components, ours)
	a.laterTypes = append(a.laterTypes, ours.Type)
}

// hasNameOf reports whether the Go program, or the one that made a recording, gives a component's name to another type.
func (c *Config) hasNameOf(ours engine.Component) bool {
	aside := engine.Component{Name: asideName(ours.Name), Type: ours.Type}
	_, own := engine.Describe(engine.Options{Components: append(slices.Clip(c.extensions.Components), aside)}, c.extensions.Systems...)
	return slices.Contains(c.recordedOwn, ours.Name) || slices.ContainsFunc(own, func(c engine.Component) bool { return c.Name == ours.Name })
}

// markOwnNames is for a robot without wheels. The engine knows that a name such as drive/source is the
// user's, and so wins the short name from joint/source, only by finding ours aside. So where isOwn
// says that the user has such a name, ours is declared too, though nothing uses it.
func (a *assembly) markOwnNames(isOwn func(ours engine.Component) bool) {
	for _, value := range []any{drive.Source{}, drive.Progress{}} {
		if ours := engine.ComponentOf(value); nameOfType(a.engine.Components, ours.Type) == "" && isOwn(ours) {
			a.engine.Components = append(a.engine.Components, engine.Component{Name: asideName(ours.Name), Type: ours.Type})
			a.laterTypes = append(a.laterTypes, ours.Type)
		}
	}
}

// addLater adds such a system.
func (a *assembly) addLater(name string, system engine.System) {
	if slices.Contains(a.config.recordedOwn, name) || slices.Contains(a.config.ownSystemNames(), name) {
		name = asideName(name)
	}
	a.add(engine.Named(name, system))
	a.laterSystems = append(a.laterSystems, name)
}

// laterNames lists the names that those two gave, for a recording to keep.
func (a *assembly) laterNames() []string {
	names := slices.Clone(a.laterSystems)
	for _, c := range a.engine.Components {
		if slices.Contains(a.laterTypes, c.Type) {
			names = append(names, c.Name)
		}
	}
	return names
}

// nameOfType returns the name of the component that has a Go type, or "" if there is none.
func nameOfType(components []engine.Component, t reflect.Type) string {
	if i := slices.IndexFunc(components, func(c engine.Component) bool { return c.Type == t }); i >= 0 {
		return components[i].Name
	}
	return ""
}

// hadLater reports whether a recording was made with one of those, under its usual name or aside.
func hadLater(header *recording.Header, name string) bool {
	return slices.Contains(header.Later, name) || slices.Contains(header.Later, asideName(name))
}

// takeRecordedNames makes ours give way to the names that the recording program had, even where
// this program lacks them, and leaves out what that program was too old to have.
func (c *Config) takeRecordedNames(header *recording.Header, components []recording.Component) {
	names := slices.Clone(header.Started)
	for _, component := range components {
		names = append(names, component.Name)
	}
	c.recordedOwn = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(header.Later, name) })
	c.predatesRoutes = !hadLater(header, route.Name)
	c.earlierArm = c.Joints == nil && !hadLater(header, "joint/source") // a replay may be asked to try a joints section
}
