package hints

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyCommandsAreRewritten(t *testing.T) {
	SetProgram("./my$1robot")
	t.Cleanup(func() { SetProgram("") })
	for text, want := range map[string]string{
		"cognet replay a.mcap":                     "./my$1robot replay a.mcap",
		"stand still, and run cognet stop":         "stand still, and run ./my$1robot stop",
		`msg="see\ncognet scan" a="cognet doctor"`: `msg="see\n./my$1robot scan" a="./my$1robot doctor"`,
		"See cognet --help.":                       "See ./my$1robot --help.",
		"the service that cognet runs in":          "",
		"this cognet reads version 1":              "",
		"/srv/cognet run/robot.yaml":               "",
		"cognet/rover/status, my-cognet run":       "",
	} {
		var out strings.Builder
		if want == "" {
			want = text
		}
		if n, err := fmt.Fprint(Writer{&out}, text); out.String() != want || n != len(text) || err != nil {
			t.Errorf("got %q, %d, %v; want %q", out.String(), n, err, want)
		}
	}
}

func TestAProgramIsNamedAsItCanBeTyped(t *testing.T) {
	onPath := filepath.Join(t.TempDir(), "rover")
	if err := os.WriteFile(onPath, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(onPath))
	for zero, want := range map[string]string{
		"./myrobot":                       "./myrobot",
		onPath:                            "rover",
		"/opt/other/rover":                "/opt/other/rover",
		"./my robot":                      "'./my robot'",
		"/tmp/go-build123/b001/exe/rover": "go run ",
		"/c/go-build/3f/3fa0-d/rover":     "go run ",
		"./a\"b":                          "cognet",
		"./\x1b[2J":                       "cognet",
	} {
		if got := Typed(zero); got != want && (want != "go run " || !strings.HasPrefix(got, want)) {
			t.Errorf("%q gave %q, want %q", zero, got, want)
		}
	}
}
