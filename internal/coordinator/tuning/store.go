package tuning

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/cognet-robot/cognet/internal/host/durable"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// FileIn returns the path of the named robot's saved tuning in a state folder.
func FileIn(dir, robot string) string { return filepath.Join(dir, "tuning."+robot+".yaml") }

const fileVersion = 1

const fileHeader = `# Written by cognet tune --save. At each start, every value here takes the place of the config's.
# "config" is what the config said at the time. Delete a line, or the file, to undo it.
`

// savedValue is a value, and the config's at the time. A person may leave the latter out.
type savedValue struct{ value, config json.RawMessage }

// store is the file of saved values.
type store struct{ path string }

func (s *store) load() (map[string]savedValue, error) {
	f, err := os.Open(s.path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, yamlfile.MaxSize+1))
	if err != nil {
		return nil, err
	}
	return parseFile(s.path, data)
}

func parseFile(path string, data []byte) (map[string]savedValue, error) {
	root, problems := yamlfile.Parse(path, data)
	if len(problems) > 0 || root.Kind == yamlfile.Null {
		return nil, problems.Err()
	}
	var file struct {
		Version  int `required:"true"`
		Settings map[string]struct {
			Value  *yamlfile.Node `required:"true"`
			Config *yamlfile.Node
		}
	}
	problems = yamlfile.Decode(root, &file)
	if file.Version != fileVersion && root.Get("version") != nil {
		problems = yamlfile.Problems{root.Get("version").Problem("this cognet reads version %d: upgrade cognet, or delete the file", fileVersion)}
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	saved := map[string]savedValue{}
	for key, entry := range file.Settings {
		saved[key] = savedValue{typedJSON(entry.Value), typedJSON(entry.Config)}
	}
	return saved, nil
}

// typedJSON is JSON, but for numbers and booleans that are written as JSON has them, which stay so.
func typedJSON(n *yamlfile.Node) json.RawMessage {
	switch {
	case n == nil:
		return nil
	case n.Kind == yamlfile.Scalar && !n.Quoted && json.Valid([]byte(n.Text)):
		return json.RawMessage(n.Text)
	}
	return toJSON(n, typedJSON)
}

// save leaves no file if there is nothing to keep.
func (s *store) save(saved map[string]savedValue) error {
	if len(saved) == 0 {
		if err := os.Remove(s.path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	text := formatFile(saved)
	if _, err := parseFile(s.path, text); err != nil { // which would keep the robot from starting
		return fmt.Errorf("these values do not fit in the file: %w", err)
	}
	if err := renameio.WriteFile(s.path, text, 0o640, renameio.WithTempDir(filepath.Dir(s.path))); err != nil {
		return err
	}
	durable.SyncName(s.path)
	return nil
}

func formatFile(saved map[string]savedValue) []byte {
	text := fmt.Appendf(nil, "%sversion: %d\nsettings:\n", fileHeader, fileVersion)
	for _, key := range slices.Sorted(maps.Keys(saved)) {
		text = fmt.Appendf(text, "  %q: {value: %s", key, saved[key].value)
		if config := saved[key].config; config != nil {
			text = fmt.Appendf(text, ", config: %s", config)
		}
		text = append(text, "}\n"...)
	}
	return text
}
