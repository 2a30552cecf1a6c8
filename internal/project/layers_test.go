package project

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	root   = "../.."
	module = "github.com/cognet-robot/cognet/"
)

// pure packages touch no clock, file, network or device.
var pure = []string{
	"engine", "behavior", "types", "systems", "portable",
	"internal/logic/smooth", "internal/logic/tracker",
	"internal/logic/avoid", "internal/logic/fusion", "internal/logic/behaviorsystem", "internal/text/yamlfile", "internal/text/suggest", "internal/text/textfile",
	"internal/text/shortname", "internal/text/jsonfield", "internal/logic/geometry", "internal/logic/route", "internal/logic/alike", "internal/logic/unattended",
}

var (
	impureImports = []string{"os", "net", "syscall", "log", "math/rand", "crypto/rand", "golang.org/x/sys", "periph.io", "gocv.io"}
	clockCalls    = []string{"Now", "Since", "Until", "Sleep", "After", "AfterFunc", "Tick", "NewTimer", "NewTicker"}
)

func within(name string, folders ...string) (longest string) {
	for _, folder := range folders {
		if (name == folder || strings.HasPrefix(name, folder+"/")) && len(folder) > len(longest) {
			longest = folder
		}
	}
	return longest
}

// eachSource visits the module's Go files, whatever their build tags, but not its tests.
func eachSource(t *testing.T, visit func(name string, file *ast.File, imports []string)) {
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name != root && (slices.Contains([]string{"testdata", "node_modules", "bench", "dist"}, entry.Name()) || entry.Name()[0] == '.') && entry.IsDir() {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		var imports []string
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			imports = append(imports, imported)
		}
		visit(strings.TrimPrefix(name, root+"/"), file, imports)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheCoreIsPure(t *testing.T) {
	eachSource(t, func(name string, file *ast.File, imports []string) {
		if within(name, pure...) == "" || file.Name.Name == "main" {
			return
		}
		for _, imported := range imports {
			pkg, ours := strings.CutPrefix(imported, module)
			outside := strings.Contains(strings.Split(imported, "/")[0], ".")
			if ours && within(pkg, pure...) == "" || within(imported, impureImports...) != "" || within(name, "engine") != "" && outside {
				t.Errorf("%s imports %s", name, imported)
			}
		}
		ast.Inspect(file, func(n ast.Node) bool {
			if call, ok := n.(*ast.SelectorExpr); ok && slices.Contains(clockCalls, call.Sel.Name) {
				if pkg, ok := call.X.(*ast.Ident); ok && pkg.Name == "time" {
					t.Errorf("%s calls time.%s", name, call.Sel.Name)
				}
			}
			return true
		})
	})
}

func TestTheEdgeHoldsNoRobotLogic(t *testing.T) {
	eachSource(t, func(name string, _ *ast.File, imports []string) {
		for _, imported := range imports {
			logic := within(strings.TrimPrefix(imported, module), "systems", "behavior", "internal/logic/fusion") != ""
			if logic && within(name, "drivers", "bridge", "internal/coordinator") != "" {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	})
}

// A mistake that the simulated truth shared with the code under test would pass every scenario.
func TestTheSimulatorSharesNoArithmeticWithWhatItTests(t *testing.T) {
	// The simulator reads the config's drive section, which computes nothing.
	allowed := []string{"systems/base.Config", "systems/base.Differential"}
	eachSource(t, func(name string, file *ast.File, _ []string) {
		if within(name, "hil/physics", "hil/emulate", "internal/scenery", "internal/sim") == "" {
			return
		}
		for folder, member := range namesUsedIn(file) {
			tested := within(folder, "systems", "internal/logic/fusion", "internal/logic/geometry") != ""
			if tested && !slices.Contains(allowed, folder+"."+member) {
				t.Errorf("%s uses %s.%s: write the simulator's own", name, folder, member)
			}
		}
	})
}

func TestOpenCVStaysBehindItsTag(t *testing.T) {
	eachSource(t, func(name string, file *ast.File, imports []string) {
		if slices.Contains(imports, "gocv.io/x/gocv") && (len(file.Comments) == 0 || !strings.HasPrefix(file.Comments[0].List[0].Text, "//go:build opencv")) {
			t.Errorf("%s imports gocv without the build tag opencv", name)
		}
	})
}
