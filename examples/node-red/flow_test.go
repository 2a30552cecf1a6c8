//go:build integration

package nodered_test

import (
	"bytes"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/cli"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

func TestMain(m *testing.M) { mqtttest.Main(m, func() { cli.Main() }) }

// startNodeRED runs the flow against a broker, and returns what presses a button in its editor.
func startNodeRED(t *testing.T, broker string) (press func(id string)) {
	t.Helper()
	flow, err := os.ReadFile("flows.json")
	if err != nil {
		t.Fatal(err)
	}
	dir, brokerPort := t.TempDir(), broker[strings.LastIndexByte(broker, ':')+1:]
	flow = bytes.Replace(flow, []byte(`"1883"`), []byte(`"`+brokerPort+`"`), 1)
	if err := os.WriteFile(filepath.Join(dir, "flows.json"), flow, 0o600); err != nil {
		t.Fatal(err)
	}
	editor, err := mqtttest.FreeAddress()
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(editor)
	mqtttest.Start(t, exec.Command("node_modules/.bin/node-red", "--settings", "settings.js", "--userDir", dir, "--port", port, filepath.Join(dir, "flows.json")))
	return func(id string) {
		// It fails until Node-RED is up; the caller presses again until the robot answers.
		if reply, err := http.Post("http://"+editor+"/inject/"+id, "", nil); err == nil {
			reply.Body.Close()
		}
	}
}

func TestTheFlowDrivesTheRoverAndFencesItIn(t *testing.T) {
	broker := mqtttest.StartMosquitto(t)
	client := mqtttest.Connect(t, broker, "cognet/#")
	press := startNodeRED(t, broker)
	mqtttest.RunRobot(t, "../../configs/rover.yaml", broker)
	pressUntil := func(button string, condition func() bool) {
		t.Helper()
		mqtttest.Until(t, "the effect of "+button, func() bool {
			press(button)
			return condition()
		})
	}
	const self = "cognet/rover/self/"
	latched := func() bool { return mqtttest.Last[safety.Status](client, self+"safety/status").Latched }
	twist := func() drive.Twist { return mqtttest.Last[drive.Twist](client, self+"drive/twist") }

	pressUntil("forward", latched)
	if pose := mqtttest.Last[body.Pose](client, self+"body/pose"); pose.X < 0.5 {
		t.Errorf("the fence stopped the rover at %+v", pose)
	}
	pressUntil("release", func() bool { return !latched() })
	pressUntil("left", func() bool { return twist().Angular > 0 })
	pressUntil("right", func() bool { return twist().Angular < 0 })
	pressUntil("back", func() bool { return twist().Linear < 0 })
	pressUntil("stop", func() bool { return latched() && twist() == drive.Twist{} })
}
