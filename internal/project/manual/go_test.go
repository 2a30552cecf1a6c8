package manual

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir, command.Stderr = dir, &complaints
	out, err := command.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, &complaints)
	}
	return string(out)
}

func TestGoBlocksCompile(t *testing.T) {
	importable := slices.DeleteFunc(strings.Fields(goCommand(t, top, "list", "./...", "context", "errors", "fmt", "math", "testing", "time")), func(pkg string) bool {
		return strings.Contains(pkg, "/internal/") || strings.Contains(pkg, "/examples/")
	})
	eachPage(t, func(t *testing.T, page Page) {
		for _, b := range page.Blocks {
			if b.Language != "go" || b.excused() {
				continue
			}
			if from := b.Notes["from"]; from != "" {
				if !strings.Contains(string(must(os.ReadFile(filepath.Join(top, from)))), b.Text) {
					t.Errorf("%s is no longer an excerpt of %s", b.Place, from)
				}
				continue
			}
			source, code := "package block\n", fmt.Sprintf("%s\n//line %s\n\n%s", b.Notes["given"], b.Place, b.Text)
			for _, pkg := range importable {
				if regexp.MustCompile(`[^.\w]` + path.Base(pkg) + `\.[A-Z]`).MatchString(" " + code) {
					source += fmt.Sprintf("import %q\n", pkg)
				}
			}
			file := filepath.Join(t.TempDir(), "block.go")
			save(t, file, source+code)
			goCommand(t, top, "build", file)
		}
	})
}
