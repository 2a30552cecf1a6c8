package languages

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

func TestLoadKeepsWhatIsSoundAndPlacesEveryProblem(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"types/task/task.components.py": {Data: []byte("class Goal:\n    speed: float\n")},
		"a/good.system.py":              {Data: []byte("@system(on=['10hz'], writes=[task.Goal])\ndef run(tick): pass\n")},
		"a/typo.system.ts":              {Data: []byte("export default system({\n  writes: [task.Gaol],\n  run() {},\n});\n")},
	}); err != nil {
		t.Fatal(err)
	}
	file := func(name string) string { return filepath.Join(dir, "a", name) }
	var places []string
	p := Load(Config{
		DefaultTypes: filepath.Join(dir, "types"), Log: slog.New(slog.DiscardHandler),
		Start:        []string{file("gone.system.py"), file("good.system.py"), file("typo.system.ts")},
		Remote:       []string{file("good.system.py")},
		Report:       func(key, _ string) { places = append(places, key) },
		ReportSource: func(p yamlfile.Problem) { places = append(places, fmt.Sprint(filepath.Base(p.File), ":", p.Line)) },
	})
	if want := []string{"workers.start[0]", "typo.system.ts:2", "workers.remote[0]"}; !slices.Equal(places, want) {
		t.Errorf("problems at %v, want %v", places, want)
	}
	if len(p.Systems) != 1 || len(p.Components) != 1 || p.Components[0].Name != "task/goal" {
		t.Errorf("got %d systems and %+v", len(p.Systems), p.Components)
	}
}
