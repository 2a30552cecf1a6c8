package cli

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/sim/chassis"
	"github.com/cognet-robot/cognet/systems/base"
)

func TestAnOwnBaseReachesTheCommands(t *testing.T) {
	// Tracks steer as a differential base does, so both halves are borrowed.
	own := []Option{
		Bases(base.Kind{Name: "tracks", New: func(c base.Config) base.Base {
			c.Kind = base.Differential
			b, _ := base.New(c)
			return b
		}}),
		Emulators(emulate.Own{Bases: []emulate.BaseEmulator{{Kind: "tracks", New: func(d emulate.Drive) emulate.Chassis {
			d.Kind = base.Differential
			chassis, _ := chassis.New(d)
			return chassis
		}}}}),
	}
	expect := func(options []Option, status int, text string, args ...string) {
		t.Helper()
		var out bytes.Buffer
		a := &app{stdout: &out, stderr: &out}
		for _, option := range options {
			option.apply(a)
		}
		if got := a.execute(t.Context(), args); got != status || !strings.Contains(out.String(), text) {
			t.Errorf("%v: want status %d and %q, got %d:\n%s", args, status, text, got, &out)
		}
	}
	kept := t.TempDir()
	expect(nil, 1, `there is no kind of base "tracks"`, "check", "../configs/rover.yaml", "--set", "drive.kind=tracks")
	expect(own, 0, "1 passed", "hil", "run", "../hil/scenarios/slow-steers.yaml", "--set", "drive.kind=tracks", "--keep", kept)
	recordings, _ := filepath.Glob(filepath.Join(kept, "*", "recordings", "*.mcap"))
	if len(recordings) != 1 {
		t.Fatalf("got the recordings %q", recordings)
	}
	expect(own, 0, "control/drive", "replay", recordings[0])
	expect(nil, 0, `there is no kind of base "tracks"`, "replay", recordings[0])
}
