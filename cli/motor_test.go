package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

// servoBench is Feetech servos behind a real pty, and a config for them.
type servoBench struct {
	t            *testing.T
	port, config string
	shafts       []*physics.Shaft
}

// newServoBench has a servo for each list of registers, which start at the mode.
func newServoBench(t *testing.T, registers ...[]byte) *servoBench {
	dir := t.TempDir()
	b := &servoBench{t: t, port: filepath.Join(dir, "tty"), config: filepath.Join(dir, "robot.yaml")}
	var chain emulate.Chain
	for i, r := range registers {
		b.shafts = append(b.shafts, physics.NewShaft(0))
		servo := emulate.NewFeetech(emulate.Motor{ID: i + 1, Shaft: b.shafts[i]})
		servo.SetRegisters(33, r...)
		chain = append(chain, servo)
	}
	line := emulate.NewLine(clock.NewReal(), chain, 1)
	if err := line.ServePTY(b.port); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { line.Close() })
	config := `version: 1
motors:
  servos:
    protocol: feetech
    port: ` + b.port + `
    reply_timeout: 200ms
    allow_no_watchdog: true
    joints: {wheel: {id: 1, mode: velocity}, elbow: {id: 2}}
`
	if err := os.WriteFile(b.config, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	return b
}

// newMovingBench is what a killed robot leaves: a wheel turning and a joint on its way.
func newMovingBench(t *testing.T) *servoBench {
	b := newServoBench(t, []byte{0: 1, 7: 1, 13: 200, 14: 0}, []byte{7: 1, 9: 0xFF, 10: 0x0F, 13: 1, 14: 0})
	if !b.shafts[0].State().Driven || !b.shafts[1].State().Driven {
		t.Fatal("nothing moves")
	}
	return b
}

func (b *servoBench) expect(status int, text string, args ...string) {
	b.t.Helper()
	var output bytes.Buffer
	got := (&app{stdout: &output, stderr: &output}).execute(b.t.Context(), args)
	if got != status || !strings.Contains(output.String(), text) {
		b.t.Fatalf("%v: status %d, want %d and %q:\n%s", args, got, status, text, &output)
	}
}

func TestStopStopsWhatItCanReachInSpiteOfMistakesInTheConfig(t *testing.T) {
	b := newMovingBench(t)
	b.expect(1, "stopped elbow, wheel, but:\nmotors.base: "+b.port+"0 does not exist", "stop", b.config, "--set", "tikc=5ms",
		"--set", "motors.base={protocol: roboclaw, port: "+b.port+"0, joints: {left: {id: 1, counts_per_turn: 100}}}")
	if wheel, elbow := b.shafts[0].State(), b.shafts[1].State(); wheel.Driven || elbow.Driven || elbow.Drive.Kind != physics.ByPosition {
		t.Fatalf("%+v\n%+v", wheel, elbow)
	}
	b.expect(0, `{"ok":true,"data":{"stopped":["elbow","wheel"]}}`, "stop", b.config, "--json")
}

func TestReleaseFreesOnlyTheJointsNamed(t *testing.T) {
	b := newMovingBench(t)
	b.expect(2, `no joint "elbwo"`, "motor", "release", b.config, "elbwo")
	b.expect(0, "released elbow\n", "motor", "release", b.config, "elbow")
	if b.shafts[0].State().Drive.Kind == physics.Released || b.shafts[1].State().Drive.Kind != physics.Released {
		t.Fatalf("%+v\n%+v", b.shafts[0].State(), b.shafts[1].State())
	}
}

func TestSetIDFindsTheServoAndRenamesIt(t *testing.T) {
	b := newServoBench(t, nil)
	b.expect(2, "is not an id", "motor", "set-id", "2", b.port)
	b.expect(2, "use dynamixel or feetech", "motor", "set-id", b.port, "2", "--protocol", "roboclaw")
	b.expect(0, "had id 1 now has id 200", "motor", "set-id", b.port, "200", "--protocol", "feetech")
	b.expect(1, "are 200: name one", "motor", "set-id", b.port, "2", "--protocol", "feetech", "--from", "1")
}
