package robot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// A config may be layers of files in several folders: a scenario's "with" over a variant over
// the project's own. What a layer takes from its folder must not move with the layers above it.

// folderOf returns the folder of the layer that gives a key, or else of the top one.
func (c *Config) folderOf(key *yamlfile.Node) string {
	if key != nil && slices.Contains(c.layers, key.File) {
		return filepath.Dir(key.File)
	}
	return filepath.Dir(c.file)
}

// defaultTypes returns the folder named types that is beside the topmost layer to have one.
func (c *Config) defaultTypes() string {
	for _, file := range c.layers {
		dir := filepath.Join(filepath.Dir(file), "types")
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			return dir
		}
	}
	return filepath.Join(filepath.Dir(c.file), "types")
}

// workersFolder is where the workers are started: beside the layer that lists them.
func (c *Config) workersFolder() string { return c.folderOf(c.root.Get("workers").Get("start")) }

// interpreter returns the program that a key of the workers section names. A relative path is
// taken from the layer that gives it, and a bare name is left for the PATH.
func (c *Config) interpreter(key, name string) string {
	if !strings.Contains(name, "/") || filepath.IsAbs(name) {
		return name
	}
	path, err := filepath.Abs(filepath.Join(c.folderOf(c.root.Get("workers").Get(key)), name))
	if err != nil {
		return name
	}
	return path
}
