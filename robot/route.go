package robot

import (
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/route"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/types/drive"
)

var (
	routeType        = reflect.TypeFor[drive.Route]()
	routeCommandType = reflect.TypeFor[route.Command]()
)

// addRoute adds the follower of drive/route, and its command to the sources: in the place
// that the config's list gives the route, or else last. A robot has it whether or not anything
// gives a route yet, since a worker or an edited behaviour may do so later.
func (a *assembly) addRoute() {
	b := a.config.geometry()
	if b == nil || a.config.predatesRoutes {
		return
	}
	a.declareLater(drive.Route{}, true)
	a.declareLater(drive.Progress{}, true)
	a.declareLater(route.Command{}, false)
	a.declareLater(route.Trip{}, false)
	a.addLater(route.Name, route.New(route.Settings{
		Drive: base.Config(*a.config.Drive), Base: b, SteerTime: a.config.steerTime(), NoEncoders: a.config.lacksEncoders(b),
	}))

	command, listedAs := engine.ComponentOf(route.Command{}), nameOfType(a.engine.Components, routeType)
	if i := slices.IndexFunc(a.sources, func(c engine.Component) bool { return c.Name == listedAs }); i >= 0 {
		a.sources[i] = command
	} else {
		a.sources = append(a.sources, command)
	}
}

// steerTime is how many seconds a car's steering takes from lock to lock, or 0 if the config does not tell.
func (c *Config) steerTime() float64 {
	if speed := c.joints()[c.Drive.Steering].MaxSpeed; speed > 0 {
		return 2 * c.Drive.MaxSteer / speed
	}
	return 0
}

// lacksEncoders reports whether some group of the base's joints has none, so that odometry goes by the commands.
func (c *Config) lacksEncoders(b base.Base) bool {
	joints := c.joints()
	return slices.ContainsFunc(b.Groups(), func(g base.Group) bool {
		return !slices.ContainsFunc(g.Wheels, func(key string) bool { return joints[key].CountsPerTurn != 0 })
	})
}

// resolveRoute notes the names that the route and its command have come to have, and checks the config's own route.
func (r *Robot) resolveRoute(components []engine.Component, start []engine.Row) {
	r.routeCommand = nameOfType(components, routeCommandType)
	if r.routeCommand == "" {
		return
	}
	r.route = nameOfType(components, routeType)
	for _, row := range start {
		given, isRoute := row.Value.(*drive.Route)
		if !isRoute {
			continue
		}
		key := "world." + string(row.Entity) + "." + row.Component
		if row.Entity != engine.Self {
			r.report(key, "only the route of the entity self is followed: put it under world.self")
		} else if problem := route.Problem(*given); problem != "" {
			r.report(key, problem)
		}
	}
}

// hasRoute reports whether anything gives the finished world a route. The config counts, though it writes only once.
func (r *Robot) hasRoute() bool {
	writer, _ := r.writerOf(r.route)
	return writer != ""
}
