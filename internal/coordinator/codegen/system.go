package codegen

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

var systemFile = regexp.MustCompile(`^(.+)\.system\.(py|ts)$`)

// SystemName returns the name of the system in a file: its folder and the
// start of its name, so that src/vision/detect.system.py is vision/detect.
func SystemName(file string) (string, error) {
	m := systemFile.FindStringSubmatch(filepath.Base(file))
	if m == nil {
		return "", source.Problems{{File: file, Message: "the name of a system file ends with .system.py or .system.ts"}}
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
	for _, s := range settings {
		for i, entry := range s.Entries {
			if entry.Path == nil {
				continue
			}
			if s.Entries[i].Text, err = c.nameOf(entry.Path); err != nil {
				problems.Add(file, s.Line, "%v", err)
			}
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return settings, nil
}

func (c *Catalog) nameOf(parts []string) (string, error) {
	f, name := c.split(parts)
	var known []string
	for _, d := range c.components() {
		if f != nil && f.name == d.Folder() && name == typeName(d) {
			return componentName(d), nil
		}
		known = append(known, moduleName(d.Folder())+"."+typeName(d))
	}
	written := strings.Join(parts[max(len(parts)-2, 0):], ".")
	hint := suggest.Hint(written, known)
	if f == nil && hint == "" {
		return "", fmt.Errorf(`%s is not a component, and a variable cannot stand here, since declarations are read without running the file: `+
			`write the value itself, such as "10hz", or a component from components, such as drive.Auto`, written)
	}
	return "", fmt.Errorf("%s is not a component: import a stock one, or one declared under types/, from components%s", written, hint)
}
