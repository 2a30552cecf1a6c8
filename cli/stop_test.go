package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/board/buses"
)

const twoWheels = `version: 1
name: rover
motors:
  base:
    protocol: feetech
    port: PORT
    reply_timeout: 200ms
    allow_no_watchdog: true
    joints:
      left: {id: 1, mode: velocity}
      right: {id: 2, mode: velocity}
inputs: []
`

// newTurningBench has two wheels turning, and their config with some of its text replaced.
func newTurningBench(t *testing.T, oldAndNew ...string) *servoBench {
	turning := []byte{0: 1, 7: 1, 13: 200, 14: 0}
	b := newServoBench(t, turning, turning)
	text := strings.ReplaceAll(strings.NewReplacer(oldAndNew...).Replace(twoWheels), "PORT", b.port)
	if err := os.WriteFile(b.config, []byte(text), 0o600); err != nil || !b.shafts[0].State().Driven {
		t.Fatalf("nothing turns: %v", err)
	}
	return b
}

func TestNoMistakeInAConfigKeepsAReachableWheelTurning(t *testing.T) {
	t.Parallel()
	const unlisted = "(any joint on an unreadable line)"
	var all sync.WaitGroup // they only wait on their ports, so all may do so at once
	defer all.Wait()
	for _, c := range []struct{ name, old, replacement, notStopped string }{
		{"rate", "    joints:", "    rate: 0.001\n    joints:", ""},
		{"watchdog", "    joints:", "    watchdog: soon\n    joints:", ""},
		{"reply_timeout", "200ms", "1h", ""},
		{"baud", "    joints:", "    baud: fast\n    joints:", ""},
		{"unknown key", "    joints:", "    colour: red\n    joints:", ""},
		{"misspelt keys", "motors:\n  base:\n    protocol: feetech\n    port:", "moters:\n  base:\n    protocl: Feetec\n    prot:", ""},
		{"no allow_no_watchdog", "    allow_no_watchdog: true\n", "", ""},
		{"mode", "id: 1, mode: velocity", "id: 1, mode: wheel", ""},
		{"a joint's other keys", "id: 1,", "id: 1, address: 3, counts_per_turn: -1, max_torque: 7, min: x,", ""},
		{"unset variable", "name: rover", "name: ${COGNET_TEST_UNSET}", ""},
		{"version", "version: 1", "version: 9", ""},
		{"repeated key", "    joints:", "    reply_timeout: 200ms\n    joints:", ""},
		{"repeated port", "    port:", "    port: PORT.old\n    port:", ""},
		{"repeated joint", "right:", "left:", ""},
		{"repeated joints", "      right:", "    joints:\n      right:", ""},
		{"repeated motors", "motors:", "motors: {}\nmotors:", ""},
		{"joints as a list", "      left: {id: 1, mode: velocity}\n      right:", "      - left: {id: 1, mode: velocity}\n      - right:", ""},
		{"not YAML above", "name: rover", "mqtt: {broker: [", ""},
		{"not YAML below", "inputs: []", "inputs: \"open", ""},
		{"second document", "inputs: []", "---\ninputs: []", ""},
		{"not text", "name: rover", "name: rover # \x00", ""},

		{"id out of range", "id: 1,", "id: 300,", "left"},
		{"id no number", "id: 1,", "id: one,", "left"},
		{"id from an unset variable", "id: 1,", `id: "${COGNET_TEST_UNSET}",`, "left"},
		{"id given twice", "id: 1,", "id: 5, id: 1,", "left"},
		{"one id for two joints", "id: 1,", "id: 2,", "left right"},
		{"id that nothing has", "left: {id: 1,", "absent: {id: 9,", "absent"},
		{"a joint that is not YAML", "id: 1, mode: velocity}", "id: 1, mode: velocity", unlisted},
		{"a missing base", "name: rover", "extends: nowhere.yaml", unlisted},
	} {
		b := newTurningBench(t, c.old, c.replacement)
		all.Go(func() {
			var stdout, stderr bytes.Buffer
			status := (&app{stdout: &stdout, stderr: &stderr}).execute(t.Context(), []string{"stop", b.config, "--json"})
			var got struct {
				Data struct {
					NotStopped []string `json:"not_stopped"`
				}
			}
			err := json.Unmarshal(stdout.Bytes(), &got)
			warned := strings.Contains(stderr.String(), "warning: ") || c.notStopped == "absent"
			if err != nil || !warned || strings.Join(got.Data.NotStopped, " ") != c.notStopped || (status == 0) != (c.notStopped == "") {
				t.Errorf("%s: status %d, %v:\n%s%s", c.name, status, err, &stderr, &stdout)
			}
			if b.shafts[0].State().Driven || b.shafts[1].State().Driven {
				t.Errorf("%s: a wheel still turns:\n%s", c.name, &stdout)
			}
		})
	}
}

func TestStopReadsABaseWithMistakesAndSaysWhatItCannotReach(t *testing.T) {
	b := newTurningBench(t, "inputs: []", "inputs: [")
	top := filepath.Join(filepath.Dir(b.config), "top.yaml")
	if err := os.WriteFile(top, []byte("extends: robot.yaml\nmotors: {arm: {protocol: feetech, joints: {elbow: {id: 1}}}}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	b.expect(1, "stopped left, right, but:\nmotors.arm: no port is given", "stop", top)
	b.expect(1, "not known to have stopped: elbow\n", "stop", top)
	b.expect(1, "nowhere.yaml: cannot be read", "stop", "nowhere.yaml")
}

func TestStopWaitsForAPortThatIsInUseAndThenSaysWhatToDo(t *testing.T) {
	t.Parallel()
	b := newTurningBench(t)
	port, err := buses.New().Serial(b.port, 1_000_000)
	if err != nil {
		t.Fatal(err)
	}
	b.expect(1, "cognet set self safety/stop engaged=true", "stop", b.config)
	time.AfterFunc(4*busyPause, func() { port.Close() }) // as a guardian does
	b.expect(0, "stopped left, right\n", "stop", b.config)
}
