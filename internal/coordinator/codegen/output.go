package codegen

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/cognet-robot/cognet/sdk"
)

// Files is generated content by its path, with slashes.
type Files map[string][]byte

// Generate returns the catalog in every language, with the SDKs beside it. Go
// code expects to be written to a folder named generated, beside types/.
func (c *Catalog) Generate() (Files, error) {
	files := Files{}
	c.pythonFiles(files)
	c.typescriptFiles(files)
	c.rustFiles(files)
	for _, d := range c.components() {
		files["schema/"+componentName(d)+".json"] = jsonSchema(d)
	}
	return files, errors.Join(c.goFiles(files), files.Include(sdk.Files))
}

// Include adds the sources of an SDK, marked as generated.
func (files Files) Include(sources fs.FS) error {
	return fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		comment := "// "
		if extension := path.Ext(name); extension == ".py" || extension == ".toml" {
			comment = "# "
		}
		content, err := fs.ReadFile(sources, name)
		files[name] = append([]byte(comment+marker+"\n"), content...)
		return err
	})
}

// Stale lists the files under dir that Write would add, change or remove.
func (files Files) Stale(dir string) ([]string, error) {
	stale := maps.Clone(files)
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "." && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		wanted, ours := files[name]
		if !ours && !slices.Contains([]string{".go", ".py", ".ts", ".rs", ".toml", ".json"}, path.Ext(name)) {
			return nil
		}
		found, err := os.ReadFile(filepath.Join(dir, name))
		generated := len(found) == 0 && ours || bytes.Contains(found[:min(len(found), 200)], []byte(marker))
		switch {
		case err != nil:
			return err
		case ours && !generated:
			return fmt.Errorf("%s is in the way, and cognet prepare did not write it: move it elsewhere", filepath.Join(dir, name))
		case ours && bytes.Equal(bytes.ReplaceAll(found, []byte("\r\n"), []byte("\n")), wanted): // as Git may check it out
			delete(stale, name)
		case generated:
			stale[name] = nil
		}
		return nil
	})
	return slices.Sorted(maps.Keys(stale)), err
}

// Write brings dir up to date, and returns the files that it touched. It leaves
// alone every file that it did not generate.
func (files Files) Write(dir string) ([]string, error) {
	stale, err := files.Stale(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range stale {
		file := filepath.Join(dir, name)
		if content, wanted := files[name]; !wanted {
			err = os.Remove(file)
			_ = os.Remove(filepath.Dir(file)) // only if that left it empty
		} else if err = os.MkdirAll(filepath.Dir(file), 0o755); err == nil {
			err = renameio.WriteFile(file, content, 0o644)
		}
		if err != nil {
			return nil, err
		}
	}
	return stale, nil
}
