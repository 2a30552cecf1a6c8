// Package stored names the recordings in a folder, lists them and opens them. A file
// counts as a robot's only if it is a plain file with a name as that robot gives them.
package stored

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"time"
)

const timeLayout = "20060102T150405Z"

// fileName matches robot_serial_time[.sim].mcap.
var fileName = regexp.MustCompile(`^(.*)_(\d{6,18})_(\d{8}T\d{6}Z)(\.sim)?\.mcap$`)

// File is one recording. Age goes by the serial number, because a board with no
// real-time clock may start every run at the same time.
type File struct {
	Name      string    `json:"name"`
	Serial    int64     `json:"serial"`
	Began     time.Time `json:"began"`
	Size      int64     `json:"size"`
	Simulated bool      `json:"simulated"`
	// Spare is the size of the blocks that it holds beyond its end, as after a crash.
	Spare int64 `json:"-"`
}

// Name returns the name of a robot's recording.
func Name(robot string, serial int64, began time.Time, simulated bool) string {
	kind := ""
	if simulated {
		kind = ".sim"
	}
	return fmt.Sprintf("%s_%06d_%s%s.mcap", url.PathEscape(robot), serial, began.UTC().Format(timeLayout), kind)
}

// parse returns what a name says, if it is one of the robot's. Such a name holds no slash.
func parse(robot, name string) (File, bool) {
	parts := fileName.FindStringSubmatch(name)
	if parts == nil || parts[1] != url.PathEscape(robot) {
		return File{}, false
	}
	serial, _ := strconv.ParseInt(parts[2], 10, 64) // the pattern admits only what fits
	began, _ := time.Parse(timeLayout, parts[3])    // zero for a date that does not exist
	return File{Name: name, Serial: serial, Began: began, Simulated: parts[4] != ""}, true
}

// List returns a robot's recordings, oldest first.
func List(dir, robot string) ([]File, error) {
	entries, err := os.ReadDir(dir)
	var files []File
	for _, entry := range entries {
		file, ours := parse(robot, entry.Name())
		if !ours || !entry.Type().IsRegular() {
			continue
		}
		if info, err := entry.Info(); err == nil { // or it has just been deleted
			file.Size, file.Spare = info.Size(), spare(info)
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Serial, b.Serial) })
	return files, err
}

func spare(info fs.FileInfo) int64 {
	stat, known := info.Sys().(*syscall.Stat_t)
	if !known {
		return 0
	}
	const sector, block = 512, 4 << 10
	return max(stat.Blocks*sector-info.Size(), 0) / block * block
}

// Open opens a recording for reading. For whatever List would leave out, the error is fs.ErrNotExist.
func Open(dir, robot, name string) (*os.File, fs.FileInfo, error) {
	if _, ours := parse(robot, name); !ours {
		return nil, nil, fs.ErrNotExist
	}
	// A link may lead out of the folder, and opening a named pipe would wait for its writer.
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if errors.Is(err, syscall.ELOOP) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}
