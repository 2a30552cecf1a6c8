package route

import (
	"cmp"
	"math"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

// The values of drive.Progress.State.
const (
	idle      = "idle"
	waiting   = "waiting"
	following = "following"
	done      = "done"
	refused   = "refused"
)

// poseInterval is how long the pose may stand between two readings of the encoders, in seconds.
const poseInterval = 0.05

// follower only recalls, so that it adds no order to anybody's systems: whatever
// writes the route may read the progress. It writes nothing until there is a route.
type follower struct {
	chassis chassis

	Route  engine.Recalls[drive.Route] `engine:"optional"`
	Status engine.Recalls[safety.Status]
	Pose   engine.Recalls[body.Pose]
	Twist  engine.Recalls[drive.Twist]

	LastTrip     engine.Recalls[Trip]
	LastProgress engine.Recalls[drive.Progress]
	LastCommand  engine.Recalls[Command]

	Trip     engine.Writes[Trip]
	Progress engine.Writes[drive.Progress]
	Command  engine.Writes[Command]
}

// New returns the system, which the caller gives its Name.
func New(s Settings) engine.System { return follower{chassis: newChassis(s)} }

func (follower) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s follower) Run(t engine.Tick) error {
	route, given := s.Route.Get(engine.Self)
	lastProgress, begun := s.LastProgress.Get(engine.Self)
	if !given && !begun {
		return nil
	}
	lastTrip, _ := s.LastTrip.Get(engine.Self)
	trip := lastTrip
	progress, command, commands := s.follow(t, route, &trip)

	if _, commanded := s.LastCommand.Get(engine.Self); commands {
		s.Command.Set(engine.Self, command)
	} else if commanded {
		s.Command.Remove(engine.Self) // or the drive would obey it until its timeout
	}
	if trip != lastTrip {
		s.Trip.Set(engine.Self, trip)
	}
	if progress != lastProgress {
		s.Progress.Set(engine.Self, progress)
	}
	return nil
}

// follow moves the trip on by a tick, and reports whether there is a command.
func (s follower) follow(t engine.Tick, route drive.Route, trip *Trip) (drive.Progress, Command, bool) {
	if state, reason := s.unusable(route); state != "" {
		*trip = Trip{}
		return drive.Progress{State: state, Reason: reason}, Command{}, false
	}
	written, _ := s.Route.Stamp(engine.Self)
	status, _ := s.Status.Get(engine.Self)
	pose, _ := s.Pose.Get(engine.Self)
	twist, _ := s.Twist.Get(engine.Self)
	moving := math.Abs(twist.Linear)

	trip.take(route, written, status)
	reason := s.whyWait(t, trip, status)
	if reason == "" {
		trip.pass(route, pose, float64(moving*(poseInterval+t.Elapsed().Seconds())))
	}
	progress := drive.Progress{State: following, Next: trip.next(route), Reached: trip.Reached, Laps: trip.Reached / len(route.Points)}
	progress.Distance = point(route.Points[progress.Next]).minus(placeOf(pose)).length()
	asked, commanded := s.LastCommand.Get(engine.Self)
	switch {
	case trip.Done:
		// Without a command the drive would stop at once, so it is first brought to rest by its ramp.
		progress.State = done
		return progress, Command{}, commanded && reason == "" && twist != drive.Twist{}
	case reason != "":
		progress.State, progress.Reason = waiting, reason
		return progress, Command{}, false
	}
	trip.Nudge.watch(pose, asked, twist, t.Now(), t.Elapsed())
	return progress, s.steer(route, trip, pose, moving), true
}

// unusable returns the state for a route that gives nothing to follow, or "".
func (s follower) unusable(route drive.Route) (state, reason string) {
	switch problem := Problem(route); {
	case problem != "":
		return refused, problem
	case len(route.Points) == 0:
		return idle, ""
	case !s.chassis.steers():
		return refused, "this kind of base cannot turn both ways, so it cannot face along a route: steer it through drive/auto"
	}
	return "", ""
}

// whyWait says why the route must not move the robot now, or returns "".
func (s follower) whyWait(t engine.Tick, trip *Trip, status safety.Status) string {
	pose, _ := s.Pose.Get(engine.Self)
	measured, known := s.Pose.Stamp(engine.Self)
	switch {
	case status.Stopped:
		return "the robot is stopped"
	case trip.Discarded:
		return "the route is older than the last stop: set it again"
	case !status.Auto:
		return "safety/auto is off"
	case !known || measured.Tick+1 != t.Number() || !geometry.Finite(pose.X+pose.Y+pose.Heading):
		return "estimate/odometry was paused or failed, so the robot does not know where it is"
	}
	return ""
}

func (s follower) steer(route drive.Route, trip *Trip, pose body.Pose, moving float64) Command {
	c := s.chassis
	way := course{points: route.Points, next: trip.next(route), loop: loops(route), speed: min(cmp.Or(route.Speed, c.maxSpeed/2), c.maxSpeed)}
	least := min(trip.Nudge.Least, way.speed)
	if c.spins {
		return c.atLeast(least, c.alongLines(way, pose, moving))
	}
	trip.Leg = c.keepPlanned(trip.Leg, way, pose, trip.Reached, moving)
	return c.atLeast(least, c.alongCurves(trip.Leg, way, pose, moving))
}
