//go:build integration

package cli

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/program"
)

func outputOf(t *testing.T, command *exec.Cmd) []byte {
	t.Helper()
	command.Stderr = t.Output()
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, out)
	}
	return out
}

func TestMCAPsOwnReadersAcceptRecordings(t *testing.T) {
	file, repaired := recordTour(t), filepath.Join(t.TempDir(), "repaired.mcap")
	cut := cutCopy(t, file)
	runCommandLine(t, 0, "debug", "repair", cut, "--output", repaired)
	const check = "../internal/recorder/interop/check.mjs"
	for _, file := range []string{file, repaired, "../internal/recorder/replay/testdata/v1.mcap", "../internal/recorder/replay/testdata/v2.mcap"} {
		var counts map[string]uint64
		if err := json.Unmarshal(outputOf(t, exec.Command("node", check, file)), &counts); err != nil {
			t.Fatal(err)
		}
		report := replayReport(t, 0, file)
		if counts["/cognet/tick"] != report.Ticks || report.Damage != "" {
			t.Errorf("%s: @mcap/core read %v, and the replay %+v", file, counts, report)
		}
		for _, topic := range []string{"/self/body/pose", "/foxglove/self/pose", "/foxglove/self/transform", "/foxglove/front/image"} {
			if counts[topic] == 0 && report.Robot == "everything" {
				t.Errorf("%s has nothing on %s", file, topic)
			}
		}
	}
	if exec.Command("node", check, cut).Run() == nil {
		t.Error("the check passed a file that was cut short")
	}
}

func TestMCAPsOwnReadersAcceptACapture(t *testing.T) {
	repaired := filepath.Join(t.TempDir(), "repaired.mcap")
	runCommandLine(t, 0, "debug", "repair", cutCopy(t, captureSample), "--output", repaired)
	for _, file := range []string{captureSample, repaired} {
		var counts map[string]int
		if err := json.Unmarshal(outputOf(t, exec.Command("node", "../internal/recorder/interop/check.mjs", file)), &counts); err != nil {
			t.Fatal(err)
		}
		if entries := len(wireAnswer(t, file).Entries); entries == 0 || counts["/cognet/wire/imu"] != entries {
			t.Errorf("%s: @mcap/core read %v, and debug wire %d entries", file, counts, entries)
		}
	}
}

// arm64 fuses multiply-adds and has mathematical functions of its own, and amd64 does not.
func TestARecordingReplaysOnTheOtherArchitecture(t *testing.T) {
	other, emulator := "arm64", "qemu-aarch64-static"
	if runtime.GOARCH == other {
		other, emulator = "amd64", "qemu-x86_64-static"
	}
	dir := t.TempDir()
	binary := program.BuildFor(t, "cmd/cognet", other)
	outputOf(t, exec.Command(emulator, binary, "hil", "run", tourScenario, "--keep", dir))

	report := replayReport(t, 0, keptRecording(t, dir))
	if wantEveryStockSystem(t, report); report.Platform != "linux/"+other {
		t.Errorf("it was recorded on %s", report.Platform)
	}
}
