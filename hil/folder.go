package hil

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/host/hints"
	"github.com/cognet-robot/cognet/robot"
)

// maxSavedState is the largest file of the robot's own state that a bench run copies.
const maxSavedState = 1 << 20

// folder is a run's own state_dir, with its log and recordings.
type folder struct {
	path  string
	log   *os.File
	clock clock.Clock
	also  slog.Handler
}

func newFolder(r *run, config *robot.Config) (*folder, error) {
	parent, name := r.options.Keep, strings.TrimSuffix(filepath.Base(r.scenario.File), filepath.Ext(r.scenario.File))
	var err error
	if parent == "" {
		name = "cognet-" + name
	} else {
		err = os.MkdirAll(parent, 0o750)
	}
	f := &folder{clock: r.clock, also: r.options.Log}
	if err == nil {
		f.path, err = os.MkdirTemp(parent, name+"-*")
	}
	if err == nil && r.result.Mode == bench {
		err = f.copyState(config.StateDir)
	}
	if err == nil {
		f.log, err = os.Create(filepath.Join(f.path, "log.txt"))
	}
	if err != nil {
		return nil, fmt.Errorf("making a folder for the run: %w", err)
	}
	return f, nil
}

// copyState copies the robot's saved state, so that real devices are run with
// their calibration and under their latched stop, and the scenario changes neither.
func (f *folder) copyState(stateDir string) error {
	entries, err := os.ReadDir(stateDir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		path := filepath.Join(stateDir, entry.Name())
		info, statErr := os.Stat(path)
		if statErr != nil || !info.Mode().IsRegular() || info.Size() > maxSavedState || entry.Name() == "token" {
			continue
		}
		data, readErr := os.ReadFile(path)
		copied := filepath.Join(f.path, entry.Name())
		// A robot knows the shared latch that it has been released from by that file's time.
		err = errors.Join(err, readErr, os.WriteFile(copied, data, 0o600), os.Chtimes(copied, info.ModTime(), info.ModTime()))
	}
	return err
}

// logger stamps lines with the robot's clock, as failures are.
func (f *folder) logger() *slog.Logger {
	var handler slog.Handler = slog.NewTextHandler(hints.Writer{To: f.log}, &slog.HandlerOptions{ReplaceAttr: func(groups []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey && len(groups) == 0 {
			return slog.String("at", fmt.Sprintf("%.3fs", f.clock.Now().Seconds()))
		}
		return a
	}})
	if f.also != nil {
		handler = slog.NewMultiHandler(handler, f.also)
	}
	return slog.New(handler)
}

func (f *folder) recordings() (paths []string) {
	_ = filepath.WalkDir(f.path, func(path string, _ fs.DirEntry, err error) error { // what cannot be read is not listed
		if filepath.Ext(path) == ".mcap" {
			paths = append(paths, path)
		}
		return err
	})
	return paths
}

func (f *folder) close(keep bool) (recordings []string, log string) {
	_ = f.log.Close() // nothing is buffered
	if keep {
		return f.recordings(), f.log.Name()
	}
	_ = os.RemoveAll(f.path) // it is in the temporary folder
	return nil, ""
}
