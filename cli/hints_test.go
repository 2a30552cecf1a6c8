package cli

import (
	"bytes"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/host/hints"
)

func TestHintsNameTheProgramAndDataIsLeftAlone(t *testing.T) {
	hints.SetProgram("./myrobot")
	t.Cleanup(func() { hints.SetProgram("") })
	for _, command := range (&app{}).root().Commands() {
		if hint := "cognet " + command.Name(); hints.Rewrite(hint) == hint && command.Name() != "new" {
			t.Errorf("package hints does not know the command %s", command.Name())
		}
	}
	run := func(args ...string) string {
		var out bytes.Buffer
		(&app{stdout: hints.Writer{To: &out}, stderr: hints.Writer{To: &out}}).execute(t.Context(), args)
		return out.String()
	}
	dir := t.TempDir()
	scenario := run("hil", "run", tourScenario, "--keep", dir, "--set", "motors.base.port=/dev/a cognet run")
	file := keptRecording(t, dir)
	for want, got := range map[string]string{
		"recording: ./myrobot replay ":       scenario,
		"See ./myrobot replay --help.":       run("replay"),
		"again with ./myrobot run --capture": run("debug", "wire", file, "--json"),
		"/dev/a cognet run":                  run("debug", "config", file),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in %s", want, got)
		}
	}
}
