package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

const captureSample = "../robot/wiretest/testdata/capture-v1.mcap"

type wireData struct {
	Devices []inquiry.Traffic
	Entries []listedEntry
}

func wireAnswer(t *testing.T, args ...string) wireData {
	t.Helper()
	var result struct{ Data wireData }
	stdout, _ := runCommandLine(t, 0, append([]string{"debug", "wire", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		t.Fatal(stdout, err)
	}
	return result.Data
}

func roverRun(dir string, more ...string) []string {
	return append([]string{
		"run", "../configs/rover.yaml", "--set", "mqtt.broker=off", "--set", "api.listen=off", "--set", "cameras=null",
		"--set", "record.min_free=0", "--set", "state_dir=" + dir,
	}, more...)
}

// onText calls a function once all of some texts have been written.
type onText struct {
	bytes.Buffer
	texts []string
	then  func()
}

func (w *onText) Write(data []byte) (int, error) {
	w.Buffer.Write(data)
	if !slices.ContainsFunc(w.texts, func(text string) bool { return !strings.Contains(w.String(), text) }) {
		w.then()
	}
	return len(data), nil
}

// captureUntil interrupts a captured run once it has logged some texts, and returns the file that it names.
func captureUntil(t *testing.T, args []string, logged ...string) (file, log string) {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var stdout bytes.Buffer
	stderr := &onText{texts: logged, then: interrupt}
	status := (&app{stdout: &stdout, stderr: stderr}).execute(ctx, append(args, "--capture", "--for", "1m"))
	named := regexp.MustCompile(`send this file.*\n  (.*\.mcap)\n`).FindStringSubmatch(stdout.String())
	if status != 0 || named == nil {
		t.Fatalf("status %d\n%s%s", status, &stdout, stderr)
	}
	return named[1], stderr.String()
}

func TestAnInterruptedRunIsCapturedFromItsConnectionToItsLastStop(t *testing.T) {
	file, log := captureUntil(t, roverRun(t.TempDir(), "--sim", "--set", "record.enabled=false"), `ok" device=base`, `ok" device=imu`)
	if !strings.Contains(log, "record.enabled is false") {
		t.Errorf("the log does not say that it records:\n%s", log)
	}
	stdout, _ := runCommandLine(t, 0, "debug", "wire", file)
	inOrder := `(?s)^imu\n.* connect\n.*<-> i2c transfer +0x68 write 75 read 1 = 68\n.*` +
		`\nbase\n.*serial open +/dev/ttyACM0 at 115200 baud\n.* disconnect\n.*->  serial write +80 22 00 00 00 00 98 17\n.*<-  serial read +ff\n.*serial close.*` +
		`\ndevice +transactions.*\nimu +\d+.*\nbase +\d+`
	if !regexp.MustCompile(inOrder).MatchString(stdout) {
		t.Errorf("got\n%s", stdout)
	}
	for _, command := range []string{"replay", "debug log", "debug world", "debug failures", "debug config", "debug repair", "debug why health --entity imu"} {
		runCommandLine(t, 0, append(strings.Fields(command), file)...)
	}
}

func TestARobotThatNeverComesUpIsCapturedOnTheRealBuses(t *testing.T) {
	dir := t.TempDir()
	port := filepath.Join(dir, "no\x1b[2Jport")
	quoted, _ := json.Marshal(port)
	file, _ := captureUntil(t, roverRun(dir, "--set", "motors.base.port="+string(quoted), "--set", "imus=null"), `lost" device=base`)
	stdout, _ := runCommandLine(t, 0, "debug", "wire", file, "--errors")
	if !regexp.MustCompile(`serial open .*port at 115200 baud error: .*does not exist`).MatchString(stdout) || strings.Contains(stdout, "\x1b") {
		t.Errorf("got\n%q", stdout)
	}
	if !strings.Contains(stdout, "not connected") {
		t.Errorf("a failed attempt reads as a connection:\n%s", stdout)
	}
	if base := wireAnswer(t, file, "--summary").Devices[0]; base.Errors == 0 || base.Errors != base.Attempts || base.Health != "lost" {
		t.Errorf("got %+v", base)
	}
}

func TestARunSaysWhenItCouldNotCapture(t *testing.T) {
	_, stderr := runCommandLine(t, 1, roverRun(t.TempDir(), "--sim", "--capture", "--for", "1ms", "--set", "record.min_free=1000TB")...)
	if !strings.Contains(stderr, "there is no capture") || !strings.Contains(stderr, "lower record.min_free") {
		t.Errorf("got %s", stderr)
	}
}

func TestOnlyARunWithTheFlagIsCaptured(t *testing.T) {
	dir := t.TempDir()
	var result struct{ Data struct{ Capture []string } }
	stdout, _ := runCommandLine(t, 0, roverRun(t.TempDir(), "--sim", "--capture", "--for", "1ms", "--json")...)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || len(result.Data.Capture) != 1 || len(wireAnswer(t, result.Data.Capture[0]).Devices) != 2 {
		t.Errorf("got %s, %v", stdout, err)
	}
	stdout, _ = runCommandLine(t, 0, roverRun(filepath.Join(dir, "state"), "--sim", "--for", "50ms", "--json")...)
	file := keptRecording(t, dir)
	header, _ := runCommandLine(t, 0, "debug", "config", file, "--json")
	data, err := os.ReadFile(file)
	if err != nil || bytes.Contains(data, []byte("/cognet/wire")) || strings.Contains(stdout+header, `"capture"`) {
		t.Errorf("%v\n%s%s", err, stdout, header)
	}
}

func TestWireFilters(t *testing.T) {
	all := wireAnswer(t, captureSample)
	first := all.Entries[2]
	if first.Device != "imu" || first.Direction != "both" || first.Seconds != first.Time.Seconds() || first.Took <= 0 || first.String() != "0x68 write 75 read 1 = 68" {
		t.Errorf("got %+v, %+v", first, first.Entry)
	}
	sums := inquiry.Traffic{Device: "imu", Transactions: 172, Sent: 192, Received: 890, Attempts: 2, Slowest: all.Devices[0].Slowest, Health: "ok", Problem: all.Devices[0].Problem}
	if trouble := wireAnswer(t, captureSample, "--errors"); trouble.Devices[0] != sums || len(trouble.Entries) != 1 || trouble.Entries[0].Op != wire.Health {
		t.Errorf("got %+v", trouble)
	}
	timed := wireAnswer(t, captureSample, "--from", "600ms", "--to", "700ms").Entries
	if n := len(timed); n < 10 || timed[0].End().Seconds() < 0.6 || timed[n-1].Seconds > 0.7 {
		t.Errorf("%d entries are from 600 to 700 ms", n)
	}
	before, after := wireAnswer(t, captureSample, "--to", "30").Entries, wireAnswer(t, captureSample, "--from", "31").Entries
	if both := len(before) + len(after) - len(all.Entries); len(before) < 10 || len(after) < 10 || both < 0 || both > 1 {
		t.Errorf("of %d entries, %d are up to tick 30 and %d after it", len(all.Entries), len(before), len(after))
	}
}

func TestWireExplainsWhatItCannotPrint(t *testing.T) {
	for _, c := range []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{cutCopy(t, captureSample), 0, "write 75 read 1 = 68", "cut short"},
		{captureSample + " --summary --device imu", 0, "last problem of imu: imus.imu: the chip reset itself", ""},
		{captureSample + " --device imo", 1, "", `no device "imo": it has imu`},
		{captureSample + " --from 2s --to 1s", 2, "", "swap them"},
		{"../internal/recorder/replay/testdata/v1.mcap", 1, "", "run the robot again with cognet run --capture"},
		{tourConfig, 1, "", "does not start like an MCAP file"},
		{"nowhere.mcap", 1, "", "no such file"},
	} {
		stdout, stderr := runCommandLine(t, c.status, append([]string{"debug", "wire"}, strings.Fields(c.args)...)...)
		if !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) {
			t.Errorf("%s: want %q and %q in\n%.1000s\n%s", c.args, c.stdout, c.stderr, stdout, stderr)
		}
	}
}
