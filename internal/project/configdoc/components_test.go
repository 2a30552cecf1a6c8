package configdoc

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/jsonfield"
	"github.com/cognet-robot/cognet/robot"
)

func TestThePageOfComponentsIsCurrent(t *testing.T) {
	const name = "docs/components.md"
	want := must(Components())
	if *update {
		if err := os.WriteFile(top+name, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(must(os.ReadFile(top+name)), want) {
		t.Errorf("%s is stale: run go test ./internal/project/configdoc -update", name)
	}
}

// The page is made from the source, and this holds it to the compiled types of a running robot.
func TestThePageHasEveryFieldOfARobotsStockComponents(t *testing.T) {
	page, checked := string(must(Components())), 0
	r := must(robot.New(must(robot.Load(top+"configs/patrol.yaml", robot.Extensions{})), robot.Options{}))
	err := r.Do(t.Context(), func(w *engine.World) {
		for _, c := range w.Components() {
			if !strings.Contains(c.Type.PkgPath(), "/cognet/types/") {
				continue
			}
			checked++
			_, section, _ := strings.Cut(page, "\n### `"+c.Name+"`\n")
			section, _, _ = strings.Cut(section, "\n#")
			for _, f := range jsonfield.Visible(c.Type) {
				_, row, found := strings.Cut(section, "\n| `"+f.Name+"` |")
				if row, _, _ = strings.Cut(row, "\n"); !found || !strings.Contains(row, "| "+f.Tag.Get("unit")) {
					t.Errorf("%s lacks the field %s, or its unit", c.Name, f.Name)
				}
			}
		}
	})
	if err != nil || checked < 20 {
		t.Errorf("%d components were checked: %v", checked, err)
	}
}
