package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/commands/locate"
	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/robot"
)

// runRover runs the simulated rover until the test ends, and returns its state folder.
func runRover(t *testing.T) string {
	dir := t.TempDir()
	runIn(t, dir, "--sim")
	return dir
}

// runIn runs one more robot with a state folder, and returns its address and a way to end it.
func runIn(t *testing.T, dir, flags string) (url string, end func()) {
	before := coordinator.ListRunning(dir)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan int, 1)
	go func() {
		ended <- (&app{stdout: io.Discard, stderr: io.Discard}).execute(ctx, strings.Fields(
			"run ../configs/rover.yaml --set cameras=null --set mqtt.broker=off --set record.enabled=false --set api.listen=127.0.0.1:0 --set state_dir="+dir+" "+flags))
	}()
	end = sync.OnceFunc(func() { cancel(); <-ended })
	t.Cleanup(end)
	for deadline, poll := time.Now().Add(time.Minute), time.Tick(5*time.Millisecond); ; <-poll {
		for _, r := range coordinator.ListRunning(dir) {
			if r.URL != "" && !slices.Contains(before, r) && commandIn(t, dir, "coordinator status --url "+r.URL).status == 0 {
				return r.URL, end
			}
		}
		if len(ended) > 0 || time.Now().After(deadline) {
			t.Fatal("the robot did not start")
		}
	}
}

type outcome struct {
	status int
	output string
}

func commandIn(t *testing.T, dir, line string) outcome {
	var output bytes.Buffer
	status := (&app{stdout: &output, stderr: &output}).execute(t.Context(), append(strings.Fields(line), "--state-dir", dir))
	return outcome{status, output.String()}
}

