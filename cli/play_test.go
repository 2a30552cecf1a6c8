package cli

import (
	"context"
	"encoding/json"
	"io"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/types/joint"
)

func TestPlayRepeatsATaughtMotionAndLeavesTheRobotAsItWas(t *testing.T) {
	t.Setenv("COGNET_URL", "")
	t.Setenv("COGNET_TOKEN", "")
	kept, dir := t.TempDir(), t.TempDir()
	runCommandLine(t, 0, "hil", "run", "../hil/scenarios/arm-teach.yaml", "--keep", kept)
	play := "play " + keptRecording(t, kept)
	background := func(line string) (end func() int) {
		ctx, cancel := context.WithCancel(t.Context())
		status := make(chan int, 1)
		go func() { status <- (&app{stdout: io.Discard, stderr: io.Discard}).execute(ctx, strings.Fields(line)) }()
		end = sync.OnceValue(func() int { cancel(); return <-status })
		t.Cleanup(func() { end() })
		return end
	}
	// A busy machine holds the tick up, which is a stop, so each step is tried until it tells.
	until := func(line, want string) {
		t.Helper()
		for deadline, poll := time.Now().Add(time.Minute), time.Tick(20*time.Millisecond); ; <-poll {
			if got := commandIn(t, dir, line); strings.Contains(got.output, want) {
				return
			} else if time.Now().After(deadline) {
				t.Fatalf("%s printed %q, want %q", line, got.output, want)
			}
		}
	}
	background("run ../configs/arm.yaml --sim --set mqtt.broker=off --set record.enabled=false --set api.listen=127.0.0.1:0 --set state_dir=" + dir)

	until(play, "add --auto")
	until("set elbow_flex joint/goal position=-0.05", "version") // which would outrank the trajectory
	until(play+" --auto", "played ")
	until("get elbow_flex joint/source", `""`)
	var state joint.State
	if got := commandIn(t, dir, "get elbow_flex joint/state"); json.Unmarshal([]byte(got.output), &state) != nil || math.Abs(state.Position-0.3) > 0.01 {
		t.Errorf("the elbow has %s, and was taught to end at 0.3", got.output)
	}
	until("get self safety/status", `"auto":false`)

	for playing := false; !playing; {
		interrupt := background(play + " --auto --speed 0.05 --state-dir " + dir)
		for deadline := time.Now().Add(5 * time.Second); !playing && time.Now().Before(deadline); {
			playing = strings.Contains(commandIn(t, dir, "get self joint/progress").output, "approaching")
		}
		if status := interrupt(); status != 1 {
			t.Fatalf("after Ctrl-C the status is %d", status)
		}
	}
	until("get self joint/progress", `"idle"`)
	until("get self safety/status", `"auto":false`)
	until("get elbow_flex joint/command", `"move":false`)

	until("set self safety/stop engaged=true", "version")
	until(play+" --auto", "the robot is stopped")
}
