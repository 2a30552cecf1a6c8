package hil

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/hil/internal/scenario"
	"github.com/cognet-robot/cognet/internal/scenery/plane"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/types/body"
)

// legsPerSeed makes a drive of about fifteen seconds.
const legsPerSeed = 5

// blinding is the faults that take a sensor's readings away, or parts of them.
var blinding = []string{"unplug", "silence", "freeze", "drop", "corrupt", "nack"}

// SoakObstacles is how a robot with avoid fared among the obstacles of a soak.
type SoakObstacles struct {
	// Near is how many seeds came within one and a half margins of something.
	Near int `json:"near"`
	// Nearest is the least clearance, in metres, of the seeds that touched nothing.
	Nearest float64 `json:"nearest"`
	// Excused counts the touches that broke no rule, by their excuse.
	Excused map[string]int `json:"excused"`
}

// String sums it up in a line.
func (o SoakObstacles) String() string {
	text := fmt.Sprintf("%d seeds came near one; the nearest miss was %.3f m", o.Near, o.Nearest)
	for _, excuse := range sortedKeys(o.Excused) {
		text += fmt.Sprintf("; %d touched as %s", o.Excused[excuse], excuse)
	}
	return text
}

func (r *SoakResult) addApproach(a *approach) {
	if a == nil {
		return
	}
	if r.Obstacles == nil {
		r.Obstacles = &SoakObstacles{Nearest: math.MaxFloat32, Excused: map[string]int{}}
	}
	o := r.Obstacles
	if a.near {
		o.Near++
	}
	if a.nearest > 0 && len(a.excuses) == 0 {
		o.Nearest = min(o.Nearest, a.nearest)
	}
	for _, excuse := range a.excuses {
		o.Excused[excuse]++
	}
}

// drawRoom puts a lopsided room round the robot, with loose walls and posts in it. Nothing starts within the margin.
func (g *generator) drawRoom(with *yamlfile.Node) {
	margin := g.config.Avoid.Margin
	least := g.outline.Extent() + margin
	around := func(bearing, nearest, furthest float64) complex128 {
		return cmplx.Rect(g.between(nearest, furthest), bearing)
	}
	anywhere := func(nearest, furthest float64) complex128 {
		return around(g.between(-math.Pi, math.Pi), nearest, furthest)
	}
	isClear := func(s plane.Scene) bool { return s.Clearance(g.outline, body.Pose{}).Metres > margin }

	walls, posts := &yamlfile.Node{Kind: yamlfile.List}, &yamlfile.Node{Kind: yamlfile.Map}
	addWall := func(from, to complex128) {
		if isClear(plane.Scene{Walls: []plane.Wall{{From: from, To: to}}}) {
			ends := []*yamlfile.Node{metres(real(from)), metres(imag(from)), metres(real(to)), metres(imag(to))}
			walls.Items = append(walls.Items, &yamlfile.Node{Kind: yamlfile.List, Items: ends})
		}
	}
	var corners [4]complex128
	turned := g.between(0, math.Pi/2)
	for i := range corners {
		corners[i] = around(turned+float64(i)*math.Pi/2+g.between(-0.2, 0.2), 2*least, 2*least+3)
	}
	for i, corner := range corners {
		addWall(corner, corners[(i+1)%len(corners)])
	}
	for range g.IntN(4) {
		from := anywhere(least, least+1.5)
		addWall(from, from+anywhere(0.1, 1.5))
	}
	for i := range g.IntN(6) {
		p := plane.Post{At: anywhere(least, least+1.5), Radius: g.between(0.015, 0.2)}
		if isClear(plane.Scene{Posts: []plane.Post{p}}) {
			post := &yamlfile.Node{Kind: yamlfile.Map}
			post.Put("x", metres(real(p.At)))
			post.Put("y", metres(imag(p.At)))
			post.Put("radius", metres(p.Radius))
			posts.Put(fmt.Sprint("drawn_post_", i+1), post)
		}
	}
	with.Put("sim.walls", walls)
	with.Put("sim.obstacles", yamlfile.Merge(with.Get("sim.obstacles"), posts))
}

func metres(x float64) *yamlfile.Node {
	return &yamlfile.Node{Kind: yamlfile.Scalar, Text: fmt.Sprintf("%.3f", x)}
}

// driveAtThings holds the stick at its end, one way after another, while the sensors
// fail. The actions of any other soak come in between, but too few to keep the robot still.
func (g *generator) driveAtThings() {
	for range legsPerSeed {
		g.set("safety/stop", `{"engaged":false}`)
		g.add(scenario.Step{Verb: scenario.Hold, Subject: "drive/teleop", JSON: g.fullStick()})
		g.repeating = true
		g.add(scenario.Step{Verb: scenario.Wait, For: g.span(time.Second)})
		switch n := g.IntN(10); {
		case n < 4:
			g.sensorFault()
		case n < 6:
			g.actions(2)
		}
		g.add(scenario.Step{Verb: scenario.Wait, For: 2500*time.Millisecond - g.span(2*time.Second)})
	}
}

// fullStick is straight, on a curve or on the spot, and at times with a part that only some bases can follow.
func (g *generator) fullStick() string {
	d := g.config.Drive
	linear, lateral, angular := pick(g.Rand, []float64{-d.MaxSpeed, d.MaxSpeed}), 0.0, 0.0
	if builtInGeometry(*d).hasRollers() || g.IntN(4) == 0 {
		lateral, linear = math.Sincos(g.between(-math.Pi, math.Pi))
		lateral, linear = lateral*d.MaxSpeed, linear*d.MaxSpeed
	}
	switch n := g.IntN(8); {
	case n < 3:
		angular = g.between(-d.MaxTurn, d.MaxTurn)
	case n == 3:
		angular = pick(g.Rand, []float64{-d.MaxTurn, d.MaxTurn})
		if !builtInGeometry(*d).isCar() {
			linear, lateral = 0, 0
		}
	}
	return fmt.Sprintf(`{"linear":%.3f,"lateral":%.3f,"angular":%.3f}`, linear, lateral, angular)
}

// sensorFault is any that a range sensor can have. Every other one blinds it for long enough to creep up to something.
func (g *generator) sensorFault() {
	sensor := pick(g.Rand, rangeSensors(g.config)).Key
	lasting := g.IntN(2) == 0
	kinds := slices.DeleteFunc(slices.Clone(g.kinds), func(kind string) bool {
		return !slices.Contains(g.targets[kind], sensor) || lasting && !slices.Contains(blinding, kind)
	})
	if len(kinds) == 0 {
		return
	}
	g.inject(pick(g.Rand, kinds), sensor)
	if lasting {
		g.steps[len(g.steps)-1].For = 8*time.Second - g.span(6*time.Second)
		g.add(scenario.Step{Verb: scenario.Wait, For: g.span(4 * time.Second)})
	}
}
