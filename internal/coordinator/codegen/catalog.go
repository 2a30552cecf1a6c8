// Package codegen gathers the components that a project declares under types/,
// in any of four languages, and generates each of them in all four and as JSON
// Schema. It also reads what a Python, TypeScript or Rust system file declares.
package codegen

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
	"github.com/cognet-robot/cognet/internal/text/textfile"
	"github.com/cognet-robot/cognet/types"
)

// stockRoot stands for the stock types' folder in file names. It is their
// import path, which also tells a reader where they are.
const stockRoot = "github.com/cognet-robot/cognet/types"

const maxFiles = 1000

// Catalog is the stock types and those of one project, with every reference
// looked up.
type Catalog struct {
	folders map[string]*folder
	root    string // the project's types folder, with slashes
	goRoot  string // its import path; empty outside a Go module

	goNames map[*source.Decl]string // of the stock types that gave way to the project's
}

type folder struct {
	name    string
	byName  map[string]*source.Decl // by Kebab of the name
	structs []*source.Decl          // each after those that it holds
	imports map[string]bool         // the folders that those refer to
}

// Component is one exported struct.
type Component struct {
	Name     string // such as vision/frame
	Schema   []byte
	Exported bool // it is in an export.components file, so it leaves the robot by default
}

var (
	componentsFile = regexp.MustCompile(`\.components\.(go|ts|rs|py)$`)
	folderName     = regexp.MustCompile(`^[a-z][a-z0-9]*([-_][a-z0-9]+)*$`)
	moduleLine     = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
)

// Load reads the *.components.* files under dir, which need not exist. The
// error is a source.Problems that lists all that is wrong with them.
func Load(dir string) (*Catalog, error) {
	c := &Catalog{folders: map[string]*folder{}, root: filepath.ToSlash(filepath.Clean(dir)), goRoot: importPath(dir), goNames: map[*source.Decl]string{}}
	r := resolver{catalog: c, sizes: map[*source.Decl]int{}, faulty: map[*source.Decl]bool{}}
	r.read(types.Sources, stockRoot)
	if _, err := os.Stat(dir); dir != "" && !errors.Is(err, fs.ErrNotExist) && c.goRoot != stockRoot {
		r.read(os.DirFS(dir), c.root)
	}
	r.resolveAll()
	if len(r.problems) > 0 {
		slices.SortStableFunc(r.problems, func(a, b source.Problem) int {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
		})
		return nil, slices.Compact(r.problems)
	}
	return c, nil
}

// BeyondGo reports whether a types folder declares anything in another language.
func BeyondGo(dir string) (found bool) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error { // what cannot be read declares nothing
		found = componentsFile.MatchString(name) && path.Ext(name) != ".go"
		if found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// importPath finds the Go module around dir.
func importPath(dir string) string {
	at, err := filepath.Abs(dir)
	if err != nil || dir == "" {
		return ""
	}
	for below := ""; at != filepath.Dir(at); at, below = filepath.Dir(at), path.Join(filepath.Base(at), below) {
		if text, err := readText(os.DirFS(at), "go.mod"); err == nil {
			if m := moduleLine.FindStringSubmatch(text); m != nil {
				return path.Join(m[1], below)
			}
		}
	}
	return ""
}

func (r *resolver) read(files fs.FS, root string) {
	count := 0
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error { // errors become problems
		file, base := path.Join(root, name), path.Base(name)
		switch {
		case err != nil:
			r.problems.Add(file, 0, "%v", errors.Unwrap(err))
		case entry.IsDir():
			if name != "." && (base[0] == '.' || base == "node_modules" || base == "testdata") {
				return fs.SkipDir
			}
		case base[0] == '.': // an editor's lock or backup
		case componentsFile.MatchString(base), path.Ext(base) == ".go" && !strings.HasSuffix(base, "_test.go"):
			count++
			if count > maxFiles {
				r.problems.Add(root, 0, "more than %d files declare types: is this the right folder?", maxFiles)
				return fs.SkipAll
			}
			r.readFile(files, name, file)
		case strings.Contains(strings.ToLower(base), ".component") && slices.Contains([]string{".ts", ".rs", ".py"}, strings.ToLower(path.Ext(base))):
			r.problems.Add(file, 0, "this file would be ignored: end its name with .components%s", strings.ToLower(path.Ext(base)))
		}
		return nil
	})
}

