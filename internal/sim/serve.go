package sim

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/robot"
)

// TruthFile is written beside the links of a served rig.
const TruthFile = "truth.json"

const (
	truthVersion = 1
	truthEvery   = 10 * time.Millisecond
)

// Serve runs a config's serial emulators until the context ends, with links to
// their ptys and the truth in o.Links. It calls ready once they are all there.
func Serve(ctx context.Context, config *robot.Config, o Options, log *slog.Logger, ready func(links map[string]string)) error {
	lock, err := lockFolder(o.Links)
	if err != nil {
		return err
	}
	defer lock.Close()
	h := hardwareOf(config)
	if h.Sim != nil { // the same config may describe the bench that this stands in for
		h.Sim = h.Sim.Clone()
		h.Sim.Delete("real")
	}
	r, err := assemble(h, o)
	if err != nil {
		return err
	}
	r.Warn(log)
	if len(r.lines) == 0 {
		return errors.New("the config has no serial device to emulate: add one under motors")
	}
	path := filepath.Join(o.Links, TruthFile)
	if err := r.writeTruth(path); err != nil { // before the links, which clients wait for
		return err
	}
	if err := r.start(); err != nil {
		return err
	}
	defer r.Close()
	ready(r.links())
	pace := time.NewTicker(truthEvery)
	defer pace.Stop()
	for ctx.Err() == nil && err == nil {
		<-pace.C
		err = r.writeTruth(path)
	}
	return err
}

func lockFolder(path string) (*os.File, error) {
	err := os.MkdirAll(path, 0o755)
	var dir *os.File
	if err == nil {
		dir, err = os.Open(path)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: choose a folder for the links that this user may write to", err)
	}
	if errors.Is(unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		return nil, errors.Join(fmt.Errorf("another hil serve is using %s: stop it, or choose another folder", path), dir.Close())
	}
	return dir, nil
}

// writeTruth replaces the file atomically. It does not sync: the truth is
// worth nothing after a power cut, and a card would wear.
func (r *Rig) writeTruth(path string) error {
	data, err := json.Marshal(struct {
		Version int `json:"version"`
		Truth
	}{truthVersion, r.Truth()})
	next := filepath.Join(filepath.Dir(path), "."+TruthFile)
	if err == nil {
		err = os.WriteFile(next, append(data, '\n'), 0o644)
	}
	if err == nil {
		err = os.Rename(next, path)
	}
	if err != nil {
		return fmt.Errorf("writing the truth: %w", err)
	}
	return nil
}
