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

func TestTheRoverDrivesToTheBallOnlyWhileTheSecondMachineAnswers(t *testing.T) {
	broker := mqtttest.StartMosquitto(t)
	client := mqtttest.Connect(t, broker, "cognet/rover/self/#")
	mqtttest.RunRobot(t, "rover.yaml", broker)
	eyes := mqtttest.RunRobot(t, "eyes.yaml", broker)
	wanted := func() drive.Auto { return mqtttest.Last[drive.Auto](client, "cognet/rover/self/drive/auto") }

	mqtttest.Until(t, "a turn towards the ball", func() bool { return wanted().Angular > 0.1 })
	if err := eyes.Kill(); err != nil {
		t.Fatal(err)
	}
	mqtttest.Until(t, "the rover to give up", func() bool { return wanted() == drive.Auto{} })

	mqtttest.RunRobot(t, "eyes.yaml", broker)
	mqtttest.Until(t, "the rover to halt at the ball", func() bool {
		client.EnableAuto("rover")
		pose := mqtttest.Last[body.Pose](client, "cognet/rover/self/body/pose")
		return wanted() == drive.Auto{} && pose.Y > 0.15 && math.Hypot(pose.X-1.2, pose.Y-0.4) < 0.7
	})
}
