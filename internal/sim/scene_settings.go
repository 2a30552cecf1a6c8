package sim

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/scenery/plane"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

const (
	maxWalls, maxObstacles = 256, 64
	// floorSize is the furthest that an obstacle may be put, in metres, and the clearance if none is nearer.
	floorSize = 1000
	// bareRadius is that of a robot without wheels, in metres.
	bareRadius = 0.1
)

// Obstacle is round. It stands on the floor or moves over it, or is a part of the robot.
type Obstacle struct {
	X       float64       `yaml:"x" min:"-1000" max:"1000" doc:"Metres ahead of where the robot starts."`
	Y       float64       `yaml:"y" min:"-1000" max:"1000" doc:"Metres to the left of it."`
	Radius  float64       `yaml:"radius" min:"0.001" max:"10" doc:"Its radius in metres."`
	VX      float64       `yaml:"vx" min:"-30" max:"30" doc:"Its speed along x, in m/s."`
	VY      float64       `yaml:"vy" min:"-30" max:"30" doc:"Its speed along y, in m/s."`
	For     time.Duration `yaml:"for" min:"1ms" max:"24h" doc:"How long it moves before it stands; by default for ever."`
	Absent  bool          `yaml:"absent" doc:"It is there only while a scenario's fault \"appear\" lasts."`
	Carried bool          `yaml:"carried" doc:"It is a part of the robot, such as a mast, which sensors see and nothing hits."`
}

// SetDefaults implements the hook of yamlfile.
func (o *Obstacle) SetDefaults() { o.Radius = 0.15 }

// Check implements the hook of yamlfile.
func (o *Obstacle) Check(report func(key, problem string)) {
	if o.Carried && (o.VX != 0 || o.VY != 0) {
		report("carried", "a part of the robot moves only with it: remove vx and vy, or carried")
	}
}

func (s Settings) checkScene(section *yamlfile.Node) (problems yamlfile.Problems) {
	if len(s.Obstacles) > maxObstacles {
		problems.Add(section.Find("obstacles").Problem("there may be %d obstacles at most", maxObstacles))
	}
	if len(s.Tags) > maxTags {
		problems.Add(section.Find("tags").Problem("there may be %d tags at most", maxTags))
	}
	if len(s.Walls) > maxWalls {
		problems.Add(section.Find("walls").Problem("there may be %d walls at most", maxWalls))
		return problems
	}
	for i, w := range s.Walls {
		if problem := wallProblem(w); problem != "" {
			problems.Add(section.Find("walls").Elements()[i].Problem("wall %d %s", i+1, problem))
		}
	}
	return problems
}

func wallProblem(w []float64) string {
	if len(w) != 4 {
		return "is not four numbers: write its ends as [x1, y1, x2, y2] in a list of walls, such as [[2, -1, 2, 1]]"
	}
	for _, metres := range w {
		if !(math.Abs(metres) <= floorSize) {
			return "ends over 1000 m from where the robot starts: give it in metres"
		}
	}
	if w[0] == w[2] && w[1] == w[3] {
		return "ends where it begins: write [x1, y1, x2, y2], or put a post under sim.obstacles"
	}
	return ""
}

// outlineOf returns a shape that just holds a base's wheels.
func outlineOf(d *emulate.Drive) plane.Outline {
	switch {
	case d == nil:
		return plane.Outline{Radius: bareRadius}
	case d.Steering != "": // its origin is on the rear axle
		back, front, side := -d.WheelRadius, d.Wheelbase+d.WheelRadius, max(d.Track/2, d.Wheelbase/3)
		return plane.Outline{Corners: []complex128{complex(front, side), complex(back, side), complex(back, -side), complex(front, -side)}}
	}
	return plane.Outline{Radius: math.Hypot(max(d.Track/2, d.BaseRadius), d.Wheelbase/2+d.WheelRadius)}
}
