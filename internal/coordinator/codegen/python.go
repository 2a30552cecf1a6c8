package codegen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
)

// pythonModule writes one folder as frozen dataclasses. In a class body a field
// hides whatever has its name, so everything imported starts with an
// underscore, which no field does.
type pythonModule struct {
	text
	folder  *folder
	class   *source.Decl    // being written
	imports map[string]bool // whole statements
	hidden  map[string]bool // names that a field of the class hides
}

func (c *Catalog) pythonFiles(files Files) {
	var modules []string
	for _, f := range c.used() {
		m := pythonModule{folder: f, imports: map[string]bool{"import dataclasses as _dataclasses": true}}
		for _, d := range f.structs {
			m.declare(d)
		}
		var file text
		file.line("# %s\n\"\"\"The components of %s.\"\"\"\n", marker, f.name)
		for _, statement := range slices.Sorted(maps.Keys(m.imports)) {
			file.line("%s", statement)
		}
		files["python/components/"+moduleName(f.name)+".py"] = append(file.bytes(), m.bytes()...)
		modules = append(modules, moduleName(f.name))
	}
	var index text
	index.line("# %s\n\"\"\"The components of this project, a module for each folder.\"\"\"\n", marker)
	index.line("__all__ = [\n    %s,\n]", quoteAll(modules, ",\n    "))
	files["python/components/__init__.py"] = index.bytes()
}

func (m *pythonModule) declare(d *source.Decl) {
	m.class, m.hidden = d, map[string]bool{}
	var body text
	if doc := typeDoc(d); doc != "" {
		body.comment("    ", docstring(doc)+"\n\n")
	}
	if isComponent(d) {
		body.line("    __component__: %s.ClassVar[%s] = %q", m.use("typing"), m.name("str"), componentName(d))
	}
	var needed []string
	for _, f := range d.Fields {
		if needsZero(f) {
			needed = append(needed, f.Name)
		}
		name, zero := f.Name, m.zero(&f.Type)
		if slices.Contains(source.PythonKeywords, name) {
			name += "_"
		}
		if f.Type.Kind == source.Struct || f.Type.Kind == source.List && zero != "()" {
			zero = "_dataclasses.field(default_factory=lambda: " + zero + ")"
		}
		body.line("    %s: %s = %s", name, m.typeOf(&f.Type), zero)
		if doc := fieldDoc(f); doc != "" {
			body.line("    %s", docstring(doc))
		}
	}
	if len(needed) > 0 {
		body.line("    __needed__ = (%s,)", quoteAll(needed, ", "))
	}
	if body.Len() == 0 {
		body.line("    pass")
	}
	for _, name := range slices.Sorted(maps.Keys(m.hidden)) {
		if alias := fmt.Sprintf("\n\n_%s = %[1]s\n", name); !strings.Contains(m.String(), alias) {
			m.WriteString(alias)
		}
	}
	m.line("\n\n@_dataclasses.dataclass(frozen=True)\nclass %s:\n%s", typeName(d), strings.TrimRight(body.String(), "\n"))
}

func docstring(doc string) string {
	return `"""` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(doc) + `"""`
}

func (m *pythonModule) use(module string) string {
	local := "_" + strings.ReplaceAll(module, ".", "_")
	m.imports["import "+module+" as "+local] = true
	return local
}

// name returns a way to say a global name inside the class.
func (m *pythonModule) name(global string) string {
	if slices.ContainsFunc(m.class.Fields, func(f source.Field) bool { return f.Name == global }) {
		m.hidden[global] = true
		return "_" + global
	}
	return global
}

func (m *pythonModule) typeOf(t *source.Type) string {
	switch {
	case t.Kind == source.List && isNumber(t.Elem):
		return fmt.Sprintf("%s.NDArray[%s.%s]", m.use("numpy.typing"), m.use("numpy"), t.Elem.Kind)
	case t.Kind == source.List:
		return fmt.Sprintf("%s.Sequence[%s]", m.use("typing"), m.typeOf(t.Elem))
	case t.Kind == source.Struct && t.Decl.Folder() == m.folder.name:
		return m.name(typeName(t.Decl))
	case t.Kind == source.Struct:
		module := moduleName(t.Decl.Folder())
		m.imports["from . import "+module+" as _"+module+"_types"] = true
		return "_" + module + "_types." + typeName(t.Decl)
	case len(t.Enum) > 0:
		return fmt.Sprintf("%s.Literal[%s]", m.use("typing"), quoteAll(t.Enum, ", "))
	case t.Kind == source.String:
		return m.name("str")
	case t.Kind == source.Bool:
		return m.name("bool")
	case strings.HasPrefix(string(t.Kind), "float"):
		return m.name("float")
	}
	return m.name("int")
}

func (m *pythonModule) zero(t *source.Type) string {
	switch {
	case t.Kind == source.List && isNumber(t.Elem):
		return fmt.Sprintf("%s.zeros(%d, %[1]s.%[3]s)", m.use("numpy"), t.Len, t.Elem.Kind)
	case t.Kind == source.List && t.Len > 0:
		return fmt.Sprintf("[%s] * %d", m.zero(t.Elem), t.Len)
	case t.Kind == source.List:
		return "()"
	case t.Kind == source.Struct:
		return m.typeOf(t) + "()"
	case len(t.Enum) > 0:
		return fmt.Sprintf("%q", t.Enum[0])
	case t.Kind == source.String:
		return `""`
	case t.Kind == source.Bool:
		return "False"
	case strings.HasPrefix(string(t.Kind), "float"):
		return "0.0"
	}
	return "0"
}
