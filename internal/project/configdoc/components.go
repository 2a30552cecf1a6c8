package configdoc

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
	"github.com/cognet-robot/cognet/types"
)

const componentsIntroduction = `<!-- Generated from the Go files under types/: go test ./internal/project/configdoc -update -->

# Components

These are the stock components, with their fields as JSON, configs, behaviours and scenarios spell them. In code,
~drive/auto~ is ~drive.Auto~. A field that is left out is zero. Units are SI, with x ahead, y to the left and z up,
and angles are anticlockwise.

A robot has those that its devices and systems need: ~cognet debug graph~ lists them, with the writer of each.
[types.md](types.md) is about declaring your own.
`

// stockFolder is one folder under types.
type stockFolder struct {
	name, doc string
	decls     []*source.Decl
}

// Components returns the page docs/components.md: a table for each stock component,
// and for each shape that one holds. It reads the source, which has the comments.
func Components() ([]byte, error) {
	folders, err := readStockTypes()
	if err != nil {
		return nil, err
	}
	page := componentsPage{byName: map[string]*source.Decl{}, held: map[*source.Decl]bool{}}
	for _, f := range folders {
		for _, d := range f.decls {
			page.byName[f.name+"."+d.Name] = d
		}
	}
	for _, d := range page.byName {
		if isComponent(d) {
			page.noteHeld(d)
		}
	}
	page.WriteString(strings.ReplaceAll(componentsIntroduction, "~", "`"))
	for _, f := range folders {
		_, about, _ := strings.Cut(prose(f.doc), " holds ")
		fmt.Fprintf(&page, "\n## %s\n\nThis folder holds %s\n", f.name, about)
		for _, wanted := range []func(*source.Decl) bool{isComponent, func(d *source.Decl) bool { return page.held[d] && !isComponent(d) }} {
			for _, d := range f.decls {
				if wanted(d) {
					page.describe(d)
				}
			}
		}
	}
	return []byte(page.String()), nil
}

func readStockTypes() (folders []stockFolder, err error) {
	files, _ := fs.Glob(types.Sources, "*/*.go") // the pattern is sound
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
		text, err := types.Sources.ReadFile(file)
		if err != nil {
			return nil, err
		}
		tree, err := parser.ParseFile(token.NewFileSet(), file, text, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil {
			return nil, err
		}
		if name, _, _ := strings.Cut(file, "/"); len(folders) == 0 || folders[len(folders)-1].name != name {
			folders = append(folders, stockFolder{name: name})
		}
		decls, _ := source.ParseTypes(file, string(text)) // it has been compiled
		f := &folders[len(folders)-1]
		f.doc, f.decls = f.doc+tree.Doc.Text(), append(f.decls, decls...)
	}
	return folders, nil
}

// isComponent also takes in the folder peer's other names for components.
func isComponent(d *source.Decl) bool {
	return d.Exported && (d.Alias == nil && strings.HasSuffix(d.File, ".components.go") || d.Alias != nil && d.Folder() == "peer")
}

type componentsPage struct {
	strings.Builder
	byName map[string]*source.Decl // such as body.Vec3
	held   map[*source.Decl]bool   // the structs that components hold
}

// named returns the declaration that a type in another refers to, or nil if it refers to none.
func (p *componentsPage) named(in *source.Decl, t source.Type) *source.Decl {
	if len(t.Path) == 1 {
		return p.byName[in.Folder()+"."+t.Path[0]]
	}
	return p.byName[strings.Join(t.Path, ".")]
}

func (p *componentsPage) noteHeld(d *source.Decl) {
	for _, f := range d.Fields {
		for f.Type.Elem != nil {
			f.Type = *f.Type.Elem
		}
		if inner := p.named(d, f.Type); inner != nil && inner.Alias == nil {
			p.held[inner] = true
			p.noteHeld(inner)
		}
	}
}

func (p *componentsPage) describe(d *source.Decl) {
	fmt.Fprintf(p, "\n### `%s`\n\n%s", title(d), prose(d.Doc))
	if d.Alias != nil {
		fmt.Fprintf(p, " It has the fields of %s.\n", p.valueCell(d, *d.Alias))
		return
	}
	p.WriteString("\n\n| Field | Value | Unit | Meaning |\n|---|---|---|---|\n")
	for _, f := range d.Fields {
		value := key{kind: kind(p.valueCell(d, f.Type)), min: f.Min, max: f.Max}.valueCell("")
		if f.Required {
			value += ", required"
		}
		if f.Unit == "" {
			f.Unit = f.Type.Unit
		}
		fmt.Fprintf(p, "| `%s` | %s | %s | %s |\n", f.Name, value, f.Unit, prose(f.Doc))
	}
}

func (p *componentsPage) valueCell(in *source.Decl, t source.Type) string {
	switch named := p.named(in, t); {
	case t.Kind == source.List && t.Elem.Kind == source.Uint8:
		return "bytes"
	case t.Kind == source.List && t.Len > 0:
		return fmt.Sprintf("list of %d: %s", t.Len, p.valueCell(in, *t.Elem))
	case t.Kind == source.List:
		return "list of " + p.valueCell(in, *t.Elem)
	case len(t.Enum) > 0:
		return "`" + strings.Join(t.Enum, "`, `") + "`"
	case named != nil && named.Alias != nil:
		return p.valueCell(named, *named.Alias)
	case named != nil:
		return fmt.Sprintf("[`%s`](#%s)", title(named), notInAnchor.ReplaceAllString(strings.ToLower(title(named)), ""))
	case t.Kind == source.Bool:
		return "boolean"
	case t.Kind == source.String:
		return "text"
	case strings.HasPrefix(string(t.Kind), "float"):
		return "number"
	}
	return "integer"
}

// title is a component's name, or a shape's name in code.
func title(d *source.Decl) string {
	if isComponent(d) {
		return d.Folder() + "/" + source.Kebab(d.Name)
	}
	return d.Folder() + "." + d.Name
}

// prose puts a comment on one line of Markdown.
func prose(comment string) string { return escape(strings.Join(strings.Fields(comment), " ")) }
