package robot

import (
	"path/filepath"
	"reflect"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/logic/route"
)

// stockNames tells the dashboard which of cognet's own components do not have their usual names.
func (r *Robot) stockNames() map[string]string {
	const module = "github.com/cognet-robot/cognet/"
	names := map[string]string{}
	for _, c := range r.world.Components() {
		if pkg := c.Type.PkgPath(); !strings.HasPrefix(pkg, module+"types/") && !strings.HasPrefix(pkg, module+"internal/logic/") {
			continue
		}
		usual := engine.ComponentOf(reflect.Zero(c.Type).Interface()).Name
		if table, err := r.world.Table(usual); err != nil || table.Component().Type != c.Type {
			names[usual] = c.Name
		}
	}
	return names
}

// surroundings tells the dashboard how to draw what the robot sees. It is nil if there is nothing to show.
func (r *Robot) surroundings() *coordinator.Surroundings {
	sensors := r.config.rangeSensors()
	if r.config.Avoid == nil && len(sensors) == 0 {
		return nil
	}
	s := &coordinator.Surroundings{Lidars: []coordinator.Lidar{}, RangeSensors: []coordinator.Lidar{}}
	for _, d := range sensors {
		mounted := coordinator.Lidar{Name: d.Key, X: d.Mount.X, Y: d.Mount.Y, Yaw: d.Mount.Yaw}
		if d.Measures().Type == scanType {
			s.Lidars = append(s.Lidars, mounted)
		} else {
			s.RangeSensors = append(s.RangeSensors, mounted)
		}
	}
	if a := r.config.Avoid; a != nil {
		s.Avoids, s.Radius, s.Polygon = true, a.Radius, a.Polygon
	}
	return s
}

// routeFacts tells the dashboard how to give the robot a route. It is nil if the robot can follow none.
func (r *Robot) routeFacts() *coordinator.Routing {
	if r.config.Drive == nil || r.route == "" {
		return nil
	}
	facts := &coordinator.Routing{OtherSources: []string{}, Followers: []string{}}
	own := r.nameInWorld(reflect.TypeFor[route.Command]())
	for _, name := range r.autoCommands {
		if name != own {
			facts.OtherSources = append(facts.OtherSources, name)
		}
	}
	facts.Followers = append(facts.Followers, r.config.followers()...)
	return facts
}

// servedRecordings tells the API where the recordings are.
func (r *Robot) servedRecordings() coordinator.Recordings {
	return coordinator.Recordings{Dir: r.recordingsDir(), Current: func() (name string, enabled bool) {
		if files := r.Recordings(); len(files) > 0 {
			name = filepath.Base(files[len(files)-1])
		}
		return name, partOf[*recordingPart](r).recorder != nil
	}}
}

func (r *Robot) recordingsDir() string {
	if dir := r.config.Record.Dir; dir != "" && r.options.StateDir == "" {
		return dir
	}
	return filepath.Join(r.stateDir(), "recordings")
}
