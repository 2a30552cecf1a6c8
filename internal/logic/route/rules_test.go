package route_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/route"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

var (
	corner  = through(0.5, 0, 0.5, 1)
	autoOn  = safety.Auto{Enabled: true}
	autoOff = safety.Auto{}
)

// halfWay returns a robot on its way to the second point of a route that it was sent.
func halfWay(t *testing.T) *rig {
	r := newRig(t, "differential").ready()
	r.set(corner)
	r.until("half way", 10*time.Second, func() bool { return r.pose.Y > 0.3 })
	return r
}

func (r *rig) wantToGoOn() {
	r.Helper()
	before := r.travel
	if r.untilDone(); r.travel-before > 0.75 || r.progress().Reached != 2 || r.distanceTo(corner.Points[1]) > 0.02 {
		r.Errorf("it travelled %.2f m to %+v, with %+v", r.travel-before, r.pose, r.progress())
	}
}

func TestNothingIsWrittenWithoutARoute(t *testing.T) {
	r := newRig(t, "differential").ready()
	r.run(time.Second)
	for _, name := range []string{"drive/progress", "route/command", "route/trip"} {
		if table, err := r.world.Table(name); err != nil || table.Len() > 0 {
			t.Errorf("%s is there, or %v", name, err)
		}
	}
}

func TestAStopDiscardsARouteUntilItIsSetAgain(t *testing.T) {
	for name, stop := range map[string]func(r *rig){
		"latched": (*rig).stopAndRelease,
		"a lost device": func(r *rig) {
			r.setOn("base", device.Health{State: device.Lost})
			r.run(tick)
			r.setOn("base", device.Health{State: device.OK})
			r.run(2 * tick)
		},
		"set during the stop": func(r *rig) {
			r.set(safety.Stop{Engaged: true})
			r.run(2 * tick)
			r.set(corner)
			r.set(safety.Stop{})
			r.run(2 * tick)
		},
		"while the follower was paused": func(r *rig) {
			_ = r.world.SetPaused(route.Name, true)
			r.stopAndRelease()
			_ = r.world.SetPaused(route.Name, false)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := halfWay(t)
			stop(r)
			r.set(autoOn)
			r.wantStill("waiting")
			if !get[safety.Status](r).Auto || !strings.Contains(r.progress().Reason, "older than the last stop") {
				t.Fatalf("got %+v and %+v", r.progress(), get[safety.Status](r))
			}
			r.set(corner)
			r.wantToGoOn()
		})
	}
}

func TestARouteGivenAtStartUpCountsUntilARealStop(t *testing.T) {
	r := newRig(t, "differential")
	r.set(corner)
	r.ready().untilMoving()
	r.stopAndRelease()
	r.set(autoOn)
	r.wantStill("waiting")

	r = newRig(t, "differential")
	r.set(corner)
	r.stopAndRelease() // and then the devices are still starting
	r.ready().wantStill("waiting")
}

func TestAConfigsRouteOutlastsAStopAndRunsAgainWithAuto(t *testing.T) {
	r := newRig(t, "differential", corner).ready()
	r.until("half way", 10*time.Second, func() bool { return r.pose.Y > 0.3 })
	r.stopAndRelease()
	r.wantStill("waiting")
	r.set(autoOn)
	r.wantToGoOn()

	r.set(autoOff)
	r.wantStill("done")
	r.set(autoOn)
	r.until("the first point", 10*time.Second, func() bool { return r.distanceTo(corner.Points[0]) < 0.02 })
}

func TestAutoOffPausesARoute(t *testing.T) {
	r := halfWay(t)
	r.set(autoOff)
	r.wantStill("waiting")
	r.set(autoOn)
	r.wantToGoOn()
}

func TestARouteThatIsKeptUpIsDrivenOnce(t *testing.T) {
	for _, every := range []uint64{1, 100} {
		r := halfWay(t)
		r.afterEveryTick = func() {
			if now := r.world.Now().Tick; now%every == 0 {
				r.set(drive.Route{Points: corner.Points, Speed: 0.3 + float64(now%7)/100})
			}
		}
		r.wantToGoOn()
		r.run(3 * time.Second)
		r.wantStill("done")
	}
}

func TestAFinishedRouteThatIsSentLaterIsDrivenAgain(t *testing.T) {
	r := halfWay(t)
	r.wantToGoOn()
	r.set(corner)
	r.until("the first point", 10*time.Second, func() bool { return r.distanceTo(corner.Points[0]) < 0.02 })
}

func TestOtherPointsStartFromTheFirst(t *testing.T) {
	r := halfWay(t)
	r.set(through(-0.5, 0, 0.5, 1))
	r.until("the new first point", 10*time.Second, func() bool { return r.distanceTo(drive.Waypoint{X: -0.5}) < 0.02 })
}

func TestALoopCountsLapsAndEndsWithTheLapInWhichItIsTurnedOff(t *testing.T) {
	r, there := newRig(t, "differential").ready(), through(0.3, 0, 0, 0)
	there.Loop = true
	r.set(there)
	r.until("two laps", time.Minute, func() bool { return r.progress().Laps == 2 })
	there.Loop = false
	r.set(there)
	if r.untilDone(); r.progress().Laps != 3 || r.progress().Reached != 6 || r.progress().Next != 1 {
		t.Errorf("got %+v", r.progress())
	}

	r.set(drive.Route{Points: through(1, 0, 1, 0).Points, Loop: true})
	r.untilDone()
	r.wantStill("done")
}

func TestWhatIsNoRouteHaltsTheRobotAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		route         any
		state, reason string
	}{
		"removed":        {nil, "idle", ""},
		"empty":          {drive.Route{Loop: true}, "idle", ""},
		"NaN":            {through(1, 1, math.NaN(), 0), "refused", "not a number"},
		"infinite":       {through(1, math.Inf(-1)), "refused", "100 km"},
		"NaN speed":      {drive.Route{Points: corner.Points, Speed: math.NaN()}, "refused", "speed"},
		"negative speed": {drive.Route{Points: corner.Points, Speed: -1}, "refused", "speed"},
		"too long":       {drive.Route{Points: make([]drive.Waypoint, route.MaxPoints+1)}, "refused", "more than 1000"},
	} {
		t.Run(name, func(t *testing.T) {
			r := halfWay(t)
			if _, err := r.world.Mutate(engine.Mutation{Writer: engine.Input, Entity: engine.Self, Rows: []engine.Row{{Component: "drive/route", Value: c.route}}}); err != nil {
				t.Fatal(err)
			}
			if r.wantStill(c.state); !strings.Contains(r.progress().Reason, c.reason) {
				t.Errorf("got %+v", r.progress())
			}
		})
	}
}

// A writer that keeps its slice changes the points before their stamp. So does a replay with another config.
func TestARouteIsCheckedEvenIfItsStampIsUnchanged(t *testing.T) {
	r := newRig(t, "differential", through(5, 0, 5, 1)).ready()
	r.untilMoving()
	get[drive.Route](r).Points[1].X = math.NaN()
	r.wantStill("refused")
}

func TestItHaltsWithoutAPose(t *testing.T) {
	r := halfWay(t)
	r.noPose = true
	r.wantStill("waiting")

	r = halfWay(t)
	r.pose.Heading = math.NaN()
	r.wantStill("waiting")
}

func TestABaseThatCannotTurnRefusesARoute(t *testing.T) {
	newRig(t, "rail", corner).ready().wantStill("refused")
}
