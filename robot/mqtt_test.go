package robot_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/peer"
)

func TestMQTTMistakesComeTogetherWithTheirLines(t *testing.T) {
	_, err := robot.Parse("r.yaml", []byte(`version: 1
mqtt:
  username: me
  password_file: missing.txt
  export:
    body/psoe: {rate: 1}
  import:
    - {robot: leader, components: [body/pose]}
    - {robot: other, components: [body/atitude]}
`), robot.Extensions{})
	for _, want := range []string{"r.yaml:4: mqtt.password_file: ", "r.yaml:6: mqtt.export.body/psoe: ", "r.yaml:9: mqtt.import[1].components[0]: "} {
		if err == nil || strings.Count(err.Error(), want) != 1 {
			t.Errorf("want %q once in: %v", want, err)
		}
	}
}

func TestAnImportCannotTakeAComponentThatHasAWriter(t *testing.T) {
	_, err := robot.Parse("r.yaml", []byte("version: 1\nmqtt: {import: [{topic: x, entity: self, component: safety/stop}]}"), robot.Extensions{})
	if err == nil || !strings.Contains(err.Error(), "written by both import and input") {
		t.Fatal(err)
	}
}

func TestBehavioursCanNameWhatIsImported(t *testing.T) {
	rules := filepath.Join(t.TempDir(), "rules.yaml")
	err := os.WriteFile(rules, []byte(`version: 1
rules:
  go:
    on: tick
    do:
      - set: {drive.auto: {linear: 'leader.peer.body_pose.x', angular: '"leader.front".peer.vision_blobs.largest.x'}}
`), 0o600)
	if err == nil {
		_, err = robot.Parse("r.yaml", []byte("version: 1\nmqtt: {import: [{robot: leader, components: [pose, blobs]}]}"), robot.Extensions{}, "behaviors="+rules)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestARobotStopsAndImportsOverItsEmbeddedBroker(t *testing.T) {
	config, err := robot.Parse("r.yaml", []byte(`
version: 1
name: solo
api: {listen: "off"}
mqtt: {listen: "127.0.0.1:0", max_delay: 1m, keep_alive: 30s, import: [{robot: leader, components: [pose]}]}
`), robot.Extensions{Components: []engine.Component{engine.ComponentOf(peer.BodyPose{})}})
	if err != nil {
		t.Fatal(err)
	}
	r, err := robot.New(config, robot.Options{StateDir: t.TempDir()})
	if err == nil {
		err = r.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := r.Stop(); err != nil {
			t.Error(err)
		}
	})
	client := mqtttest.Connect(t, r.Endpoints()[0].Address, "cognet/solo/#")
	client.Await("cognet/solo/mqtt/device/health", `"state":"ok"`)
	client.Send("cognet/solo/self/safety/stop/set/engaged", "ON")
	client.Await("cognet/solo/self/safety/status", `"latched":true`)
	client.Send("cognet/leader/self/body/pose", `{"x":3}`)
	mqtttest.Until(t, "the leader's pose", func() bool {
		var pose peer.BodyPose
		err := r.Do(t.Context(), func(w *engine.World) { pose, _ = engine.Get[peer.BodyPose](w, "leader") })
		return err == nil && pose.X == 3
	})
}

func TestATokenInTheBrokersAddressIsNotShownOrRecorded(t *testing.T) {
	t.Setenv("TOKEN", "SEKRET")
	address, err := mqtttest.FreeAddress()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	logFile, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer logFile.Close()
	config, err := robot.Parse("r.yaml", []byte("version: 1\napi: {listen: 'off'}\nmqtt: {username: SEKRET}"), robot.Extensions{},
		"mqtt.broker=ws://"+address+"/SEKRET?token=${TOKEN}#SEKRET", "state_dir="+dir)
	if err != nil {
		t.Fatal(err)
	}
	r, err := robot.New(config, robot.Options{Log: slog.New(slog.NewTextHandler(logFile, nil))})
	if err == nil {
		err = r.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	var log []byte
	mqtttest.Until(t, "the link to fail", func() bool {
		log, _ = os.ReadFile(logFile.Name())
		return strings.Contains(string(log), "cannot connect to")
	})
	endpoints := fmt.Sprint(r.Endpoints())
	if err := r.Stop(); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "recordings", "*"))
	if len(files) != 1 {
		t.Fatalf("the recordings are %v", files)
	}
	recorded, err := recording.Open(files[0])
	if err != nil {
		t.Fatal(err)
	}
	defer recorded.Close()
	if _, err := robot.Parse("r.yaml", []byte(recorded.Header.Config), robot.Extensions{}); err != nil {
		t.Errorf("the recorded config cannot be replayed: %v", err)
	}
	for where, text := range map[string]string{"log": string(log), "endpoints": endpoints, "recorded config": recorded.Header.Config} {
		if strings.Contains(text, "SEKRET") || !strings.Contains(text, "ws://"+address+"/...") {
			t.Errorf("the %s: %s", where, text)
		}
	}
}
