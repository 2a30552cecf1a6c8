package recording

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// Project says where a robot's files in other languages were.
type Project struct {
	Dir     string   `json:"dir"`             // in which the workers are started: that of the config
	Types   string   `json:"types,omitempty"` // the folder of their types
	Workers []string `json:"workers"`         // the files that it started
}

// storedProject has ~ for the home folder, so that a file which is passed on does not name its user.
type storedProject Project

// MarshalJSON implements json.Marshaler.
func (p Project) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedProject(p.withPrefix(home(), "~")))
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *Project) UnmarshalJSON(data []byte) error {
	err := json.Unmarshal(data, (*storedProject)(p))
	*p = p.withPrefix("~", home())
	return err
}

// home is "~" itself if there is no home folder to speak of.
func home() string {
	dir, _ := os.UserHomeDir() // empty if it is unknown
	if dir = filepath.Clean(dir); !filepath.IsAbs(dir) || dir == filepath.Dir(dir) {
		return "~"
	}
	return dir
}

// withPrefix replaces one folder with another, in the paths that begin with it.
func (p Project) withPrefix(from, to string) Project {
	return p.mapped(func(path string) string {
		if path == from || strings.HasPrefix(path, from+string(filepath.Separator)) {
			return to + path[len(from):]
		}
		return path
	})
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
	return p.mapped(func(path string) string {
		relative, err := filepath.Rel(from, path)
		if path == "" || err != nil {
			return path
		}
		return filepath.Join(to, relative)
	})
}

func (p Project) mapped(move func(path string) string) Project {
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
