// Package autostart keeps a file that says whether a robot may turn auto on after it
// starts. Whenever the file is in doubt, it may not.
package autostart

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

const version = 1

// unclean is what the file says for as long as the robot runs.
const unclean = "the last run did not shut down cleanly"

type stored struct {
	Version  int    `json:"version"`
	MayStart bool   `json:"may_start"`
	Reason   string `json:"reason,omitempty"` // why not
}

// File is the path of one robot's file.
type File string

// In returns the file of the named robot in a folder.
func In(dir, robot string) File { return File(filepath.Join(dir, "auto."+robot+".json")) }

// Open returns why auto must not start, or "". Until Close, the file forbids
// the next start, so a run that ends in any other way needs to write nothing.
func (f File) Open() (barred string) {
	barred = f.read()
	reason := barred
	if reason == "" {
		reason = unclean
	}
	if err := f.Close(reason); err != nil && barred == "" {
		_ = os.Truncate(string(f), 0) // which a full disk allows, and which forbids the next start too
		return fmt.Sprintf("%s cannot be written (%v): make state_dir writable", filepath.Base(string(f)), err)
	}
	return barred
}

func (f File) read() (barred string) {
	data, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	var saved stored
	if err == nil {
		err = json.Unmarshal(data, &saved)
	}
	switch {
	case err != nil:
		return fmt.Sprintf("%s cannot be read (%v)", filepath.Base(string(f)), err)
	case saved.Version != version:
		return fmt.Sprintf("%s is not a version %d file", filepath.Base(string(f)), version)
	case saved.MayStart:
		return ""
	case saved.Reason == "":
		return unclean
	}
	return saved.Reason
}

// Close saves why auto must not start next time, or with "" that it may.
func (f File) Close(barred string) error {
	data, err := json.Marshal(stored{Version: version, MayStart: barred == "", Reason: barred})
	if err != nil {
		return err
	}
	if err := renameio.WriteFile(string(f), append(data, '\n'), 0o640); err != nil {
		return err
	}
	durable.SyncName(string(f))
	return nil
}
