package coordinator

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/workers"
	"github.com/cognet-robot/cognet/internal/text/textfile"
)

const (
	storeFile    = "systems.json"
	storeVersion = 1
)

// saved is what survives a restart. Its lists are replaced, never changed.
type saved struct {
	Version  int      `json:"version"`
	Systems  []entry  `json:"systems"`
	Disabled []string `json:"disabled"`
}

// entry is a stored definition.
type entry struct {
	definition workers.Definition
	problems   engine.Problems // why it is not in the world
	unread     json.RawMessage // its text, if this version cannot read that
}

func (e entry) MarshalJSON() ([]byte, error) {
	if e.unread != nil {
		return e.unread, nil
	}
	return json.Marshal(e.definition)
}

func (e *entry) UnmarshalJSON(text []byte) error {
	if err := e.definition.Update(text); err != nil {
		var named struct{ Name string }
		_ = json.Unmarshal(text, &named) // without a name it is only kept
		e.definition.Name, e.unread = named.Name, slices.Clone(text)
		e.problems = engine.Problems{{Code: "bad_system", Message: err.Error()}}
	}
	return nil
}

func (s saved) find(name string) int {
	return slices.IndexFunc(s.Systems, func(e entry) bool { return e.definition.Name == name })
}

func (s saved) withSystem(d workers.Definition) saved {
	if i := s.find(d.Name); i >= 0 {
		s.Systems = slices.Clone(s.Systems)
		s.Systems[i] = entry{definition: d}
	} else {
		s.Systems = append(slices.Clip(s.Systems), entry{definition: d})
	}
	return s
}

func (s saved) withDisabled(name string, disabled bool) saved {
	s.Disabled = slices.DeleteFunc(slices.Clone(s.Disabled), func(n string) bool { return n == name })
	if disabled {
		s.Disabled = append(s.Disabled, name)
	}
	return s
}

// store is the file of definitions and disables.
type store struct {
	path       string
	unreadable bool // so it must be put aside before it is replaced
}

func (s *store) load() (saved, error) {
	data, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return saved{}, nil
	}
	var state saved
	if err == nil {
		state, err = parseSaved(data)
	}
	s.unreadable = err != nil
	return state, err
}

func parseSaved(data []byte) (state saved, err error) {
	if data, err = textfile.Clean(data); err == nil {
		err = json.Unmarshal(data, &state)
	}
	if err == nil && state.Version != storeVersion {
		err = fmt.Errorf("it has version %d, and this cognet reads version %d", state.Version, storeVersion)
	}
	if err != nil {
		return saved{}, err
	}
	return state, nil
}

// save writes a state beside the file, calls apply, and puts the new file in
// place only if that worked. So a full disk refuses a change before it is made.
func (s *store) save(state saved, apply func() error) error {
	state = saved{storeVersion, append([]entry{}, state.Systems...), append([]string{}, state.Disabled...)}
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(s.path, renameio.WithPermissions(0o640), renameio.WithTempDir(filepath.Dir(s.path)))
	if err != nil {
		return notSaved(err)
	}
	defer file.Cleanup() //nolint:errcheck // At worst a temporary file stays.
	if _, err := file.Write(append(data, '\n')); err != nil {
		return notSaved(err)
	}
	if err := errors.Join(file.Sync(), s.putAside()); err != nil {
		return notSaved(err)
	}
	if err := apply(); err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return notDurable(err)
	}
	return nil
}

func (s *store) putAside() error {
	for n := 1; s.unreadable; n++ {
		aside := fmt.Sprintf("%s.unreadable-%d", s.path, n)
		if _, err := os.Lstat(aside); err == nil {
			continue
		}
		if err := os.Rename(s.path, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		s.unreadable = false
	}
	return nil
}

func notSaved(err error) error {
	return refuse(http.StatusInsufficientStorage, "not_saved", "%v: free some room in state_dir, or make it writable", err)
}

func notDurable(err error) error {
	return refuse(http.StatusInsufficientStorage, "not_durable", "the change was made, but will not survive a restart: %v", err)
}
