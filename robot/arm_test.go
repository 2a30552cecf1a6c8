package robot_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

// The arm's config, through the embedded broker and a pty, judged by the emulators' truth.
func TestTheArmMovesToGoalsFromMQTTWithinItsLimitsAndHoldsOnAStop(t *testing.T) {
	config, err := robot.Load("../configs/arm.yaml", robot.Extensions{}, "state_dir="+t.TempDir(), "api.listen=off",
		"mqtt.listen=127.0.0.1:0", "mqtt.max_delay=1m", "mqtt.keep_alive=30s", "motors.servos.reply_timeout=200ms",
		"motors.servos.joints.shoulder_pan.max_speed=0.1")
	if err != nil {
		t.Fatal(err)
	}
	now := clock.NewReal()
	rig, err := sim.New(config, sim.Options{Clock: now})
	if err != nil {
		t.Fatal(err)
	}
	defer rig.Close()
	r, err := robot.New(config, robot.Options{Buses: rig, Clock: now, Sim: true})
	if err == nil {
		err = r.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = r.Stop() }()
	var client *mqtttest.Client
	for _, e := range r.Endpoints() {
		if e.Name == "mqtt" {
			client = mqtttest.Connect(t, e.Address, "cognet/arm/#")
		}
	}
	joints := config.Motors["servos"].Joints
	all := func(holds func(key string, truth sim.JointTruth) bool) bool {
		for key, truth := range rig.Truth().Joints {
			if j := joints[key]; truth.Goal < *j.Min-0.002 || truth.Goal > *j.Max+0.002 || math.Abs(truth.Velocity) > j.MaxSpeed {
				t.Fatalf("%s is beyond its limits: %+v", key, truth)
			}
			if !holds(key, truth) {
				return false
			}
		}
		return true
	}
	// Goals are sent until they tell, since a stall on a busy machine discards them.
	send := func(goals map[string]float64, what string, done func(key string, truth sim.JointTruth) bool) {
		mqtttest.Until(t, what, func() bool {
			for key, goal := range goals {
				client.Send("cognet/arm/"+key+"/joint/goal/set", fmt.Sprintf(`{"position": %g}`, goal))
			}
			return all(done)
		})
	}

	goals := map[string]float64{"shoulder_pan": 0.03, "shoulder_lift": -0.4, "elbow_flex": 0.5, "wrist_flex": -0.6, "wrist_roll": 0.7, "gripper": -3}
	send(goals, "six joints reach their goals, or a limit", func(key string, truth sim.JointTruth) bool {
		return math.Abs(truth.Position-max(goals[key], *joints[key].Min)) < 0.003
	})
	client.Await("cognet/arm/elbow_flex/joint/state", `"position":0.50`)

	far := map[string]float64{"shoulder_pan": -9, "wrist_roll": -9}
	send(far, "two joints set off", func(key string, truth sim.JointTruth) bool { return far[key] == 0 || truth.Velocity < 0 })
	client.Send("cognet/arm/self/safety/stop/set", `{"engaged": true}`)
	client.Await("cognet/arm/self/safety/status", `"latched":true`)
	holding := func(_ string, truth sim.JointTruth) bool { return truth.Torque && !truth.Driven && truth.Velocity == 0 }
	mqtttest.Until(t, "every joint holds", func() bool { return all(holding) })
	held := rig.Truth().Joints
	if held["shoulder_pan"].Position < -1.8 {
		t.Fatal("the stop did not cut the move short")
	}

	client.Forget()
	client.Send("cognet/arm/self/safety/stop/set", `{"engaged": false}`)
	mqtttest.Until(t, "the stop clears", func() bool {
		return strings.Contains(strings.Join(client.Heard("cognet/arm/self/safety/status"), ""), `"stopped":false`)
	})
	tick := r.Status().Tick
	mqtttest.Until(t, "20 ticks pass", func() bool {
		if !all(func(key string, truth sim.JointTruth) bool {
			return truth.Torque && math.Abs(truth.Position-held[key].Position) < 0.005
		}) {
			t.Fatalf("the arm moved from %+v to %+v", held, rig.Truth().Joints)
		}
		return r.Status().Tick > tick+20
	})
}