// readFile adds a file's declarations. A plain Go file beside the components files only
// provides shapes, so its problems are reported only for the types that a component uses.
func (r *resolver) readFile(files fs.FS, name, file string) {
	text, err := readText(files, name)
	if err != nil {
		r.problems.Add(file, 0, "%v", err)
		return
	}
	decls, problems := source.ParseTypes(file, text)
	r.problems = append(r.problems, problems...)
	for _, d := range decls {
		if !folderName.MatchString(d.Folder()) {
			r.problems.Add(file, 0, "the folder %q is part of a component's name: rename it with lower-case letters, digits and dashes", d.Folder())
			return
		}
		f := r.catalog.folder(d.Folder())
		if f == nil {
			f = &folder{name: d.Folder(), byName: map[string]*source.Decl{}, imports: map[string]bool{}}
			r.catalog.folders[f.name] = f
		}
		r.catalog.giveWayTo(d)
		switch other := f.byName[source.Kebab(d.Name)]; {
		case f.name != d.Folder():
			r.problems.Add(file, 0, "the folders %q and %q would be one module in code: rename one", f.name, d.Folder())
		case other != nil:
			r.problems.Add(file, d.Line, "%s is already declared at %s:%d: rename one of them", componentName(d), other.File, other.Line)
		default:
			f.byName[source.Kebab(d.Name)] = d
		}
		if componentsFile.MatchString(file) {
			r.roots = append(r.roots, d)
		}
	}
}

func readText(files fs.FS, name string) (string, error) {
	f, err := files.Open(name)
	if err != nil {
		return "", errors.Unwrap(err) // without the path, which the caller gives
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, source.MaxFileSize+1))
	if len(data) > source.MaxFileSize {
		err = fmt.Errorf("this file is larger than %d KiB: split it", source.MaxFileSize>>10)
	}
	if err == nil {
		data, err = textfile.Clean(data)
	}
	return string(data), err
}

// folder finds a folder by its name or by the name that code gives it.
func (c *Catalog) folder(name string) *folder {
	name = strings.TrimSuffix(name, "_")
	if f := c.folders[name]; f != nil || !strings.ContainsAny(name, "-_") {
		return f
	}
	for _, f := range c.folders {
		if source.Snake(f.name) == source.Snake(name) {
			return f
		}
	}
	return nil
}

// used returns the folders that have something to generate, by name.
func (c *Catalog) used() []*folder {
	var folders []*folder
	for _, name := range slices.Sorted(maps.Keys(c.folders)) {
		if f := c.folders[name]; len(f.structs) > 0 {
			folders = append(folders, f)
		}
	}
	return folders
}

func (c *Catalog) components() []*source.Decl {
	var all []*source.Decl
	for _, f := range c.used() {
		for _, d := range f.structs {
			if isComponent(d) {
				all = append(all, d)
			}
		}
	}
	return all
}

// Declared returns the project's own components.
func (c *Catalog) Declared() []Component {
	var own []Component
	for _, d := range c.components() {
		if !isStock(d) {
			own = append(own, Component{Name: componentName(d), Schema: jsonSchema(d), Exported: isPublished(d)})
		}
	}
	return own
}

func componentName(d *source.Decl) string { return d.Folder() + "/" + source.Kebab(d.Name) }

func isStock(d *source.Decl) bool { return strings.HasPrefix(d.File, stockRoot+"/") }

func isComponent(d *source.Decl) bool {
	return d.Exported && d.Alias == nil && componentsFile.MatchString(d.File)
}

func isPublished(d *source.Decl) bool {
	return isComponent(d) && strings.HasPrefix(path.Base(d.File), "export.components.")
}
