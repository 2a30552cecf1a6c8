package recording

import (
	"os"
	"path/filepath"
)

// Project says where a robot's files in other languages were.
type Project struct {
	Dir     string   `json:"dir"`             // in which the workers are started: that of the config
	Types   string   `json:"types,omitempty"` // the folder of their types
	Workers []string `json:"workers"`         // the files that it started
}

// Under returns the project as it would be in a folder that it has been copied to, and
// how many of its workers are there. The folder may be the config's, or any above it.
func (p Project) Under(folder string) (best Project, found int) {
	for old := p.Dir; ; old = filepath.Dir(old) {
		moved := p.moved(old, folder)
		if n := moved.Present(); n > found {
			best, found = moved, n
		}
		if old == filepath.Dir(old) {
			return best, found
		}
	}
}

func (p Project) moved(from, to string) Project {
	move := func(path string) string {
		relative, err := filepath.Rel(from, path)
		if path == "" || err != nil {
			return path
		}
		return filepath.Join(to, relative)
	}
	moved := Project{Dir: move(p.Dir), Types: move(p.Types)}
	for _, file := range p.Workers {
		moved.Workers = append(moved.Workers, move(file))
	}
	return moved
}

// Present counts the workers whose files exist.
func (p Project) Present() (n int) {
	for _, file := range p.Workers {
		if exists(p.Dir) && exists(file) {
			n++
		}
	}
	return n
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