func TestOfRobotsThatShareAFolderAStopReachesAllAndACommandNone(t *testing.T) {
	t.Setenv("COGNET_URL", "")
	t.Setenv("COGNET_TOKEN", "")
	dir := t.TempDir()
	const deviceless = "--set imus=null --set motors=null --set drive=null"
	simulated, _ := runIn(t, dir, "--sim "+deviceless)
	actual, endActual := runIn(t, dir, deviceless)
	other, _ := runIn(t, dir, "--sim --set name=other "+deviceless)
	configs := t.TempDir()
	for name, text := range map[string]string{"rover.yaml": "name: rover", "broken.yaml": "name: [rover"} {
		if err := os.WriteFile(filepath.Join(configs, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(line string, status int, text string) {
		t.Helper()
		if got := commandIn(t, dir, line); got.status != status || !strings.Contains(got.output, text) {
			t.Errorf("%s: %+v", line, got)
		}
	}
	expectAddress := func(want string) {
		t.Helper()
		if got, _ := coordinator.ReadLine(dir, coordinator.AddressFile); got != want {
			t.Errorf("the stored address is %q, want %q", got, want)
		}
	}
	expectAddress(actual)
	expect("set self teleop linear=1", 1, "rover (simulated): "+simulated)
	expect("set self safety/stop engaged=false --config ../configs/rover.yaml", 1, "several robots")
	expect("set self safety/stop ON --config ../configs/arm.yaml", 1, "arm is not running")
	expect("coordinator status --robot other", 0, "other is running")

	expect("set self safety/stop ON --config "+configs+"/rover.yaml", 0, "stopped rover, rover (simulated)\n")
	expect("get self safety/stop --url "+other, 1, "")
	expect("get --config "+configs+"/broken.yaml", 1, "broken.yaml")
	for _, line := range []string{
		"set self safety/stop ON --config ../configs/rover.yaml", // of which all three were made
		"set self safety/stop ON --config " + configs + "/broken.yaml", "set safety/stop engaged=true", "set self safety/auto --remove",
	} {
		expect(line, 0, "stopped other (simulated), rover, rover (simulated)\n")
	}
	expect("set self safety/stop engaged=true --json", 0, `"stopped":["other (simulated)","rover","rover (simulated)"]`)
	for _, url := range []string{simulated, actual, other} {
		expect("get self safety/stop --url "+url, 0, `{"engaged":true}`)
	}
	expect("coordinator stop", 0, "stopped other (simulated), rover, rover (simulated)\n")
	endActual()
	expectAddress(other)
}

func TestEachRouteHasACommand(t *testing.T) {
	t.Setenv("COGNET_URL", "")
	t.Setenv("COGNET_TOKEN", "")
	dir := runRover(t)
	file := filepath.Join(dir, "definition.json")
	if err := os.WriteFile(file, []byte("\uFEFF{\"name\": \"test/b\",\r\n\"has_all\": [\"teleop\"], \"timeout_ms\": 50}\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		line   string
		status int
		want   string
	}{
		{"coordinator status", 0, "rover is running"},
		{"coordinator status --json", 0, `"data":{"index":"rover","running":true`},
		{"coordinator status --robot arm --json", 1, `"code":"robot_not_found"`},
		{"coordinator status --token wrong --json", 1, `"code":"unauthorized"`},
		{"coordinator stop", 0, "rover is stopped"},
		{"coordinator start --tick-rate-ms 5", 0, "one every 5 ms"},
		{"coordinator start --tick-rate-ms 0", 1, "out of range"},
		{"coordinator metrics", 0, "cognet_loop_ticks_total{"},
		{"coordinator openapi", 0, `"openapi": "3.1.0"`},
		{`coordinator mutations {"mutations":[{"entity_id":"self","set_components":{"safety/auto":{}}}]}`, 0, "self is at version 1"},
		{"set self teleop linear=.25 angular=-1", 0, "version 2"},
		{"get self teleop", 0, `{"linear":0.25,"angular":-1,`},
		{`set self teleop {"linear":0} --expected-version 1`, 1, "Version conflict: expected 1, found 2"},
		{"set self teleop linear=fast --json", 1, `"failed":1`},
		{"set self teleop linear=1 linear=2", 2, "twice"},
		{"set self teleop", 2, "--remove"},
		{"set self teleop --remove", 0, "version 3"},
		{"get self teleop --json", 1, `"code":"component_not_found"`},
		{"get self --json", 0, `"entity_id":"self"`},
		{"get", 0, "safety/status"},
		{"get --has-all health --json", 0, `"data":[{"entity_id":"base"`},
		{"get ..", 1, "no entity"},
		{"system register " + file, 0, "registered test/b"},
		{"system register - --json", 1, `"code":"system_exists"`},
		{`system register {"name":"c","has_all":["poze"]} --json`, 1, `"problems":[{"code":"unknown_name"`},
		{`system register {"name":}`, 1, "line 1"},
		{`system update test/b {"priority":4}`, 0, "updated test/b"},
		{"system get b", 0, `"priority": 4`},
		{"system pause b", 0, "test/b is paused"},
		{"system disable b", 0, "test/b is disabled, paused"},
		{"system resume b", 0, "test/b is disabled, without"},
		{"system list", 0, "disabled, without a worker"},
		{"system execute b --dry-run", 0, "would run on 0 entities"},
		{"system execute b --json", 1, `"code":"run_failed"`},
		{"system execute guard", 0, "wrote 1 values"},
		{"system stats b --json", 0, `"last_error":"no `},
		{"system enable b", 0, "test/b is without a worker"},
		{"system execution-order", 0, "test/b\n"},
		{"system delete b", 0, "deleted test/b"},
		{"system get b --json", 1, `"code":"system_not_found"`},
	} {
		var output bytes.Buffer
		a := &app{stdin: strings.NewReader(`{"name": "test/b"}`), stdout: &output, stderr: &output}
		status := a.execute(t.Context(), append(strings.Fields(c.line), "--state-dir", dir))
		if status != c.status || !strings.Contains(output.String(), c.want) || a.json && !json.Valid(output.Bytes()) {
			t.Errorf("%s: status %d\n%s", c.line, status, &output)
		}
	}
}

func TestTheStoredTokenGoesOnlyToItsOwnRobot(t *testing.T) {
	t.Setenv("COGNET_TOKEN", "")
	dir, api := t.TempDir(), robot.API{Listen: "127.0.0.1:8080"}
	if err := coordinator.WriteLine(dir, coordinator.TokenFile, "stored"); err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{
		"": "", "rover.example:8080": "", "localhost:9000": "stored", "http://rover.example:8080/?token=pasted": "pasted",
	} {
		c, err := locate.Target{Address: address, StateDir: dir, API: api}.Only()
		if (err != nil) != (want == "") || err == nil && (c.Token != want || strings.Contains(c.URL, "token")) {
			t.Errorf("%q: %+v, %v", address, c, err)
		}
	}
}

func TestARobotWhoseStateFolderWasDeletedCanStillBeStopped(t *testing.T) {
	t.Setenv("COGNET_URL", "")
	t.Setenv("COGNET_TOKEN", "")
	dir := filepath.Join(t.TempDir(), "state")
	runIn(t, dir, "--sim")
	if err := os.Rename(dir, dir+".old"); err != nil {
		t.Fatal(err)
	}
	mqtttest.Until(t, "a stop to get in", func() bool { return commandIn(t, dir, "set self safety/stop ON").status == 0 })
}
