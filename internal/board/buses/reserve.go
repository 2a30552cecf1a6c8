package buses

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

// reservation is a lock on one byte of a file that the kernel has for a bus: the
// byte whose number is the address, the node or the channel. So every user and
// every spelling of the bus meets the same lock, and it ends with its process.
type reservation struct {
	path    string
	address uint16
	name    string
	mode    int // how the file can be opened
}

// Reserve implements drivers.Reserver. It takes all of the claims or none. An
// adapter that is replugged has new files, so reserve again with each opening.
func (b *board) Reserve(claims []drivers.Claim) (release func(), err error) {
	var taken []reservation
	var files []*os.File
	release = sync.OnceFunc(func() {
		for _, file := range files {
			unlock(file)
		}
	})
	for _, claim := range claims {
		r, err := b.reservationFor(claim)
		if err != nil {
			release()
			return nil, err
		}
		if r.path == "" || slices.Contains(taken, r) {
			continue
		}
		file, err := r.take()
		if err != nil {
			release()
			return nil, err
		}
		taken, files = append(taken, r), append(files, file)
	}
	return release, nil
}

// reservationFor has no path for a claim that opening excludes others from.
func (b *board) reservationFor(c drivers.Claim) (reservation, error) {
	switch c.Bus {
	case drivers.OnI2C:
		path := filepath.Join(b.dev, filepath.Base(devname.Bus(c.Name)))
		if _, err := devname.I2C(c.Name); err != nil || unix.Access(path, unix.R_OK|unix.W_OK) != nil {
			if _, err := b.I2C(c.Name); err != nil { // it says what is wrong with the bus
				return reservation{}, err
			}
		}
		return reservation{path, c.Address, fmt.Sprintf("address %#x on %s", c.Address, path), os.O_RDWR}, nil
	case drivers.OnPWM:
		folder, err := b.pwmFolder(c.Name, int(c.Address))
		return reservation{filepath.Join(folder, "export"), c.Address, fmt.Sprintf("channel %d of %s", c.Address, filepath.Base(folder)), os.O_WRONLY}, err
	case drivers.OnCAN:
		folder, err := b.canFolder(c.Name)
		return reservation{filepath.Join(folder, "ifindex"), c.Address, fmt.Sprintf("node %d on %s", c.Address, c.Name), os.O_RDONLY}, err
	}
	return reservation{}, nil
}

func (r reservation) take() (*os.File, error) {
	file, err := os.OpenFile(r.path, r.mode, 0)
	if err != nil {
		return nil, explainSysfs(r.path, err)
	}
	// A read-only file allows only a shared lock. Taking that and then looking for
	// another is as good: two processes at once may both give way, but never both win.
	ours := unix.Flock_t{Type: unix.F_WRLCK, Start: int64(r.address), Len: 1}
	other := ours
	if r.mode == os.O_RDONLY {
		ours.Type = unix.F_RDLCK
	}
	if err = unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, &ours); err == nil {
		err = unix.FcntlFlock(file.Fd(), unix.F_OFD_GETLK, &other)
	}
	if err == nil && other.Type == unix.F_UNLCK {
		return file, nil
	}
	unlock(file)
	if err == nil || errors.Is(err, unix.EAGAIN) || errors.Is(err, fs.ErrPermission) {
		return nil, &BusyError{Path: r.path, part: r.name, Holders: r.holders()}
	}
	return nil, fmt.Errorf("reserving %s: %w", r.name, err)
}

// unlock does not leave it to Close, because a child between fork and exec shares the lock.
func unlock(file *os.File) {
	_ = unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_UNLCK})
	_ = file.Close()
}

// holders leaves out the processes that have another address on the same bus.
func (r reservation) holders() []Holder {
	target, _ := filepath.EvalSymlinks(r.path)
	lockedBytes := fmt.Sprintf(" %d %[1]d\n", r.address) // how a lock's line ends
	return holdersOf(func(folder, fd, opened string) bool {
		if target == "" || opened != target {
			return false
		}
		info, _ := os.ReadFile(filepath.Join(folder, "fdinfo", fd))
		return strings.Contains(string(info), lockedBytes)
	})
}
