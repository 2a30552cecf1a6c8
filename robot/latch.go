package robot

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

const (
	latchVersion = 1
	// sharedLatch is where the first release kept the stop of every robot in a state_dir.
	sharedLatch = "stop.json"
)

// latch is the stop as it is kept across restarts.
type latch struct {
	Version int    `json:"version"`
	Latched bool   `json:"latched"`
	Reason  string `json:"reason,omitempty"`
	// Inherited is the time, in Unix nanoseconds, of the shared file whose stop this
	// robot has taken over. That file stays, to latch the other robots too.
	Inherited int64 `json:"inherited,omitempty"`
}

var engaged = latch{Latched: true, Reason: "safety/stop was engaged"}

// latchFile is one robot's saved stop.
type latchFile struct {
	path      string
	inherited int64
}

func newLatchFile(dir, robot string) *latchFile {
	return &latchFile{path: filepath.Join(dir, "stop."+robot+".json")}
}

// open returns the latch that the robot starts with. Where no stop could be
// saved, as on a card that has turned read-only, the last run's may not have been.
func (f *latchFile) open() latch {
	dir := filepath.Dir(f.path)
	saved, sharedPath := readLatch(f.path), filepath.Join(dir, sharedLatch)
	if info, err := os.Stat(sharedPath); err == nil {
		f.inherited = info.ModTime().UnixNano()
	}
	if !saved.Latched && (f.inherited == 0 || f.inherited != saved.Inherited) {
		saved = readLatch(sharedPath)
	}
	if saved.Latched {
		return saved
	}
	probe, err := os.CreateTemp(dir, "."+filepath.Base(f.path))
	if err != nil {
		return latch{Latched: true, Reason: fmt.Sprintf("%s cannot be written (%v), so the robot may have been stopped: make state_dir writable", filepath.Base(f.path), err)}
	}
	_, _ = probe.Close(), os.Remove(probe.Name()) // at worst an empty file stays
	return saved
}

// readLatch counts a file that cannot be understood as a latched stop.
func readLatch(path string) latch {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return latch{}
	}
	var saved struct {
		latch
		Latched *bool `json:"latched"`
	}
	if err == nil {
		err = json.Unmarshal(data, &saved)
	}
	if err == nil && (saved.Version != latchVersion || saved.Latched == nil) {
		err = fmt.Errorf("it is not a version %d stop file", latchVersion)
	}
	if err != nil {
		return latch{Latched: true, Reason: fmt.Sprintf("%s cannot be read (%v), so the robot may have been stopped", filepath.Base(path), err)}
	}
	return latch{Latched: *saved.Latched, Reason: saved.Reason, Inherited: saved.Inherited}
}

// write replaces the file atomically. If a full disk prevents that, it
// empties the file instead, which needs no room and reads as latched.
func (f *latchFile) write(l latch) error {
	path := f.path
	l.Version, l.Inherited = latchVersion, f.inherited
	data, err := json.Marshal(l)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o750) // it may have been deleted
	}
	if err == nil {
		err = renameio.WriteFile(path, append(data, '\n'), 0o640)
	}
	if err != nil && l.Latched {
		err = errors.Join(err, os.WriteFile(path, nil, 0o640))
	}
	// Whoever stops a robot often cuts its power next, and the new name is not on the disk until this.
	if dir, openErr := os.Open(filepath.Dir(path)); openErr == nil {
		_, _ = dir.Sync(), dir.Close() // not every file system can
	}
	return err
}
