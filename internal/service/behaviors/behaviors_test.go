package behaviors

import (
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

var silent = slog.New(slog.DiscardHandler)

func load(t *testing.T, config string, files map[string]string) *Rules {
	root, problems := yamlfile.Parse("robot.yaml", []byte(config))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return Load(Config{
		Section: root.Get("behaviors"),
		ReadFile: func(path string) ([]byte, error) {
			if text, ok := files[path]; ok {
				return []byte(text), nil
			}
			return nil, fs.ErrNotExist
		},
		Problem: func(key, message string) yamlfile.Problem { return yamlfile.Problem{Key: key, Message: message} },
	})
}

func TestFilesComeBeforeInlineRulesAndAMissingOneIsAProblem(t *testing.T) {
	r := load(t, "behaviors:\n  rules: {b: {on: start, do: {add: {n: 1}}}}\n  files: [a.yaml, gone.yaml]",
		map[string]string{"a.yaml": "rules: {a: {on: start, do: {add: {n: 1}}}}"})
	if s := r.spec.Sources; len(s) != 2 || s[0].Name != "a.yaml" || s[1].Name != inlineSource || r.System == nil {
		t.Errorf("got %+v, with the system %v", s, r.System)
	}
	if len(r.Problems) != 1 || !strings.HasPrefix(r.Problems[0].Message, "gone.yaml") {
		t.Errorf("got %v", r.Problems)
	}
}

func TestAMistakeInAnInlineRuleHasItsLineInTheConfig(t *testing.T) {
	r := load(t, "name: r\nbehaviors:\n  # a comment\n  rules:\n    a:\n      on: start\n      do: {add: {n: 1 +}}", nil)
	if r.System != nil || len(r.Problems) != 1 || r.Problems[0].File != "robot.yaml" || r.Problems[0].Line != 7 {
		t.Errorf("got %v, with the system %v", r.Problems, r.System)
	}
}

func TestTheNewestStateIsOnDiskAfterAStop(t *testing.T) {
	dir := t.TempDir()
	s := newStore(dir, silent)
	s.start()
	for _, state := range []string{"1", "2", "3"} {
		s.save([]byte(state))
	}
	s.stop()
	if got := newStore(dir, silent).load(); string(got) != "3" {
		t.Errorf("got %q", got)
	}
}

func TestAStateThatCouldNotBeSavedIsLoggedOnceAndSavedLater(t *testing.T) {
	var text strings.Builder
	dir := filepath.Join(t.TempDir(), "absent")
	s := newStore(dir, slog.New(slog.NewTextHandler(&text, nil)))
	s.save([]byte("1"))
	s.flush()
	s.flush()
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	s.flush()
	if got := s.load(); string(got) != "1" || strings.Count(text.String(), "was not saved") != 1 {
		t.Errorf("got %q, and the log:\n%s", got, &text)
	}
}
