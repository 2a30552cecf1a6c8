package codegen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
)

// rustModule writes one folder as a module that needs no crate.
type rustModule struct {
	text
	folder   *folder
	enums    map[string][]string // those written so far
	bindings *text               // which tell the SDK how to read and write each type
}

// rustManifest is that of the crate components, which is components.rs with its bindings.
const rustManifest = `[package]
name = "components"
version = "1.0.0"
edition = "2021"
publish = false

[lib]
path = "lib.rs"
test = false
doctest = false

[dependencies]
cognet = { path = "../cognet" }`

func (c *Catalog) rustFiles(files Files) {
	var file, bindings, manifest text
	file.line("// %s", marker)
	manifest.line("# %s\n%s", marker, rustManifest)
	bindings.line("// %s\n//! The components of this project, a module for each folder.\n", marker)
	bindings.line("#[path = \"../components.rs\"]\nmod _folders;\npub use _folders::*;\n")
	for _, f := range c.used() {
		m := rustModule{folder: f, enums: map[string][]string{}, bindings: &bindings}
		for _, d := range f.structs {
			m.declare(d)
		}
		file.line("\n/// The components of %s.\n#[allow(dead_code, non_snake_case)]", f.name)
		file.line("#[allow(clippy::derivable_impls, clippy::derive_partial_eq_without_eq)]\npub mod %s {", moduleName(f.name))
		file.comment("    ", strings.TrimPrefix(m.String(), "\n"))
		file.line("}")
	}
	files["rust/components.rs"] = file.bytes()
	files["rust/components/lib.rs"] = bindings.bytes()
	files["rust/components/Cargo.toml"] = manifest.bytes()
}

// bind calls one of the SDK's macros for a type of this module.
func (m *rustModule) bind(macro, name, arguments string) {
	m.bindings.line("::cognet::__%s! { crate::%s::%s:%s }", macro, moduleName(m.folder.name), name, arguments)
}

// block is a body in braces, which rustfmt closes at once if it is empty.
func block(body *text, indent string) string {
	if body.Len() == 0 {
		return "{}"
	}
	return "{\n" + body.String() + indent + "}"
}

// declare writes Default out, since it cannot be derived for long arrays.
func (m *rustModule) declare(d *source.Decl) {
	var fields, zeros, bound text
	for _, f := range d.Fields {
		name := f.Name
		if slices.Contains([]string{"self", "Self", "super", "crate"}, name) {
			name += "_"
		} else if slices.Contains(rustKeywords, name) {
			name = "r#" + name
		}
		fields.comment("    /// ", fieldDoc(f))
		fields.line("    pub %s: %s,", name, m.typeOf(&f.Type, typeName(d)+source.Pascal(f.Name)))
		zeros.line("            %s: %s,", name, rustZero(&f.Type))
		fmt.Fprintf(&bound, " %s %q %t,", name, f.Name, needsZero(f))
	}
	m.bind("struct", typeName(d), bound.String())
	m.line("")
	m.comment("/// ", typeDoc(d))
	m.line("#[derive(Clone, Debug, PartialEq)]\npub struct %s %s", typeName(d), block(&fields, ""))
	m.line("\nimpl Default for %s {\n    fn default() -> Self {\n        Self %s\n    }\n}", typeName(d), block(&zeros, "        "))
	if isComponent(d) {
		m.bind("component", typeName(d), " "+strconv.Quote(componentName(d)))
		m.line("\nimpl %s {\n    /// The component's name.\n    pub const NAME: &'static str = %q;\n}", typeName(d), componentName(d))
	}
}

func rustZero(t *source.Type) string {
	if t.Len > 0 {
		return "::std::array::from_fn(|_| " + rustZero(t.Elem) + ")"
	}
	return "Default::default()"
}

// typeOf names an enum after its field, unless it was declared with a name.
func (m *rustModule) typeOf(t *source.Type, field string) string {
	switch {
	case t.Kind == source.List && t.Len > 0:
		return fmt.Sprintf("[%s; %d]", m.typeOf(t.Elem, field), t.Len)
	case t.Kind == source.List:
		return "Vec<" + m.typeOf(t.Elem, field) + ">"
	case t.Kind == source.Struct && t.Decl.Folder() == m.folder.name:
		return typeName(t.Decl)
	case t.Kind == source.Struct:
		return "super::" + moduleName(t.Decl.Folder()) + "::" + typeName(t.Decl)
	case len(t.Enum) > 0 && t.Decl != nil:
		return m.enum(typeName(t.Decl), typeDoc(t.Decl), t.Enum)
	case len(t.Enum) > 0:
		return m.enum(field, "", t.Enum)
	case t.Kind == source.String:
		return "String"
	case t.Kind == source.Bool:
		return "bool"
	}
	return source.Numbers[t.Kind]
}

func (m *rustModule) enum(name, doc string, values []string) string {
	for m.enums[name] != nil || slices.ContainsFunc(m.folder.structs, func(d *source.Decl) bool { return typeName(d) == name }) {
		if slices.Equal(m.enums[name], values) {
			return name
		}
		name += "Choice"
	}
	m.enums[name] = values
	var variants []string
	var arms, bound text
	for i, value := range values {
		variant := source.Pascal(value)
		if !identifier.MatchString(variant) || variant == "Self" {
			variant = "Choice" + strconv.Itoa(i)
		}
		for slices.Contains(variants, variant) {
			variant += strconv.Itoa(i)
		}
		variants = append(variants, variant)
		arms.line("            Self::%s => %q,", variant, value)
		fmt.Fprintf(&bound, " %s %q,", variant, value)
	}
	m.bind("choice", name, bound.String())
	m.line("")
	m.comment("/// ", doc)
	m.line("#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]\npub enum %s {\n    #[default]\n    %s,\n}", name, strings.Join(variants, ",\n    "))
	m.line("\nimpl %s {\n    /// The choice as it is written in JSON.\n    pub fn as_str(self) -> &'static str {\n        match self {\n%s        }\n    }\n}", name, arms.String())
	return name
}
