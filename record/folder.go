package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/internal/recorder/stored"
)

// folder names a robot's recordings and deletes the oldest. A file that was
// renamed, or is another robot's, is not ours to delete, and a simulated run
// never deletes the record of a real one.
type folder struct {
	Config
	robot     string
	simulated bool
	free      func(dir string) (Size, error)

	closed []oldFile // oldest first
}

type oldFile struct {
	path string
	size Size
}

// create makes room for the next file and opens it.
func (f *folder) create(now time.Time) (*os.File, error) {
	if err := os.MkdirAll(f.Dir, 0o750); err != nil {
		return nil, err
	}
	serial, err := f.list()
	if err != nil {
		return nil, err
	}
	if err := f.makeRoom(0, 0); err != nil {
		return nil, err
	}
	for {
		serial++
		name := stored.Name(f.robot, serial, now, f.simulated)
		file, err := os.OpenFile(filepath.Join(f.Dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o640)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

// list finds the files that may be deleted, and the highest serial number in use.
func (f *folder) list() (newest int64, err error) {
	files, err := stored.List(f.Dir, f.robot)
	f.closed = f.closed[:0]
	for _, file := range files {
		newest = max(newest, file.Serial)
		if file.Simulated || !f.simulated {
			f.closed = append(f.closed, oldFile{filepath.Join(f.Dir, file.Name), Size(file.Size + file.Spare)})
		}
	}
	return newest, err
}

// makeRoom deletes old files until the open one can grow by more bytes within
// Budget, and leave MinFree. If deleting them all would not free that much,
// none is deleted.
func (f *folder) makeRoom(open, more Size) error {
	free, err := f.free(f.Dir)
	if err != nil {
		return err
	}
	var old Size
	for _, file := range f.closed {
		old += file.size
	}
	if free+old-more < f.MinFree {
		return fmt.Errorf("the disk that holds %s has less than %v free: delete other files or lower record.min_free", f.Dir, f.MinFree)
	}
	for len(f.closed) > 0 && (old+open+more > f.Budget || free-more < f.MinFree) {
		oldest := f.closed[0]
		switch err := os.Remove(oldest.path); {
		case err == nil:
			free += oldest.size
		case !errors.Is(err, fs.ErrNotExist):
			return err
		}
		f.closed, old = f.closed[1:], old-oldest.size
	}
	return nil
}

func freeSpace(dir string) (Size, error) {
	var stat unix.Statfs_t
	if err := unix.Statfs(dir, &stat); err != nil {
		return 0, &fs.PathError{Op: "statfs", Path: dir, Err: err}
	}
	return Size(stat.Bavail) * Size(stat.Bsize), nil
}
