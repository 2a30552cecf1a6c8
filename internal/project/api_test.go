package project

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	apiFile       = "testdata/api.txt"
	updateCommand = "go test ./internal/project -update"
)

var update = flag.Bool("update", false, "write the record of the API afresh")

func TestTheExportedAPIIsAsRecorded(t *testing.T) {
	var now []string
	for _, pkg := range publicPackages(t) {
		now = append(now, apiOf(pkg)...)
	}
	slices.Sort(now)
	for _, release := range releases(t) {
		if gone := brokenPromises(readLines(t, filepath.Join(release, "api.txt")), now); len(gone) > 0 {
			t.Fatalf("%s has these, so removing or changing them breaks programs. Put them back, and add the new form beside them:\n%s", release, strings.Join(gone, "\n"))
		}
	}
	if *update {
		if err := os.WriteFile(apiFile, []byte(strings.Join(now, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	recorded := readLines(t, apiFile)
	if gone := without(recorded, now); len(gone) > 0 {
		t.Errorf("these are gone. No release has them, so if that is meant, record it with %s:\n%s", updateCommand, strings.Join(gone, "\n"))
	}
	if added := without(now, recorded); len(added) > 0 {
		t.Errorf("these are newly exported, and would be promised for good. Unexport them, or record them with %s:\n%s", updateCommand, strings.Join(added, "\n"))
	}
}

func TestOnlyAPathUnderInternalMayChangeInAReleasedAPI(t *testing.T) {
	released := []string{"robot: func New(internal/clock.Clock)", "robot: func Load(string)"}
	for _, c := range []struct {
		now  []string
		gone int
	}{
		{[]string{"robot: func New(internal/board/time.Clock)", "robot: func Load(string)", "robot: func More()"}, 0},
		{[]string{"robot: func New(internal/clock.Timer)", "robot: func Load(string)"}, 1},
		{[]string{"robot: func New(internal/clock.Clock)"}, 1},
	} {
		if gone := brokenPromises(released, c.now); len(gone) != c.gone {
			t.Errorf("%q: found %q gone", c.now, gone)
		}
	}
}

// internalPath matches the package of a type that no other module can name, and which may therefore move.
var internalPath = regexp.MustCompile(`[\w/]*\binternal/[\w/]+\.`)

// brokenPromises returns the lines of a released API that today's lacks.
func brokenPromises(released, now []string) []string {
	withoutPaths := func(lines []string) []string {
		return strings.Split(internalPath.ReplaceAllString(strings.Join(lines, "\n"), "internal."), "\n")
	}
	return without(withoutPaths(released), withoutPaths(now))
}

func readLines(t *testing.T, path string) []string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

// publicPackages gives what another module can import, as the compiler sees it.
func publicPackages(t *testing.T) []*types.Package {
	list := func(args ...string) []string {
		command := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
		command.Dir, command.Stderr = root, os.Stderr
		out, err := command.Output()
		if err != nil {
			t.Fatalf("go list: %v", err)
		}
		return strings.Fields(string(out))
	}
	paths := slices.DeleteFunc(list("-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./..."), func(path string) bool {
		return strings.Contains(path+"/", "/internal/") || strings.Contains(path, "/node_modules/") || strings.HasPrefix(path, module+"examples/")
	})
	exports := list(append([]string{"-export", "-f", "{{.Export}}"}, paths...)...)
	from := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[slices.Index(paths, path)])
	})
	var packages []*types.Package
	for _, path := range paths {
		pkg, err := from.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, pkg)
	}
	return packages
}

// keyTags are the tags that name a field in a config or a message.
var keyTags = regexp.MustCompile(`\b(json|yaml):"[^"]*"`)

// apiOf gives a line for each thing that a user may rely on, such that a
// compatible change only adds lines. So an interface is one line, because a new
// method breaks its implementations, and parameters have no names.
func apiOf(pkg *types.Package) (lines []string) {
	add := func(format string, args ...any) {
		lines = append(lines, strings.TrimSpace(strings.TrimPrefix(pkg.Path(), module)+": "+fmt.Sprintf(format, args...)))
	}
	show := func(t types.Type) string {
		return types.TypeString(withoutNames(t), func(other *types.Package) string {
			// A package may declare its types in an internal folder of its own, and export them by alias.
			owner, _, _ := strings.Cut(strings.TrimPrefix(other.Path(), module), "/internal/")
			if module+owner == pkg.Path() {
				return ""
			}
			return owner
		})
	}
	signature := func(f *types.Func) string {
		var parameters []string
		for p := range f.Signature().TypeParams().TypeParams() {
			parameters = append(parameters, show(p)+" "+show(p.Constraint()))
		}
		name := f.Name()
		if parameters != nil {
			name += "[" + strings.Join(parameters, ", ") + "]"
		}
		return name + strings.TrimPrefix(show(f.Type()), "func")
	}
	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			add("const %s %s = %s", name, show(object.Type()), object.Val())
		case *types.Var:
			add("var %s %s", name, show(object.Type()))
		case *types.Func:
			add("func %s", signature(object))
		case *types.TypeName:
			t := object.Type()
			if object.IsAlias() && show(types.Unalias(t)) != name {
				add("type %s = %s", name, show(types.Unalias(t)))
			}
			switch under := t.Underlying().(type) {
			case *types.Interface:
				var methods []string
				for m := range under.Methods() {
					methods = append(methods, signature(m))
				}
				add("type %s interface{%s}", show(t), strings.Join(methods, "; "))
				continue
			case *types.Struct:
				add("type %s struct", show(t))
				eachField(under, func(f *types.Var, tag string) {
					add("type %s struct, %s %s %s", name, f.Name(), show(f.Type()), strings.Join(keyTags.FindAllString(tag, -1), " "))
				})
			default:
				add("type %s %s", show(t), show(under))
			}
			for m := range types.NewMethodSet(types.NewPointer(t)).Methods() {
				receiver := name
				if types.NewMethodSet(t).Lookup(pkg, m.Obj().Name()) == nil {
					receiver = "*" + name
				}
				if f, ok := m.Obj().(*types.Func); ok && f.Exported() {
					add("type %s method (%s) %s", name, receiver, signature(f))
				}
			}
		}
	}
	return lines
}

// eachField visits the exported fields, and those that a hidden embedded struct promotes.
func eachField(s *types.Struct, visit func(f *types.Var, tag string)) {
	for i := range s.NumFields() {
		f := s.Field(i)
		if f.Exported() {
			visit(f, s.Tag(i))
		} else if inner, ok := f.Type().Underlying().(*types.Struct); ok && f.Embedded() {
			eachField(inner, visit)
		}
	}
}

func withoutNames(t types.Type) types.Type {
	s, ok := t.(*types.Signature)
	if !ok {
		return t
	}
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(token.NoPos, nil, "", withoutNames(v.Type())))
		}
		return types.NewTuple(vars...)
	}
	return types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
}
