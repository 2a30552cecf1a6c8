package manual

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newFolder gives a page a copy of the configs and examples to work in. Their
// serial ports lead nowhere, so no test moves a robot that is plugged in.
func newFolder(t *testing.T) string {
	folder := t.TempDir()
	for from, to := range map[string]string{top + "/configs": "configs", top + "/examples": "examples", top + "/hil/scenarios": "hil/scenarios", "testdata": "."} {
		err := fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.Name() == "node_modules":
				return cmp.Or(os.Symlink(must(filepath.Abs(filepath.Join(from, name))), filepath.Join(folder, to, name)), fs.SkipDir)
			case entry.Name() == "generated" || entry.Name() == "state":
				return fs.SkipDir
			case entry.IsDir():
				return os.MkdirAll(filepath.Join(folder, to, name), 0o755)
			case entry.Type().IsRegular():
				saveIn(t, folder, filepath.Join(to, name), string(must(os.ReadFile(filepath.Join(from, name)))))
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// confine points the serial ports and temporary files in a text into the folder.
func confine(folder, text string) string {
	return strings.NewReplacer("/dev/tty", folder+"/dev/tty", "/dev/serial", folder+"/dev/serial", "/tmp/", folder+"/tmp/").Replace(text)
}

func saveIn(t *testing.T, folder, name, text string) string {
	path := filepath.Join(folder, name)
	save(t, path, confine(folder, text))
	return path
}

func save(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
