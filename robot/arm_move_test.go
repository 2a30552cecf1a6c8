package robot_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/robot/replaytest"
	"github.com/cognet-robot/cognet/types/joint"
)

func TestJointsWithOneDurationArriveTogether(t *testing.T) {
	goals := map[string]float64{"shoulder_pan": 1.5, "elbow_flex": -0.4, "wrist_roll": 0.8}
	for _, family := range servoFamilies {
		// 1.5 rad at the joint's 1.5 rad/s cannot be done in half a second.
		for _, c := range []struct{ asked, takes float64 }{{2, 2}, {0.5, 1.21}} {
			a := startArm(t, family)
			for _, key := range []engine.Entity{"wrist_roll", "elbow_flex", "shoulder_pan"} {
				a.set(key, "joint/auto", `{"position":%g,"duration":%g}`, goals[string(key)], c.asked)
				a.clock.Sleep(7 * time.Millisecond) // as separate messages come
			}
			arrived, apart := map[string]float64{}, 0.0
			a.watch(2500*time.Millisecond, func(now float64) {
				for key, goal := range goals {
					share := a.shaft(key).Position / goal
					if share < 0.99 {
						arrived[key] = now
					}
					apart = max(apart, math.Abs(share-a.shaft("wrist_roll").Position/goals["wrist_roll"]))
					if share > 1.005 {
						t.Fatalf("%s: %s passed its goal", family, key)
					}
				}
			})
			t.Logf("%s, asked %g s: arrived at %.2f s, at most %.1f%% apart", family, c.asked, arrived["elbow_flex"], 100*apart)
			for key, goal := range goals {
				a.expectAt(key, goal)
				if math.Abs(arrived[key]-c.takes) > 0.2 || apart > 0.04 {
					t.Errorf("%s: %s did not keep with the others, to arrive at %g s", family, key, c.takes)
				}
			}
		}
	}
}

func TestMaxAccelHoldsOnTheShaftButNotInAStop(t *testing.T) {
	const accel, span = 2, 33 // rad/s², over so many looks
	for _, family := range servoFamilies {
		a := startArm(t, family, "motors.servos.joints.shoulder_pan.max_accel=2")
		var speeds []float64
		note := func(float64) { speeds = append(speeds, a.shaft("shoulder_pan").Velocity) }
		a.set("shoulder_pan", "joint/goal", `{"position":1.8}`)
		a.watch(900*time.Millisecond, note)
		a.set("shoulder_pan", "joint/goal", `{"position":0.3}`) // behind it, at full speed
		a.watch(3500*time.Millisecond, note)
		a.expectAt("shoulder_pan", 0.3)
		hardest := 0.0
		for i := span; i < len(speeds); i++ {
			hardest = max(hardest, math.Abs(speeds[i]-speeds[i-span])/(span*lookEvery).Seconds())
		}
		t.Logf("%s: %.2f rad/s²", family, hardest)
		if hardest > 1.25*accel || slices.Max(speeds) < 1.4 { // a servo's speed goes in steps
			t.Errorf("%s: the shaft reached %.2f rad/s² and %.2f rad/s", family, hardest, slices.Max(speeds))
		}

		a.set("shoulder_pan", "joint/goal", `{"position":-1.8}`)
		a.clock.Sleep(900 * time.Millisecond)
		a.set(engine.Self, "safety/stop", `{"engaged":true}`)
		a.clock.Sleep(400 * time.Millisecond) // at max_accel it would take 750
		if shaft := a.shaft("shoulder_pan"); math.Abs(shaft.Velocity) > 0.1 {
			t.Errorf("%s: after a stop the shaft is %+v", family, shaft)
		}
	}
}

func TestATrajectoryIsApproachedGentlyFollowedAndReplayed(t *testing.T) {
	pan := func(t float64) float64 { return 0.9 - 0.3*math.Cos(math.Pi*t) }
	trajectory := joint.Trajectory{Joints: []string{"shoulder_pan", "elbow_flex"}}
	for i := range 401 { // far more than a recording keeps of an ordinary value
		at := float64(i) / 200
		trajectory.Points = append(trajectory.Points, joint.Point{Time: at, Positions: []float64{pan(at), -pan(at) / 2}})
	}
	text, _ := json.Marshal(trajectory)
	for _, family := range servoFamilies {
		a := startArm(t, family, "record.enabled=true")
		a.set(engine.Self, "joint/trajectory", "%s", text)
		var progress joint.Progress
		var approach, off float64
		a.watch(4500*time.Millisecond, func(float64) {
			a.must(a.robot.Do(t.Context(), func(w *engine.World) { progress, _ = engine.Get[joint.Progress](w, engine.Self) }))
			switch shaft := a.shaft("shoulder_pan"); progress.State {
			case "approaching":
				approach = max(approach, shaft.Velocity)
			case "playing":
				off = max(off, math.Abs(shaft.Position-pan(progress.Time)), math.Abs(a.shaft("elbow_flex").Position+pan(progress.Time)/2))
			}
		})
		t.Logf("%s: approached at %.2f rad/s, and kept within %.3f rad", family, approach, off)
		if progress.State != "done" || approach < 0.3 || approach > 0.6 || off == 0 || off > 0.04 {
			t.Errorf("%s: it ended as %+v", family, progress)
		}
		a.expectAt("shoulder_pan", 0.6)
		a.must(a.robot.Stop())
		replaytest.Identical(t, a.robot.Recordings()[0], robot.ReplayOptions{})
		if report, err := robot.Replay(a.robot.Recordings()[0], robot.ReplayOptions{}); err != nil || !slices.Contains(report.Rerun, "control/joints") {
			t.Errorf("control/joints was not run again: %v", err)
		}
	}
}
