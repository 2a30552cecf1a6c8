//go:build integration

package main

import (
	"math"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
)

func TestMain(m *testing.M) { mqtttest.Main(m, main) }

func TestTheFollowerKeepsItsGapAndHaltsWhenTheLeaderFallsSilent(t *testing.T) {
	broker := mqtttest.StartMosquitto(t)
	client, wifi := mqtttest.Connect(t, broker, "cognet/#"), mqtttest.NewProxy(t, broker)
	mqtttest.RunRobot(t, "leader.yaml", wifi.URL, "mqtt.keep_alive=1m")
	mqtttest.RunRobot(t, "follower.yaml", broker)
	pose := func(robot string) body.Pose {
		return mqtttest.Last[body.Pose](client, "cognet/"+robot+"/self/body/pose")
	}

	mqtttest.Until(t, "the leader to drive a curve", func() bool {
		client.Send("cognet/leader/self/drive/teleop/set", `{"linear":0.4,"angular":0.6}`)
		return pose("leader").Y > 0.3
	})
	mqtttest.Until(t, "the follower to close the gap", func() bool {
		client.EnableAuto("follower")
		leader, follower := pose("leader"), pose("follower")
		return follower.Y > 0.1 && math.Abs(math.Hypot(leader.X+1-follower.X, leader.Y-follower.Y)-0.5) < 0.05
	})

	// With the follower held still, it has a gap to close for as long as it trusts the leader's pose.
	wanted := func() drive.Auto { return mqtttest.Last[drive.Auto](client, "cognet/follower/self/drive/auto") }
	client.Send("cognet/follower/self/safety/stop/set", `{"engaged":true}`)
	mqtttest.Until(t, "the leader to pull away", func() bool {
		client.Send("cognet/leader/self/drive/teleop/set", `{"linear":0.4}`)
		return wanted().Linear > 0.5
	})
	wifi.Stall()
	mqtttest.Until(t, "the follower to give up", func() bool { return wanted() == drive.Auto{} })
}
