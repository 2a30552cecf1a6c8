package project

import (
	"go/ast"
	"go/types"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
)

// ownUse tells a reader that an exported name is not meant for other modules.
const ownUse = "It is for cognet's own use."

func TestANameThatOtherModulesCannotUseIsMarked(t *testing.T) {
	packages := publicPackages(t)
	aliased, marked := aliasedTypes(packages), markedNames(t)
	for _, pkg := range packages {
		folder, signatures := folderOf(pkg), signaturesOf(pkg)
		for _, name := range slices.Sorted(maps.Keys(signatures)) {
			owner, _, _ := strings.Cut(name, ".")
			if marked[folder+"."+name] || marked[folder+"."+owner] {
				continue
			}
			for _, needed := range namedTypesIn(signatures[name]) {
				switch {
				case isInternal(needed) && !aliased[needed]:
					t.Errorf("%s.%s needs %s, which no other module can name: export an alias of it, or add %q to the doc comment",
						folder, name, needed.Type(), ownUse)
				case needed.Pkg() != nil && marked[folderOf(needed.Pkg())+"."+needed.Name()]:
					t.Errorf("%s.%s needs %s, which is not for other modules: add %q to this doc comment too",
						folder, name, needed.Type(), ownUse)
				}
			}
		}
	}
}

// This sees the names of packages, such as bridge.New, but not fields or methods.
func TestNoExampleUsesAMarkedName(t *testing.T) {
	marked, uses := markedNames(t), 0
	eachSource(t, func(source string, file *ast.File, _ []string) {
		if within(source, "examples") == "" {
			return
		}
		for folder, member := range namesUsedIn(file) {
			uses++
			if name := folder + "." + member; marked[name] {
				t.Errorf("%s uses %s, whose comment says %q: use another name, or take that sentence out", source, name, ownUse)
			}
		}
	})
	if uses == 0 {
		t.Error("no example was seen to use a package of cognet's")
	}
}

// namesUsedIn yields the folder and the name of all that a file takes from cognet's other packages.
func namesUsedIn(file *ast.File) iter.Seq2[string, string] {
	folders := importedFolders(file)
	return func(yield func(folder, name string) bool) {
		for node := range ast.Preorder(file) {
			selector, ok := node.(*ast.SelectorExpr)
			if !ok {
				continue
			}
			folder, ok := folders[types.ExprString(selector.X)]
			if ok && !yield(folder, selector.Sel.Name) {
				return
			}
		}
	}
}

// importedFolders returns the folders of cognet that a file imports, by the names that it calls them.
func importedFolders(file *ast.File) map[string]string {
	folders := map[string]string{}
	for _, spec := range file.Imports {
		folder, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
		switch {
		case ours && spec.Name != nil:
			folders[spec.Name.Name] = folder
		case ours:
			folders[path.Base(folder)] = folder
		}
	}
	return folders
}

func folderOf(pkg *types.Package) string { return strings.TrimPrefix(pkg.Path(), module) }

func isInternal(name *types.TypeName) bool {
	return name.Pkg() != nil && strings.HasPrefix(name.Pkg().Path(), module) && strings.Contains(name.Pkg().Path()+"/", "/internal/")
}

// aliasedTypes returns the types that have a public alias, by which other modules can name them.
func aliasedTypes(packages []*types.Package) map[*types.TypeName]bool {
	aliased := map[*types.TypeName]bool{}
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			alias, ok := pkg.Scope().Lookup(name).(*types.TypeName)
			if !ok || !alias.Exported() || !alias.IsAlias() {
				continue
			}
			if target, ok := types.Unalias(alias.Type()).(*types.Named); ok {
				aliased[target.Obj()] = true
			}
		}
	}
	return aliased
}

// signaturesOf returns the type of each exported name that a package declares.
// A field or a method is under "Type.Name".
func signaturesOf(pkg *types.Package) map[string]types.Type {
	signatures := map[string]types.Type{}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		if declared, ok := object.(*types.TypeName); !ok || declared.IsAlias() {
			signatures[name] = object.Type()
			continue
		}
		methods := types.NewMethodSet(types.NewPointer(object.Type()))
		switch under := object.Type().Underlying().(type) {
		case *types.Struct:
			eachField(under, func(f *types.Var, _ string) { signatures[name+"."+f.Name()] = f.Type() })
		case *types.Interface:
			methods = types.NewMethodSet(object.Type())
		default:
			signatures[name] = under
		}
		for method := range methods.Methods() {
			if method.Obj().Exported() {
				signatures[name+"."+method.Obj().Name()] = method.Type()
			}
		}
	}
	return signatures
}

// namedTypesIn returns the named types that are written in a type. It does not look inside them.
func namedTypesIn(t types.Type) (names []*types.TypeName) {
	var parts []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		names = append(names, t.Obj())
		parts = slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }: // a pointer, a slice, an array or a channel
		parts = []types.Type{t.Elem()}
	case *types.Signature:
		parts = []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		eachField(t, func(f *types.Var, _ string) { parts = append(parts, f.Type()) })
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Type())
		}
	}
	for _, part := range parts {
		names = append(names, namedTypesIn(part)...)
	}
	return names
}

// markedNames returns the names whose comment has the mark, as "folder.Name" or "folder.Type.Name".
func markedNames(t *testing.T) map[string]bool {
	marked := map[string]bool{}
	eachSource(t, func(source string, file *ast.File, _ []string) {
		note := func(name string, comments ...*ast.CommentGroup) {
			for _, comment := range comments {
				if strings.Contains(strings.Join(strings.Fields(comment.Text()), " "), ownUse) {
					marked[path.Dir(source)+"."+name] = true
				}
			}
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				note(receiverPrefix(decl)+decl.Name.Name, decl.Doc)
			case *ast.GenDecl:
				noteSpecs(decl, note)
			}
		}
	})
	return marked
}

// receiverPrefix returns "Type." for a method, and "" for a function.
func receiverPrefix(f *ast.FuncDecl) string {
	if f.Recv == nil {
		return ""
	}
	name, _, _ := strings.Cut(types.ExprString(f.Recv.List[0].Type), "[")
	return strings.TrimPrefix(name, "*") + "."
}

// noteSpecs gives note each name of a const, var or type declaration, and each member of a type, with its comments.
func noteSpecs(decl *ast.GenDecl, note func(name string, comments ...*ast.CommentGroup)) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				note(name.Name, decl.Doc, spec.Doc, spec.Comment)
			}
		case *ast.TypeSpec:
			note(spec.Name.Name, decl.Doc, spec.Doc, spec.Comment)
			for node := range ast.Preorder(spec.Type) {
				if member, ok := node.(*ast.Field); ok {
					for _, name := range member.Names {
						note(spec.Name.Name+"."+name.Name, member.Doc, member.Comment)
					}
				}
			}
		}
	}
}
