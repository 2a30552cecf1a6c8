package codegen

import (
	"fmt"
	"strings"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
)

// tsconfig lets an editor or tsc find the SDK and the components by name. A
// project's own tsconfig.json extends it.
const tsconfig = `{
  "$comment": "` + marker + `",
  "compilerOptions": {
    "strict": true,
    "noEmit": true,
    "target": "es2022",
    "module": "esnext",
    "moduleResolution": "bundler",
    "paths": {
      "cognet": ["./cognet/index.ts"],
      "components": ["./components/index.ts"],
      "components/*": ["./components/*.ts"]
    }
  }
}
`

// typescriptFiles writes each type as an interface and a constant of the same
// name, which tells the SDK at run time what the interface cannot.
func (c *Catalog) typescriptFiles(files Files) {
	var index text
	index.line("// %s\n", marker)
	for _, f := range c.used() {
		var file text
		file.line("// %s\n\nimport type * as $ from \"../cognet/index\";", marker)
		for _, module := range f.importedModules() {
			file.line(`import * as $%s from "./%[1]s";`, module)
		}
		for _, d := range f.structs {
			declareTypeScript(&file, d)
		}
		files["typescript/components/"+moduleName(f.name)+".ts"] = file.bytes()
		index.line(`export * as %s from "./%[1]s";`, moduleName(f.name))
	}
	files["typescript/components/index.ts"] = index.bytes()
	files["typescript/tsconfig.json"] = []byte(tsconfig)
}

func declareTypeScript(file *text, d *source.Decl) {
	name := typeName(d)
	file.line("")
	jsDoc(file, "", typeDoc(d))
	file.line("export interface %s {", name)
	var layout []string
	for _, f := range d.Fields {
		written, runtime := typescriptType(&f.Type, d.Folder())
		jsDoc(file, "  ", fieldDoc(f))
		if f.Added {
			file.line("  readonly %s?: %s;", f.Name, written)
		} else {
			file.line("  readonly %s: %s;", f.Name, written)
		}
		layout = append(layout, " "+f.Name+": "+runtime)
	}
	file.line("}")
	if isComponent(d) {
		file.line("export const %s: $.Component<%[1]s> = {\n  name: %q,", name, componentName(d))
	} else {
		file.line("export const %s: $.Shape = {", name)
	}
	file.line("  fields: {%s },\n};", strings.Join(layout, ","))
}

func jsDoc(file *text, indent, doc string) {
	doc = strings.ReplaceAll(doc, "*/", "* /")
	switch {
	case strings.Contains(doc, "\n"):
		file.line("%s/**", indent)
		file.comment(indent+" * ", doc)
		file.line("%s */", indent)
	case doc != "":
		file.line("%s/** %s */", indent, doc)
	}
}

// typescriptType returns a type, and the SDK's Layout for it.
func typescriptType(t *source.Type, folder string) (written, layout string) {
	switch {
	case t.Kind == source.List:
		written, layout = typescriptType(t.Elem, folder)
		if isNumber(t.Elem) {
			written = source.TypedArray(t.Elem.Kind)
		} else if strings.Contains(written, " ") {
			written = "readonly (" + written + ")[]"
		} else {
			written = "readonly " + written + "[]"
		}
		return written, "{ items: " + layout + " }"
	case t.Kind == source.Struct && t.Decl.Folder() == folder:
		return typeName(t.Decl), typeName(t.Decl)
	case t.Kind == source.Struct:
		name := "$" + moduleName(t.Decl.Folder()) + "." + typeName(t.Decl)
		return name, name
	case len(t.Enum) > 0:
		return quoteAll(t.Enum, " | "), `"string"`
	case t.Kind == source.String:
		return "string", `"string"`
	case t.Kind == source.Bool:
		return "boolean", `"bool"`
	}
	return "number", fmt.Sprintf("%q", source.Numbers[t.Kind])
}
