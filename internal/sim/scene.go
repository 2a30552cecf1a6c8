package sim

import (
	"math/cmplx"
	"time"

	"github.com/cognet-robot/cognet/internal/scenery/plane"
	"github.com/cognet-robot/cognet/types/body"
)

// scene is the walls and obstacles, and the body among them. The rig's mu guards it.
type scene struct {
	outline   plane.Outline
	obstacles []*obstacle
	solid     plane.Scene   // what the body can hit
	posts     []*obstacle   // those of solid, in its order
	carried   plane.Scene   // in the body's axes
	step      time.Duration // the one that is being made
	bump      Bump
	leaning   bool // the body has not got clear since that bump
}

// obstacle is one of sim.obstacles, as it is now.
type obstacle struct {
	Obstacle
	key                string
	at                 complex128
	appeared, vanished bool
	age                time.Duration // for which it has been there
	stood              time.Duration // for which it has not moved
}

func (o *obstacle) present() bool { return (o.appeared || !o.Absent) && !o.vanished }

func (r *Rig) addScene() {
	r.mounts = map[string]body.Pose{}
	for _, d := range r.hardware.Inventory {
		r.mounts[d.Key] = body.Pose{X: d.Mount.X, Y: d.Mount.Y, Heading: d.Mount.Yaw}
	}
	s := &r.scene
	if s.outline = r.hardware.Outline; s.outline.Extent() == 0 {
		s.outline = outlineOf(r.hardware.Drive)
	}
	for _, w := range r.settings.Walls {
		s.solid.Walls = append(s.solid.Walls, plane.Wall{From: complex(w[0], w[1]), To: complex(w[2], w[3])})
	}
	for _, key := range sorted(r.settings.Obstacles) {
		o := &obstacle{Obstacle: r.settings.Obstacles[key], key: key}
		o.at, o.stood = complex(o.X, o.Y), time.Hour // one that stands was there before the robot
		s.obstacles = append(s.obstacles, o)
		if o.Absent {
			r.offer(key, map[string]Switch{"appear": r.presence(o, &o.appeared)})
		} else {
			r.offer(key, map[string]Switch{"vanish": r.presence(o, &o.vanished)})
		}
	}
	s.place()
	if free := r.body.Move; free != nil {
		r.body.Move = func() (ahead, left, turn float64) { return r.collide(free()) }
	}
}

// presence is a fault that makes an obstacle come or go. It always comes where the config puts it.
func (r *Rig) presence(o *obstacle, flag *bool) Switch {
	return Toggle(func(on bool) {
		r.mu.Lock()
		defer r.mu.Unlock()
		*flag = on
		o.at, o.age, o.stood = complex(o.X, o.Y), 0, 0
		r.scene.place()
	})
}

// ClearFloor takes away every wall, and every obstacle that the robot does not carry.
func (r *Rig) ClearFloor() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.scene.solid.Walls = nil
	for _, o := range r.scene.obstacles {
		o.vanished = o.vanished || !o.Carried
	}
	r.scene.place()
}

// place tells the physics where the obstacles are.
func (s *scene) place() {
	s.solid.Posts, s.posts, s.carried.Posts = s.solid.Posts[:0], s.posts[:0], s.carried.Posts[:0]
	for _, o := range s.obstacles {
		switch post := (plane.Post{At: o.at, Radius: o.Radius}); {
		case !o.present():
		case o.Carried:
			s.carried.Posts = append(s.carried.Posts, post)
		default:
			s.solid.Posts, s.posts = append(s.solid.Posts, post), append(s.posts, o)
		}
	}
}

// advance moves the obstacles. One that meets the body waits there, and does not push it.
func (s *scene) advance(step time.Duration, robot body.Pose) {
	s.step = step
	for i, o := range s.posts {
		moving := step
		if o.For > 0 {
			moving = max(0, min(step, o.For-o.age))
		}
		o.age, o.stood = o.age+step, o.stood+step
		way := complex(o.VX*moving.Seconds(), o.VY*moving.Seconds())
		if way == 0 {
			continue
		}
		alone := plane.Scene{Posts: s.solid.Posts[i : i+1]}
		opposite := -way * cmplx.Rect(1, -robot.Heading) // the same step, made by the body
		share, _ := alone.Free(s.outline, robot, real(opposite), imag(opposite), 0)
		o.at, o.stood = o.at+way*complex(share, 0), 0
		s.solid.Posts[i].At = o.at
	}
}

// Range implements emulate.BusWiring.
func (w *wiring) Range(angle, spread float64) float64 {
	r := w.rig
	mount := r.mounts[w.key]
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.scene.rangeFrom(r.body.Pose, mount, angle, spread)
}

// rangeFrom is what a beam meets, from a mount on a body at some pose.
func (s *scene) rangeFrom(pose, mount body.Pose, angle, spread float64) float64 {
	sensor := plane.Advance(pose, mount.X, mount.Y, 0)
	nearest := s.solid.Range(complex(sensor.X, sensor.Y), pose.Heading+mount.Heading+angle, spread)
	if len(s.carried.Posts) > 0 {
		nearest = min(nearest, s.carried.Range(complex(mount.X, mount.Y), mount.Heading+angle, spread))
	}
	return nearest
}
