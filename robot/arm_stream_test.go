package robot_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/robot/replaytest"
)

// sine is streamed to one joint at 30 Hz.
type sine struct {
	joint, component string
	amplitude, hertz float64
	jitter           time.Duration // each goal is late by up to this
	sampledLate      bool          // the sender is what is late, so its goal is for the time at which it is sent
	duration         float64

	sent  int
	due   float64
	last  float64
	looks []look
}

type look struct{ time, position, velocity float64 }

func (s *sine) at(t float64) (position, velocity float64) {
	w := 2 * math.Pi * s.hertz
	return s.amplitude * math.Sin(w*t), s.amplitude * w * math.Cos(w*t)
}

// follow sends the goals that are due, and notes the shaft once the start is over.
func (s *sine) follow(a *armRig, random *rand.Rand, now float64) {
	if now >= s.due {
		if s.last, _ = s.at(float64(s.sent) / 30); s.sampledLate {
			s.last, _ = s.at(now)
		}
		a.set(engine.Entity(s.joint), s.component, `{"position":%.5f,"duration":%g}`, s.last, s.duration)
		s.sent++
		s.due = float64(s.sent)/30 + random.Float64()*s.jitter.Seconds()
	}
	if shaft := a.shaft(s.joint); now > 1 {
		s.looks = append(s.looks, look{now, shaft.Position, shaft.Velocity})
	}
}

// judge returns the lag at which the shaft's position fits the sine best, and the RMS error of its velocity there, as a share of the peak.
func (s *sine) judge() (lag time.Duration, share float64) {
	least := math.Inf(1)
	for try := time.Duration(0); try < 300*time.Millisecond; try += 2 * time.Millisecond {
		var inPosition, inVelocity float64
		for _, l := range s.looks {
			position, velocity := s.at(l.time - try.Seconds())
			inPosition += (l.position - position) * (l.position - position)
			inVelocity += (l.velocity - velocity) * (l.velocity - velocity)
		}
		if _, peak := s.at(0); inPosition < least {
			least, lag, share = inPosition, try, math.Sqrt(inVelocity/float64(len(s.looks)))/peak
		}
	}
	return lag, share
}

func streamSines(a *armRig) []*sine {
	const jitter = 15 * time.Millisecond
	sines := []*sine{
		{joint: "shoulder_pan", component: "joint/goal", amplitude: 0.4, hertz: 0.5, jitter: jitter},
		{joint: "shoulder_lift", component: "joint/auto", amplitude: 0.4, hertz: 0.5, jitter: jitter, sampledLate: true},
		{joint: "elbow_flex", component: "joint/auto", amplitude: 0.2, hertz: 0.25, jitter: jitter},
		{joint: "wrist_flex", component: "joint/goal", amplitude: 0.15, hertz: 1, jitter: jitter},
		{joint: "wrist_roll", component: "joint/goal", amplitude: 0.6, hertz: 0.5},
		{joint: "gripper", component: "joint/auto", amplitude: 0.1, hertz: 0.5, jitter: jitter, duration: 0.033},
	}
	random := rand.New(rand.NewPCG(1, 2))
	a.watch(5*time.Second, func(now float64) {
		for _, s := range sines {
			s.follow(a, random, now)
		}
	})
	return sines
}

func (s *sine) String() string {
	return fmt.Sprintf("%g rad at %g Hz by %s, up to %v late", s.amplitude, s.hertz, s.component, s.jitter)
}

func TestASineStreamedAt30HzIsFollowedClosely(t *testing.T) {
	for _, family := range servoFamilies {
		t.Run(family, func(t *testing.T) {
			a := startArm(t, family)
			sines := streamSines(a)
			a.clock.Sleep(time.Second)
			for _, s := range sines {
				lag, share := s.judge()
				t.Logf("%v: %.1f%%, %v behind", s, 100*share, lag)
				if share >= 0.1 || lag > 100*time.Millisecond {
					t.Errorf("%v is not followed", s)
				}
				a.expectAt(s.joint, s.last)
			}
		})
	}
}

// This is the baseline of the test above, and shows that its measure can fail.
func TestASineStuttersWithoutSmoothing(t *testing.T) {
	for _, family := range servoFamilies {
		t.Run(family, func(t *testing.T) {
			sines := streamSines(startArm(t, family, "joints.smooth=false"))
			for _, s := range sines {
				lag, share := s.judge()
				t.Logf("%v: %.1f%%, %v behind", s, 100*share, lag)
			}
			if lag, share := sines[0].judge(); share < 0.1 && lag <= 100*time.Millisecond {
				t.Errorf("%v is followed all the same", sines[0])
			}
		})
	}
}

func TestAStreamThatEndsAtSpeedSettlesOnItsLastGoalWithinTheLimits(t *testing.T) {
	for _, family := range servoFamilies {
		t.Run(family, func(t *testing.T) {
			a := startArm(t, family, "record.enabled=true", "motors.servos.joints.elbow_flex.max=0.5", "motors.servos.joints.wrist_flex.max_accel=3", "motors.servos.joints.wrist_flex.max=0.6",
				"motors.servos.joints.wrist_roll.max_accel=2")
			ends := map[string]float64{"elbow_flex": 0.5, "wrist_flex": 0.6, "shoulder_pan": 1, "wrist_roll": 1}
			furthest, sent := map[string]float64{}, 0
			a.watch(2800*time.Millisecond, func(now float64) {
				due := sent <= 30 && now >= float64(sent)/30
				for key := range ends {
					if due {
						a.set(engine.Entity(key), "joint/goal", `{"position":%g}`, float64(sent)/30) // 1 rad/s
					}
					furthest[key] = max(furthest[key], a.shaft(key).Position)
				}
				if due {
					sent++
				}
			})
			t.Logf("from 1 rad/s it passes its last goal by %.3f rad, and with a max_accel of 2 by %.3f", furthest["shoulder_pan"]-1, furthest["wrist_roll"]-1)
			for key, beyond := range map[string]float64{"elbow_flex": 0.002, "wrist_flex": 0.002, "shoulder_pan": 0.04, "wrist_roll": 0.21} {
				a.expectAt(key, ends[key])
				if furthest[key] > ends[key]+beyond {
					t.Errorf("%s went to %.3f, past %g", key, furthest[key], ends[key])
				}
			}
			a.must(a.robot.Stop())
			replaytest.Identical(t, a.robot.Recordings()[0], robot.ReplayOptions{})
		})
	}
}
