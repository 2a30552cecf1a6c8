package robot

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/bridge"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/alike"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

// maxListed is the most components in one of the config's lists of sources or requests.
const maxListed = 32

// addSources returns the components that may drive the base, best first.
func (a *assembly) addSources() []engine.Component {
	if a.config.Drive == nil {
		a.markOwnNames(a.config.hasNameOf)
		return nil
	}
	a.declareLater(drive.Source{}, true)
	for _, name := range a.config.Drive.Sources {
		a.sources = append(a.sources, engine.Component{Name: name})
	}
	if len(a.sources) == 0 {
		a.sources = []engine.Component{engine.ComponentOf(drive.Auto{})}
	}
	a.addRoute()
	return a.sources
}

// resolveListed finds the components that the config lists as sources and requests. If it
// returns false, the world would only report the same faults again, without their place.
func (r *Robot) resolveListed(a *assembly, components []engine.Component) bool {
	before := len(r.problems)
	r.driveSources = resolveList(r, components, "drive.sources", a.sources, checkDriveSource)
	r.requests = resolveList(r, components, "safety.requests", r.config.listedRequests(), alike.Check[safety.Request])
	r.autoCommands = slices.Concat(r.driveSources, r.resolveJointSources(components))
	return len(r.problems) == before
}

// resolveList returns the full names of the components under a key. Check says why a type does not belong there.
func resolveList(r *Robot, components []engine.Component, key string, listed []engine.Component, check func(reflect.Type) error) (names []string) {
	for i, entry := range listed {
		if entry.Type != nil {
			names = append(names, nameOfType(components, entry.Type))
			continue
		}
		if i >= maxListed {
			r.report(key, fmt.Sprintf("it lists more than %d components: let one system choose among some of them", maxListed))
			break
		}
		at := fmt.Sprintf("%s[%d]", key, i)
		c, found := r.findComponent(components, at, entry.Name)
		if !found {
			continue
		}
		if err := check(c.Type); err != nil {
			r.report(at, fmt.Sprintf("%s %v", c.Name, err))
		} else if slices.Contains(names, c.Name) {
			r.report(at, c.Name+" is listed twice: remove one")
		}
		names = append(names, c.Name)
	}
	return names
}

func checkDriveSource(t reflect.Type) error {
	switch t {
	case reflect.TypeFor[drive.Teleop]():
		return errors.New("is always above every source, and needs no safety/auto: take it off this list")
	case routeType:
		return errors.New("is given its place once, by its full name: write that")
	case reflect.TypeFor[drive.Twist]():
		return errors.New("is what the sources come to, so it cannot be one: take it off this list")
	}
	return alike.Check[drive.Auto](t)
}

// writerOf returns what writes a component of the finished world, which is empty if nothing
// does, and whether that keeps writing. A starting value is written once, before the first stop ends.
func (r *Robot) writerOf(name string) (writer string, live bool) {
	for _, c := range r.world.Components() {
		if c.Name == name {
			writer = c.WrittenBy
		}
	}
	return writer, writer != "" && writer != "config"
}

func (r *Robot) isWritten(name string) bool {
	if name == r.routeCommand {
		return r.hasRoute()
	}
	_, live := r.writerOf(name)
	return live
}

// checkSources warns of a source that can never drive, and of wheels that nothing does.
func (r *Robot) checkSources() {
	r.warnOfLooseWheels()
	d := r.config.Drive
	if d == nil {
		return
	}
	for i := range d.Sources {
		if name := r.driveSources[i]; name == r.routeCommand && !r.hasRoute() {
			r.warn(fmt.Sprintf("drive.sources[%d]", i), r.route+" can never drive, since nothing gives a route: put one under world.self, list it under inputs, or take it off this list")
		} else if !r.isWritten(name) {
			r.warn(fmt.Sprintf("drive.sources[%d]", i), name+" can never drive, since nothing keeps writing it: add its writer, list it under inputs, or take it off this list")
		}
	}
	for _, name := range append(slices.Clip(r.driveSources), r.route) {
		if writer, _ := r.writerOf(name); writer == bridge.Writer && !r.config.importsToSelf(name) {
			r.warn("mqtt.import", name+" can never drive, since it is read only on self: give its import entity: self, and a topic without +")
		}
	}
	if writer, live := r.writerOf("drive/auto"); live && !slices.Contains(r.driveSources, "drive/auto") {
		r.warn("drive.sources", fmt.Sprintf("%s writes drive/auto, which can never drive, since it is not on this list: add it", writer))
	}
	if !r.isWritten("drive/teleop") && !slices.ContainsFunc(r.driveSources, r.isWritten) {
		r.warn("drive", "nothing drives these wheels: list drive/teleop under inputs, or add a system or a behaviour that writes "+r.driveSources[0])
	}
}

// importsToSelf reports whether some import writes a component on that entity.
func (c *Config) importsToSelf(component string) bool {
	for _, from := range c.MQTT.Import {
		if engine.Entity(from.Entity) == engine.Self && !strings.Contains(from.Topic, "+") && shortname.Fits(from.Component, component) {
			return true
		}
	}
	return false
}

// warnOfLooseWheels names the powered wheels that are no part of the base, and so are always told to stand still.
func (r *Robot) warnOfLooseWheels() {
	var groups []base.Group
	if b := r.config.geometry(); b != nil {
		groups = b.Groups()
	}
	for _, controller := range sortedKeys(r.config.Motors) {
		var loose []string
		joints := r.config.Motors[controller].Joints
		for _, key := range sortedKeys(joints) {
			inBase := slices.ContainsFunc(groups, func(g base.Group) bool { return slices.Contains(g.Wheels, key) })
			if mode := joints[key].Mode; !inBase && (mode == motor.Velocity || mode == motor.Duty) {
				loose = append(loose, key)
			}
		}
		if len(loose) > 0 {
			r.warn("motors."+controller+".joints", fmt.Sprintf("nothing drives %s, since only the wheels of the base turn: list each under drive, or give it mode: passive", strings.Join(loose, " and ")))
		}
	}
}
