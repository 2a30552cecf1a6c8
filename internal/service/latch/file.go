// Package latch keeps a robot's stop in a file, so that a robot that was
// stopped is still stopped after a restart. Whenever the file is in doubt, the
// stop counts as latched.
package latch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cognet-robot/cognet/internal/host/durable"
	"github.com/google/renameio/v2"
)

const (
	version = 1
	// sharedName is where the first release kept the stop of every robot in a state_dir.
	sharedName = "stop.json"
)

// State is whether the stop is latched, and why.
type State struct {
	Latched bool
	Reason  string
}

// Engaged is the state after a person has set safety/stop.
var Engaged = State{Latched: true, Reason: "safety/stop was engaged"}

// stored is the format of the file.
type stored struct {
	Version int    `json:"version"`
	Latched *bool  `json:"latched"`
	Reason  string `json:"reason,omitempty"`
	// Inherited is the time, in Unix nanoseconds, of the shared file whose stop this
	// robot has taken over. That file stays, to latch the other robots too.
	Inherited int64 `json:"inherited,omitempty"`
}

// file is one robot's saved stop.
type file struct {
	path      string
	inherited int64
}

func newFile(dir, robot string) *file {
	return &file{path: filepath.Join(dir, "stop."+robot+".json")}
}

// Saved returns what the robot's own file in dir holds now.
func Saved(dir, robot string) State {
	state, _ := read(newFile(dir, robot).path)
	return state
}

// open returns the state that the robot starts with. That is latched if the folder
// cannot be written, because the last run could not have saved a stop either.
func (f *file) open() State {
	dir := filepath.Dir(f.path)
	saved, inherited := read(f.path)
	sharedPath := filepath.Join(dir, sharedName)
	if info, err := os.Stat(sharedPath); err == nil {
		f.inherited = info.ModTime().UnixNano()
	}
	if !saved.Latched && (f.inherited == 0 || f.inherited != inherited) {
		saved, _ = read(sharedPath)
	}
	if saved.Latched {
		return saved
	}
	probe, err := os.CreateTemp(dir, "."+filepath.Base(f.path))
	if err != nil {
		return State{Latched: true, Reason: fmt.Sprintf("%s cannot be written (%v), so the robot may have been stopped: make state_dir writable", filepath.Base(f.path), err)}
	}
	_, _ = probe.Close(), os.Remove(probe.Name()) // at worst an empty file stays
	return saved
}

func (f *file) isLatched() bool {
	state, _ := read(f.path)
	return state.Latched
}

// read counts a file that cannot be understood as a latched stop.
func read(path string) (state State, inherited int64) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return State{}, 0
	}
	var saved stored
	if err == nil {
		err = json.Unmarshal(data, &saved)
	}
	if err == nil && (saved.Version != version || saved.Latched == nil) {
		err = fmt.Errorf("it is not a version %d stop file", version)
	}
	if err != nil {
		return State{Latched: true, Reason: fmt.Sprintf("%s cannot be read (%v), so the robot may have been stopped", filepath.Base(path), err)}, 0
	}
	return State{Latched: *saved.Latched, Reason: saved.Reason}, saved.Inherited
}

// write replaces the file atomically. If a full disk prevents that, it
// empties the file instead, which needs no room and reads as latched.
func (f *file) write(state State) error {
	path := f.path
	data, err := json.Marshal(stored{Version: version, Latched: &state.Latched, Reason: state.Reason, Inherited: f.inherited})
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o750) // it may have been deleted
	}
	if err == nil {
		err = renameio.WriteFile(path, append(data, '\n'), 0o640)
	}
	if err != nil && state.Latched {
		err = errors.Join(err, os.WriteFile(path, nil, 0o640))
	}
	durable.SyncName(path) // whoever stops a robot often cuts its power next
	return err
}
