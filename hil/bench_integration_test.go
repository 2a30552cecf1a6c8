//go:build integration

package hil

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/internal/project/program"
	"github.com/cognet-robot/cognet/internal/sim"
)

// patient keeps a starved machine from looking like a bad link.
var patient = []string{"mqtt.max_delay=1m", "mqtt.keep_alive=30s", "motors.base.reply_timeout=200ms"}

const (
	moving  = "{wait: truth.joints.left.velocity > 5}"
	stopped = "{wait: truth.joints.left.driven == false}"
)

func TestRealtimeOverPtysAndMosquitto(t *testing.T) {
	broker, err := mqtttest.NewMosquitto(t.TempDir(), "")
	if err == nil {
		err = broker.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer broker.Kill()
	listener := mqtttest.Connect(t, broker.URL(), "cognet/rover/#")
	path := write(t, driveAhead, moving,
		"fault: broker_down", stopped, "wait: mqtt/device/health.state != ok", "heal: all", moving,
		"{fault: unplug, on: base}", stopped, "wait: base/device/health.error contains /base", "heal: all", moving,
		"{fault: hang, on: control/guard}", stopped, "heal: all", moving,
		"robot: kill", stopped)
	want(t, Run(t.Context(), path, Options{Realtime: true, Broker: broker.URL(), Set: patient}), Passed, "realtime")
	listener.Await("cognet/rover/self/drive/teleop/set", `"linear":0.3`)
}

// A separate cognet hil serve stands where the hardware would.
func TestBench(t *testing.T) {
	links := t.TempDir()
	binary := program.Build(t, "cmd/cognet")
	serve := exec.Command(binary, "hil", "serve", "scenarios/robots/rover.yaml", "--links", links)
	if err := serve.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = serve.Process.Kill() }()
	port, truthFile := filepath.Join(links, "base"), filepath.Join(links, sim.TruthFile)
	mqtttest.Until(t, "the link", func() bool { _, err := os.Stat(port); return err == nil })
	truth := func() (truth sim.Truth) {
		data, err := os.ReadFile(truthFile)
		if err != nil || json.Unmarshal(data, &truth) != nil {
			t.Fatalf("%v: %s", err, data)
		}
		return truth
	}
	state := t.TempDir()
	bench := Options{Real: []string{"base"}, MoveRealMotors: true, Set: append([]string{"motors.base.port=" + port, "state_dir=" + state}, patient...)}

	t.Run("faults by proxy", func(t *testing.T) {
		o := bench
		o.Truth, o.Strict = truthFile, true
		path := write(t, driveAhead, moving,
			"{fault: silence, on: base}", stopped, "wait: base/device/health.state == lost", "heal: all", moving,
			"{fault: corrupt, on: base, rate: 0.5}", "wait: base/device/health.state != ok", "heal: all", "wait: base/device/health.state == ok",
			"{fault: delay, on: base, by: 500ms}", "wait: base/device/health.state == lost", stopped, "heal: all", moving,
			"{fault: unplug, on: base}", stopped, "heal: all", moving,
			"{fault: nack, on: imu}", "wait: imu/device/health.state == lost",
			"exec: test $COGNET_HIL_MODE = bench")
		want(t, Run(t.Context(), path, o), Passed, "bench")
		mqtttest.Until(t, "the wheels to stop", func() bool { return !truth().Joints["left"].Driven })
		if truth().Pose.X <= 0 {
			t.Errorf("the other process's rover did not move: %+v", truth())
		}
	})
	t.Run("skips", func(t *testing.T) {
		path := write(t, "expect: truth.pose.x == 99", "expect: imu/body/imu.accel.z > 9", "{fault: stall, on: left}", "expect: body/pose.x == 99")
		r := Run(t.Context(), path, bench)
		want(t, r, Skipped, "test.yaml:4: skipped", "give --truth", "test.yaml:6: skipped {fault: stall, on: left}: base is real", "follows the fault of line 6")
		if len(r.Skips) != 3 {
			t.Error(r)
		}
		o := bench
		o.Strict = true
		want(t, Run(t.Context(), path, o), Failed, "strict")
	})
	t.Run("the robot's own latch holds and is left alone", func(t *testing.T) {
		latch, latched := filepath.Join(state, "stop.json"), `{"version":1,"latched":true,"reason":"by hand"}`
		if err := os.WriteFile(latch, []byte(latched), 0o600); err != nil {
			t.Fatal(err)
		}
		path := write(t, "expect: safety/status.latched == true", "{hold: safety/stop, to: {engaged: false}}", "wait: safety/status.stopped == false")
		want(t, Run(t.Context(), path, bench), Passed)
		if after, _ := os.ReadFile(latch); string(after) != latched {
			t.Errorf("the latch is now %s", after)
		}
	})
	t.Run("one server to a folder", func(t *testing.T) {
		out, err := exec.Command(binary, "hil", "serve", "scenarios/robots/rover.yaml", "--links", links, "--for", "1s").CombinedOutput()
		if err == nil || !strings.Contains(string(out), "another hil serve") {
			t.Errorf("%v: %s", err, out)
		}
	})

	if err := serve.Process.Signal(syscall.SIGTERM); err != nil || serve.Wait() != nil {
		t.Errorf("serve ended with %v, %v", err, serve.ProcessState)
	}
	if _, err := os.Lstat(port); err == nil {
		t.Error("the link outlived the server")
	}
}
