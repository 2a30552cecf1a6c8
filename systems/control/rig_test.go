package control

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/device"
	motion "github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

const (
	tick = 10 * time.Millisecond
	self = engine.Self
)

// rig is a skid-steer base with an arm joint, a follower and its leader.
type rig struct {
	*testing.T
	world   *engine.World
	failing map[string]bool
	polled  map[engine.Entity]any // written again before every tick
}

func rover() Settings {
	s := Settings{Drive: &DriveConfig{}, Vital: []engine.Entity{"base"}, Joints: []Joint{
		{Key: "left"}, {Key: "left2"}, {Key: "right"}, {Key: "right2"}, {Key: "leader"},
		{Key: "elbow", Position: true, Min: new(-1.0), Max: new(2.0), MaxSpeed: 1.5},
		{Key: "follower", Position: true, Max: new(1.0), Follows: "leader"},
	}}
	s.Safety.SetDefaults()
	s.Drive.SetDefaults()
	s.Drive.Left, s.Drive.Right = []string{"left", "left2"}, []string{"right", "right2"}
	s.Drive.WheelRadius, s.Drive.Track, s.Drive.MaxSpeed = 0.05, 0.2, 0.8
	return s
}

// The stock systems cannot fail by themselves, so these fail them after a run.
type (
	failingGuard struct {
		guard
		failing map[string]bool
	}
	failingDrive struct {
		drive
		failing map[string]bool
	}
	failingJoints struct {
		joints
		failing map[string]bool
	}
)

func failIf(fail bool, err error) error {
	if fail {
		return errors.New("injected")
	}
	return err
}

func (s failingGuard) Run(t engine.Tick) error  { return failIf(s.failing["guard"], s.guard.Run(t)) }
func (s failingDrive) Run(t engine.Tick) error  { return failIf(s.failing["drive"], s.drive.Run(t)) }
func (s failingJoints) Run(t engine.Tick) error { return failIf(s.failing["joints"], s.joints.Run(t)) }

var inputs = []string{
	"safety/stop", "safety/auto", "safety/button", "safety/hold", "device/health", "body/attitude",
	"power/battery", "drive/teleop", "drive/auto", "joint/goal", "joint/auto", "joint/state",
}

// newRig returns a robot that is ready to move.
func newRig(t *testing.T, s Settings, own ...engine.Component) *rig {
	r := &rig{T: t, failing: map[string]bool{}, polled: map[engine.Entity]any{}}
	var systems []engine.System
	for _, system := range New(s) {
		switch system := system.(type) {
		case guard:
			systems = append(systems, engine.Named("control/guard", failingGuard{system, r.failing}))
		case drive:
			systems = append(systems, engine.Named("control/drive", failingDrive{system, r.failing}))
		case joints:
			systems = append(systems, engine.Named("control/joints", failingJoints{system, r.failing}))
		}
	}
	options := engine.Options{
		Outside:    map[string][]string{engine.Input: inputs},
		Components: engine.Exported(motion.Exports...),
	}
	for _, c := range own {
		options.Components = append(options.Components, c)
		options.Outside[engine.Input] = append(slices.Clip(options.Outside[engine.Input]), c.Name)
	}
	var err error
	if r.world, err = engine.New(options, systems...); err != nil {
		t.Fatal(err)
	}
	r.set("base", device.Health{State: device.OK})
	r.run(tick)
	return r
}

func (r *rig) set(e engine.Entity, values ...any) {
	r.Helper()
	for _, value := range values {
		if err := r.world.Set(e, value); err != nil {
			r.Fatal(err)
		}
		switch value.(type) {
		case safety.Button, safety.Hold:
			r.polled[e] = value
		}
	}
}

func (r *rig) run(d time.Duration) {
	for range d / tick {
		for e, value := range r.polled {
			r.set(e, value)
		}
		r.world.Step(r.world.Now().Time + tick)
	}
}

// keep writes a value before every tick.
func (r *rig) keep(d time.Duration, value any) {
	for range d / tick {
		r.set(self, value)
		r.run(tick)
	}
}

func (r *rig) pause(system string, paused bool) {
	if err := r.world.SetPaused("control/"+system, paused); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) status() safety.Status {
	status, _ := engine.Get[safety.Status](r.world, self)
	return status
}

func (r *rig) twist() motion.Twist {
	twist, _ := engine.Get[motion.Twist](r.world, self)
	return twist
}

func (r *rig) command(e engine.Entity) joint.Command {
	command, _ := engine.Get[joint.Command](r.world, e)
	return command
}

// askEverything writes every kind of command, each lasting as long as it can.
func (r *rig) askEverything() {
	r.set(self, safety.Auto{Enabled: true}, motion.Teleop{Linear: 0.5, Duration: 2}, motion.Auto{Linear: 0.3})
	r.set("elbow", joint.Goal{Position: 1}, joint.Auto{Position: 0.5})
	r.set("leader", joint.State{Position: 0.2})
}

func (r *rig) expectMoving() {
	r.Helper()
	for _, e := range []engine.Entity{"left", "right2", "elbow", "follower"} {
		if !r.command(e).Move {
			r.Fatalf("%s does not move; status %+v", e, r.status())
		}
	}
}

// expectStill checks each of the next ticks.
func (r *rig) expectStill(d time.Duration) {
	r.Helper()
	for range d / tick {
		r.run(tick)
		for _, j := range rover().Joints {
			if command := r.command(j.Key); command != (joint.Command{}) {
				r.Fatalf("at %v %s has %+v; status %+v", r.world.Now().Time, j.Key, command, r.status())
			}
		}
	}
}

// moving returns a robot on which everything moves.
func moving(t *testing.T) *rig {
	r := newRig(t, rover())
	r.askEverything()
	r.run(5 * tick)
	r.expectMoving()
	return r
}
