// Package calibration keeps what cognet calibrate measured: one versioned file
// in a robot's state folder, replaced atomically.
package calibration

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/drivers/imu"
)

const (
	// A file has the first version unless it holds a camera, so that the first release still reads it.
	firstVersion = 1
	version      = 2
	maxSize      = 256 << 10
)

// File is the calibration of a robot's devices, by their keys in its config.
type File struct {
	Version int               `json:"version"`
	IMUs    map[string]IMU    `json:"imus,omitempty"`
	Joints  map[string]Joint  `json:"joints,omitempty"`
	Cameras map[string]Camera `json:"cameras,omitempty"`
}

// Path is where a robot's calibration is kept. The simulator has its own.
func Path(stateDir string, simulated bool) string {
	if simulated {
		stateDir = filepath.Join(stateDir, "sim")
	}
	return filepath.Join(stateDir, "calibration.json")
}

// Load reads a calibration. A file that does not exist is an empty one.
func Load(path string) (File, error) {
	data, err := read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, unix.ENOTDIR):
		return File{Version: firstVersion}, nil
	case err != nil:
		return File{}, fmt.Errorf("the saved calibration cannot be read (%w): run as the robot's user, or let this one read it", err)
	}
	f, err := parse(data)
	if f.Version > version {
		return File{}, fmt.Errorf("%s has version %d, and this cognet reads version %d: upgrade cognet, or move the file away and run cognet calibrate again", path, f.Version, version)
	} else if err != nil {
		return File{}, fmt.Errorf("%s is damaged (%w): correct it or restore a copy, or move it away and run cognet calibrate again", path, err)
	}
	return f, nil
}

func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxSize+1))
}

func (f File) leastVersion() int {
	if len(f.Cameras) > 0 {
		return version
	}
	return firstVersion
}

func (f File) check() (first error) {
	if f.Version < firstVersion || f.Version > version {
		return fmt.Errorf(`it lacks "version": %d`, f.leastVersion())
	}
	for _, key := range slices.Sorted(maps.Keys(f.Cameras)) {
		if err := f.Cameras[key].check(); err != nil {
			return fmt.Errorf("cameras.%s.%w", key, err)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(f.IMUs)) {
		config := imu.Config{Calibration: f.IMUs[key].Calibration}
		config.Check(func(field, problem string) { first = fmt.Errorf("imus.%s.%s: %s", key, field, problem) })
		if f.IMUs[key].Chip == "" {
			return fmt.Errorf("imus.%s names no chip", key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(f.Joints)) {
		if j := f.Joints[key]; !(j.Low < j.High && max(math.Abs(j.Zero), -j.Low, j.High) <= 4*math.Pi && j.CountsPerTurn > 0) {
			return fmt.Errorf("joints.%s needs counts_per_turn, and low below high, in radians within two turns", key)
		}
	}
	return first
}

// Update changes a saved calibration and keeps the rest of it. It leaves a
// damaged file as it is, and saves nothing that Load would refuse.
func Update(path string, change func(*File)) error {
	folder, err := lock(filepath.Dir(path))
	if err != nil {
		return unwritable(err)
	}
	defer folder.Close()
	old, err := Load(path)
	if err != nil {
		return err
	}
	f := File{IMUs: map[string]IMU{}, Joints: map[string]Joint{}, Cameras: map[string]Camera{}}
	maps.Copy(f.IMUs, old.IMUs)
	maps.Copy(f.Joints, old.Joints)
	maps.Copy(f.Cameras, old.Cameras)
	change(&f)
	f.Version = f.leastVersion()
	if err := f.check(); err != nil {
		return fmt.Errorf("nothing was saved: %w", err)
	}
	data, err := json.MarshalIndent(f, "", "  ")
	if err == nil {
		// Anyone may read it, because it is often written under sudo for a service's user.
		err = renameio.WriteFile(path, append(data, '\n'), 0o644, renameio.IgnoreUmask(), renameio.WithTempDir(folder.Name()))
	}
	if err == nil {
		err = folder.Sync() // robots are switched off without a shutdown
	}
	if err != nil {
		return unwritable(err)
	}
	return nil
}

// Ready reports what would keep Update from saving, before anyone has spent
// minutes on measuring.
func Ready(path string) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return unwritable(err)
	}
	if err := unix.Access(folder, unix.W_OK); err != nil {
		return unwritable(fmt.Errorf("%s: %w", folder, err))
	}
	_, err := Load(path)
	return err
}

// lock keeps other calibrations out of a folder until the result is closed.
func lock(folder string) (*os.File, error) {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return nil, err
	}
	f, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(f.Fd()), unix.LOCK_EX); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func unwritable(err error) error {
	return fmt.Errorf("the calibration cannot be saved (%w): run as the robot's user, or choose a state_dir that has room and that this one may write to", err)
}
