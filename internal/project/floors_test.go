package project

import (
	"go/ast"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const architecture = "docs/architecture.md"

var (
	floorRow   = regexp.MustCompile(`(?m)^\| (\d*) ?\| (` + "`" + `[^|]*) \| (.*) \|$`)
	backquoted = regexp.MustCompile("`([^`]+)`")
)

// floorPlan is the manual's table of folders, which is the only list of them.
type floorPlan struct {
	floors map[string]int // by folder; zero for one without Go code
	named  []string       // the folders, and the packages that their rows name
}

func readFloorPlan(t *testing.T) floorPlan {
	text, err := os.ReadFile(filepath.Join(root, architecture))
	if err != nil {
		t.Fatal(err)
	}
	plan := floorPlan{floors: map[string]int{}}
	for _, row := range floorRow.FindAllStringSubmatch(string(text), -1) {
		for _, folder := range backquoted.FindAllStringSubmatch(row[2], -1) {
			plan.floors[folder[1]], _ = strconv.Atoi(row[1])
			plan.named = append(plan.named, folder[1])
			for _, inner := range backquoted.FindAllStringSubmatch(row[3], -1) {
				plan.named = append(plan.named, path.Join(folder[1], inner[1]))
			}
		}
	}
	return plan
}

// floorOf goes by the longest folder that holds the package.
func (p floorPlan) floorOf(pkg string) int {
	return p.floors[within(pkg, slices.Collect(maps.Keys(p.floors))...)]
}

func TestImportsPointDown(t *testing.T) {
	plan := readFloorPlan(t)
	eachSource(t, func(name string, _ *ast.File, imports []string) {
		own := plan.floorOf(path.Dir(name))
		if own == 0 {
			t.Errorf("%s is on no floor: give its folder one in %s", name, architecture)
		}
		for _, imported := range imports {
			if pkg, ours := strings.CutPrefix(imported, module); ours && plan.floorOf(pkg) > own {
				t.Errorf("%s imports %s, which is above it", name, pkg)
			}
		}
	})
}

func TestTheArchitectureNamesEveryFolderAndNoOther(t *testing.T) {
	plan := readFloorPlan(t)
	for _, folder := range plan.named {
		if _, err := os.Stat(filepath.Join(root, folder)); err != nil {
			t.Errorf("%s names %s, which does not exist", architecture, folder)
		}
	}
	unnamed := map[string]bool{}
	eachSource(t, func(name string, _ *ast.File, _ []string) {
		if folder := path.Dir(name); within(folder, "examples", "packaging") == "" && !slices.Contains(plan.named, folder) {
			unnamed[folder] = true
		}
	})
	for folder := range unnamed {
		t.Errorf("%s does not name %s: add it to the row of its floor", architecture, folder)
	}
}
