package project

import (
	"go/ast"
	"slices"
	"testing"
)

// hubs are the types that can reach everything in their package. A struct that
// embeds one hides what it really depends on.
var hubs = []string{"Robot", "Bridge", "assembly"}

func TestNoStructEmbedsARobotOrABridge(t *testing.T) {
	eachSource(t, func(name string, file *ast.File, _ []string) {
		for node := range ast.Preorder(file) {
			fields, ok := node.(*ast.StructType)
			if !ok {
				continue
			}
			for _, field := range fields.Fields.List {
				if embedded := pointedTo(field.Type); len(field.Names) == 0 && slices.Contains(hubs, embedded) {
					t.Errorf("%s: a struct embeds *%s: give it fields for what it uses", name, embedded)
				}
			}
		}
	})
}

// pointedTo returns T for *T and for *pkg.T, and otherwise nothing.
func pointedTo(expr ast.Expr) string {
	pointer, ok := expr.(*ast.StarExpr)
	if !ok {
		return ""
	}
	switch target := pointer.X.(type) {
	case *ast.Ident:
		return target.Name
	case *ast.SelectorExpr:
		return target.Sel.Name
	}
	return ""
}
