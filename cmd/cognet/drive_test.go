//go:build integration

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/types/body"
)

const teleop = "self/drive/teleop/set"

// hardware is a separate "cognet hil serve", standing where the motors would.
type hardware struct {
	t     *testing.T
	links string
}

func serve(t *testing.T) hardware {
	h := hardware{t, t.TempDir()}
	cognet(t, "hil", "serve", rover, "--links", h.links)
	mqtttest.Until(t, "the pty", func() bool {
		_, err := os.Stat(filepath.Join(h.links, "base"))
		return err == nil
	})
	return h
}

// flags point a robot that is not simulated at the pty, and at nothing else.
func (h hardware) flags(more ...string) []string {
	flags := []string{"--set", "motors.base.port=" + filepath.Join(h.links, "base"), "--set", "imus=null", "--set", "cameras=null"}
	for _, setting := range more {
		flags = append(flags, "--set", setting)
	}
	return flags
}

func (h hardware) truth() (truth sim.Truth) {
	data, err := os.ReadFile(filepath.Join(h.links, sim.TruthFile))
	if err == nil {
		err = json.Unmarshal(data, &truth)
	}
	if err != nil {
		h.t.Fatal(err)
	}
	return truth
}

func (h hardware) awaitStill(why string) {
	h.t.Helper()
	mqtttest.Until(h.t, "the wheels to stop "+why, func() bool {
		joints := h.truth().Joints
		return math.Abs(joints["left"].Velocity)+math.Abs(joints["right"].Velocity) < 1e-3
	})
}

// drive repeats a command, as a joystick does, until the wheels turn.
func (h hardware) drive(b *broker, command string) {
	h.t.Helper()
	mqtttest.Until(h.t, "the wheels to turn", func() bool {
		b.publish(teleop, command)
		joints := h.truth().Joints
		return joints["left"].Velocity > 5 && joints["right"].Velocity > 5
	})
}

func TestThePoseFollowsTheTruthRoundASquare(t *testing.T) {
	b, h := startBroker(t), serve(t)
	b.run(h.flags()...)
	steer := func(command func(body.Pose) (linear, angular, left float64)) {
		mqtttest.Until(t, "the end of a leg", func() bool {
			linear, angular, left := command(decode[body.Pose](b, "self/body/pose"))
			b.publish(teleop, fmt.Sprintf(`{"linear":%f,"angular":%f}`, linear, angular))
			return left < 0.03
		})
	}
	for _, corner := range [][2]float64{{2, 0}, {2, 2}, {0, 2}, {0, 0}} {
		aim := func(p body.Pose) (distance, bearing float64) {
			dx, dy := corner[0]-p.X, corner[1]-p.Y
			return math.Hypot(dx, dy), math.Remainder(math.Atan2(dy, dx)-p.Heading, 2*math.Pi)
		}
		steer(func(p body.Pose) (float64, float64, float64) {
			_, bearing := aim(p)
			return 0, 3 * bearing, math.Abs(bearing) / 3
		})
		steer(func(p body.Pose) (float64, float64, float64) {
			distance, bearing := aim(p)
			ahead := distance * math.Cos(bearing)
			return min(0.8, 0.05+1.5*ahead), 2 * math.Sin(bearing) * min(1, distance), ahead
		})
	}
	h.awaitStill("at the end")
	var off float64
	defer func() { t.Logf("the pose is %.4f m from the truth after %.2f m", off, h.truth().Travel) }()
	mqtttest.Until(t, "a pose within 2% of one side", func() bool {
		pose, truth := decode[body.Pose](b, "self/body/pose"), h.truth()
		off = math.Hypot(pose.X-truth.Pose.X, pose.Y-truth.Pose.Y)
		return off < 0.04 && truth.Travel > 7.5
	})
}

func TestTheWheelsStopWhenCommandsCeaseAndOnAStop(t *testing.T) {
	b, h := startBroker(t), serve(t)
	b.run(h.flags("drive.max_duration=1m")...)
	h.drive(b, `{"linear":0.3}`)
	h.awaitStill("when commands cease")

	h.drive(b, `{"linear":0.3,"duration":60}`)
	began := h.truth().Time
	b.publish("self/safety/stop/set", `{"engaged":true}`)
	h.awaitStill("on safety/stop")
	b.await("self/safety/status", `"latched":true`)
	if h.truth().Time-began > 50 {
		t.Error("the command ran out before the stop took effect")
	}
}

func TestTheWheelsStopWhenTheProcessEnds(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			b, h := startBroker(t), serve(t)
			robot := b.run(h.flags("drive.max_duration=1m")...)
			h.drive(b, `{"linear":0.3,"duration":60}`)
			if err := robot.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if err := robot.Wait(); (err != nil) != (signal == syscall.SIGKILL) {
				t.Errorf("it ended with %v", err)
			}
			h.awaitStill("after the signal")
			b.await("status", "offline")
		})
	}
}

func TestBadAndRetainedCommandsMoveNothing(t *testing.T) {
	b, h := startBroker(t), serve(t)
	b.publish(teleop, `{"linear":0.5,"duration":2}`, "-r")
	b.run(h.flags()...)
	for _, bad := range []struct{ topic, payload, why string }{
		{teleop, `{"linear":0.5`, "JSON"},
		{teleop, `{"linear":1e999}`, "finite"},
		{teleop, `{"linear":0.5,"liner":1}`, "liner"},
		{teleop, `{"linear":0.5}` + strings.Repeat(" ", 100_000), "limit"},
		{"self/drive/twist/set", `{"linear":0.5}`, "inputs"},
	} {
		b.publish(bad.topic, bad.payload)
		b.await("errors", bad.why)
	}
	if travel := h.truth().Travel; travel != 0 {
		t.Errorf("it moved %v m", travel)
	}
}

func TestTheSimulatedRoverDrivesAndSeesItsBall(t *testing.T) {
	b := startBroker(t)
	b.run("--sim", "--set", "cameras.front.fps=5")
	b.await("front/vision/blobs", `"found":true`)
	b.await("self/body/attitude", `"orientation"`)
	mqtttest.Until(t, "the pose to move", func() bool {
		b.publish(teleop, `{"linear":0.3}`)
		return decode[body.Pose](b, "self/body/pose").X > 0.1
	})
}
