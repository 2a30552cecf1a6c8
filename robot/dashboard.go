package robot

import (
	"path/filepath"
	"reflect"

	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/logic/route"
	"github.com/cognet-robot/cognet/types/drive"
	ranging "github.com/cognet-robot/cognet/types/range"
)

// surroundings tells the dashboard how to draw what the robot sees. It is nil if there is nothing to show.
func (r *Robot) surroundings() *coordinator.Surroundings {
	sensors := r.config.rangeSensors()
	if r.config.Avoid == nil && len(sensors) == 0 {
		return nil
	}
	s := &coordinator.Surroundings{
		Component: r.nameInWorld(scanType), Lidars: []coordinator.Lidar{},
		Distance: r.nameInWorld(reflect.TypeFor[ranging.Distance]()), RangeSensors: []coordinator.Lidar{},
	}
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
	facts := &coordinator.Routing{
		Component: r.route, Progress: r.nameInWorld(reflect.TypeFor[drive.Progress]()), OtherSources: []string{}, Followers: []string{},
	}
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
