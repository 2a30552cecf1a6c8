package coordinator

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Each robot that runs with a state folder keeps a file there locked, with its
// API's address and its config's path inside. The kernel frees the lock of one that dies.
const (
	runningSuffix = ".running"
	simSuffix     = ".sim"
	maxClaimFile  = 8 << 10
	// claimWait is how long to wait for the lock, which a process that was just killed may still have.
	claimWait = 2 * time.Second
)

// ErrClaimed says that a robot of the same name and kind runs with the state folder.
var ErrClaimed = errors.New("that robot is already running")

// Running is a robot that uses a state folder now.
type Running struct {
	Name      string
	Simulated bool
	URL       string // empty if its API is off, or the address could not be stored
	Config    string // the absolute path of its config; empty if that could not be stored
}

// StartedFrom reports whether the robot's config is the file at a path.
func (r Running) StartedFrom(config string) bool {
	given, _ := os.Stat(config)
	used, _ := os.Stat(r.Config)
	return os.SameFile(given, used)
}

func (r Running) path(dir string) string {
	if r.Simulated {
		return filepath.Join(dir, r.Name+simSuffix+runningSuffix)
	}
	return filepath.Join(dir, r.Name+runningSuffix)
}

// ListRunning returns the robots that run with a state folder.
func ListRunning(dir string) (robots []Running) {
	entries, _ := os.ReadDir(dir) // absent until one has run
	for _, entry := range entries {
		name, isClaim := strings.CutSuffix(entry.Name(), runningSuffix)
		var r Running
		r.Name, r.Simulated = strings.CutSuffix(name, simSuffix)
		if isClaim && r.read(dir) {
			robots = append(robots, r)
		}
	}
	return robots
}

// read fills in what a robot's file says, and reports whether the robot may be running.
func (r *Running) read(dir string) bool {
	file, err := os.Open(r.path(dir))
	if err != nil {
		return errors.Is(err, fs.ErrPermission) // listed all the same, so that a stop which cannot reach it fails
	}
	defer unlock(file)
	text, _ := io.ReadAll(io.LimitReader(file, maxClaimFile))
	r.URL, r.Config, _ = strings.Cut(string(text), "\n")
	return errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB), unix.EWOULDBLOCK)
}

// unlock releases the lock explicitly. Closing the file is not enough, because a child
// between fork and exec shares the lock.
func unlock(file *os.File) {
	_ = unix.Flock(int(file.Fd()), unix.LOCK_UN)
	_ = file.Close()
}

// Claim is one robot's place in a state folder. It is for one goroutine at a time.
type Claim struct {
	dir   string
	robot Running
	file  *os.File // nil while the place is not held
	token string   // a generated one, which belongs in the folder
	told  bool     // the folder has all that clients need
}

// NewClaim locks nothing until Acquire is called.
func NewClaim(dir string, robot Running) *Claim { return &Claim{dir: dir, robot: robot} }

// Acquire locks the robot's file. Called again, it writes what is missing because the folder
// was deleted or the disk was full.
func (c *Claim) Acquire() error {
	for deadline := time.Now().Add(claimWait); !c.isAcquired(); {
		if err := c.take(); errors.Is(err, unix.EWOULDBLOCK) && time.Now().Before(deadline) {
			time.Sleep(10 * time.Millisecond)
		} else if errors.Is(err, unix.EWOULDBLOCK) {
			return ErrClaimed
		} else if err != nil {
			return err
		}
	}
	if c.told {
		return nil
	}
	return c.tell()
}

func (c *Claim) isAcquired() bool {
	if c.file == nil {
		return false
	}
	own, _ := c.file.Stat()
	named, _ := os.Stat(c.robot.path(c.dir))
	return os.SameFile(own, named)
}

func (c *Claim) take() error {
	if c.file != nil {
		unlock(c.file)
		c.file = nil
	}
	if err := os.MkdirAll(c.dir, 0o750); err != nil {
		return err
	}
	path := c.robot.path(c.dir)
	file, err := lock(path, os.O_RDWR|os.O_CREATE)
	if errors.Is(err, fs.ErrPermission) { // it may be left from a run under sudo
		if left, lockErr := lock(path, os.O_RDONLY); lockErr == nil {
			defer unlock(left)
			return os.Remove(path)
		} else if errors.Is(lockErr, unix.EWOULDBLOCK) {
			return lockErr
		}
	}
	if err == nil {
		_ = file.Chmod(0o644) // whatever the umask; not every file system can
		c.file, c.told = file, false
	}
	return err
}

func lock(path string, flags int) (*os.File, error) {
	file, err := os.OpenFile(path, flags, 0o644)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Announce tells clients on this machine where the robot's API is. The token is
// empty unless it was generated.
func (c *Claim) Announce(url, token string) error {
	c.robot.URL, c.token, c.told = url, token, false
	return c.Acquire()
}

func (c *Claim) tell() error {
	err := c.file.Truncate(0)
	if err == nil {
		_, err = c.file.WriteAt([]byte(c.robot.URL+"\n"+c.robot.Config), 0)
	}
	if _, missing := os.Stat(filepath.Join(c.dir, TokenFile)); c.token != "" && errors.Is(missing, fs.ErrNotExist) {
		err = errors.Join(err, WriteLine(c.dir, TokenFile, c.token))
	}
	err = errors.Join(err, c.updateAddressFile())
	c.told = err == nil
	return err
}

// Release removes the robot's file and unlocks it.
func (c *Claim) Release() {
	if c.isAcquired() {
		_ = os.Remove(c.robot.path(c.dir)) // without its lock it means nothing
	}
	if c.file != nil {
		unlock(c.file)
		c.file = nil
		_ = c.updateAddressFile() // the next start does it again
	}
}

// updateAddressFile writes the one address that scripts read. It stays with the robot that
// has it, but never names a simulator while a real robot runs.
func (c *Claim) updateAddressFile() error {
	robots := ListRunning(c.dir)
	if slices.ContainsFunc(robots, func(r Running) bool { return !r.Simulated }) {
		robots = slices.DeleteFunc(robots, func(r Running) bool { return r.Simulated })
	}
	robots = slices.DeleteFunc(robots, func(r Running) bool { return r.URL == "" })
	current, _ := ReadLine(c.dir, AddressFile)
	switch {
	case slices.ContainsFunc(robots, func(r Running) bool { return r.URL == current }):
		return nil
	case len(robots) > 0:
		return WriteLine(c.dir, AddressFile, robots[0].URL)
	}
	if err := os.Remove(filepath.Join(c.dir, AddressFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
