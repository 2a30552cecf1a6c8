package project

import (
	"go/ast"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Periph's board drivers map a GPIO block's registers through /dev/gpiomem or
// /dev/mem, at an address that is RAM on a Raspberry Pi 5.
func TestTheProgramLinksNoBoardDriverOfPeriph(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "./cmd/cognet")
	list.Dir, list.Env = root, append(list.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	linked, err := list.Output()
	if err != nil || !strings.Contains(string(linked), "periph.io/x/host/v3/sysfs\n") {
		t.Fatalf("the program's packages are not listed (%v):\n%s", err, linked)
	}
	for pkg := range strings.FieldsSeq(string(linked)) {
		if part, ok := strings.CutPrefix(pkg, "periph.io/x/host/v3"); ok && part != "/sysfs" && part != "/fs" {
			t.Errorf("the program links %s", pkg)
		}
	}
	eachSource(t, func(name string, _ *ast.File, imports []string) {
		if slices.Contains(imports, "periph.io/x/conn/v3/driver/driverreg") {
			t.Errorf("%s can start periph's drivers", name)
		}
	})
}

// A private name can change in any version of a dependency, and the compiler would not notice.
func TestNoCodeReachesForAPrivateName(t *testing.T) {
	eachSource(t, func(name string, file *ast.File, _ []string) {
		for _, group := range file.Comments {
			if slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:linkname") }) {
				t.Errorf("%s uses go:linkname", name)
			}
		}
		ast.Inspect(file, func(n ast.Node) bool {
			call, ok := n.(*ast.CallExpr)
			if !ok || len(call.Args) != 1 {
				return true
			}
			method, isMethod := call.Fun.(*ast.SelectorExpr)
			field, isLiteral := call.Args[0].(*ast.BasicLit)
			if isMethod && isLiteral && method.Sel.Name == "FieldByName" && !ast.IsExported(strings.Trim(field.Value, "\"`")) {
				t.Errorf("%s reads the private field %s", name, field.Value)
			}
			return true
		})
	})
}
