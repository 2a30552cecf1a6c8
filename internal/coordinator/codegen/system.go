package codegen

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

var systemFile = regexp.MustCompile(`^(.+)\.system\.(py|ts|rs)$`)

// SystemName returns the name of the system in a file: its folder and the
// start of its name, so that src/vision/detect.system.py is vision/detect.
func SystemName(file string) (string, error) {
	m := systemFile.FindStringSubmatch(filepath.Base(file))
	if m == nil {
		return "", source.Problems{{File: file, Message: "the name of a system file ends with .system.py, .system.ts or .system.rs"}}
	}
	full, err := filepath.Abs(file)
	name := filepath.Base(filepath.Dir(full)) + "/" + m[1]
	return strings.ToLower(strings.ReplaceAll(name, "_", "-")), err
}

// ReadSystem returns what a system file declares, without running it. Each
// entry's Text is a name. The error is a source.Problems.
func (c *Catalog) ReadSystem(file string) ([]source.Setting, error) {
	text, err := readText(os.DirFS(filepath.Dir(file)), filepath.Base(file))
	if err != nil {
		return nil, source.Problems{{File: file, Message: err.Error()}}
	}
	settings, problems := source.ParseSystem(file, text)
	separator := "."
	if filepath.Ext(file) == ".rs" {
		separator = "::"
	}
	for _, s := range settings {
		for i, entry := range s.Entries {
			if entry.Path == nil {
				continue
			}
			if s.Entries[i].Text, err = c.nameOf(c.fullPath(entry), separator); err != nil {
				problems.Add(file, s.Line, "%v", err)
			}
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return settings, nil
}

// fullPath puts before a bare name the module that has a component of that name, if one does.
func (c *Catalog) fullPath(entry source.Entry) []string {
	for _, module := range entry.Modules {
		path := slices.Concat(module, entry.Path)
		if _, err := c.nameOf(path, ""); err == nil {
			return path
		}
	}
	return entry.Path
}

// nameOf returns the component at a path. Its errors join paths as the file's language does.
func (c *Catalog) nameOf(parts []string, separator string) (string, error) {
	f, name := c.split(parts)
	var known []string
	for _, d := range c.components() {
		if f != nil && f.name == d.Folder() && name == typeName(d) {
			return componentName(d), nil
		}
		known = append(known, moduleName(d.Folder())+separator+typeName(d))
	}
	written := strings.Join(parts[max(len(parts)-2, 0):], separator)
	hint := suggest.Hint(written, known)
	if f == nil && hint == "" {
		return "", fmt.Errorf(`%s is not a component, and a variable cannot stand here, since declarations are read without running the file: `+
			`write the value itself, such as "10hz", or a component from components, such as drive%sAuto`, written, separator)
	}
	return "", fmt.Errorf("%s is not a component: import a stock one, or one declared under types/, from components%s", written, hint)
}
