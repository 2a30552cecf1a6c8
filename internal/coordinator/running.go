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

// Each robot that runs with a state folder keeps a file in this folder of it
// locked, with its API's address inside. The kernel frees the lock of one that dies.
const (
	runningFolder = "running"
	simSuffix     = ".sim"
	// claimPatience lets a process that has just been killed finish dying.
	claimPatience = 2 * time.Second
)

// ErrClaimed says that a robot of the same name and kind runs with the state folder.
var ErrClaimed = errors.New("that robot is already running")

// Running is a robot that uses a state folder now.
type Running struct {
	Name      string
	Simulated bool
	URL       string // empty if its API is off, or the address could not be stored
}

func (r Running) path(dir string) string {
	if r.Simulated {
		return filepath.Join(dir, runningFolder, r.Name+simSuffix)
	}
	return filepath.Join(dir, runningFolder, r.Name)
}

// ListRunning returns the robots that run with a state folder.
func ListRunning(dir string) (robots []Running) {
	entries, _ := os.ReadDir(filepath.Join(dir, runningFolder)) // absent until one has run
	for _, entry := range entries {
		var r Running
		r.Name, r.Simulated = strings.CutSuffix(entry.Name(), simSuffix)
		file, err := os.Open(r.path(dir))
		if err != nil {
			continue
		}
		if errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB), unix.EWOULDBLOCK) {
			address, _ := io.ReadAll(io.LimitReader(file, 1024))
			r.URL = strings.TrimSpace(string(address))
			robots = append(robots, r)
		}
		unlock(file)
	}
	return robots
}

// unlock does not leave that to the closing, because a child between fork and exec shares the lock.
func unlock(file *os.File) {
	_ = unix.Flock(int(file.Fd()), unix.LOCK_UN)
	_ = file.Close()
}

// Claim is one robot's place in a state folder. It is for one goroutine at a time.
type Claim struct {
	dir   string
	robot Running
	file  *os.File // nil while the place is not held
}

// NewClaim holds nothing until Hold is called.
func NewClaim(dir, name string, simulated bool) *Claim {
	return &Claim{dir: dir, robot: Running{Name: name, Simulated: simulated}}
}

// Hold takes the place, or takes it again if its file has been deleted.
func (c *Claim) Hold() error {
	for deadline := time.Now().Add(claimPatience); !c.held(); {
		if err := c.take(); errors.Is(err, unix.EWOULDBLOCK) && time.Now().Before(deadline) {
			time.Sleep(10 * time.Millisecond)
		} else if errors.Is(err, unix.EWOULDBLOCK) {
			return ErrClaimed
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (c *Claim) held() bool {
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
	path := c.robot.path(c.dir)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return errors.Join(err, file.Close())
	}
	c.file = file
	return c.Announce(c.robot.URL)
}

// Announce tells clients on this machine where the robot's API is.
func (c *Claim) Announce(url string) error {
	if c.robot.URL = url; c.file == nil {
		return errors.New("the state folder cannot be written")
	}
	err := c.file.Truncate(0)
	if err == nil {
		_, err = c.file.WriteAt([]byte(url), 0)
	}
	return errors.Join(err, c.updateAddressFile())
}

// Release gives the place up.
func (c *Claim) Release() {
	if c.held() {
		_ = os.Remove(c.robot.path(c.dir)) // without its lock it means nothing
	}
	if c.file != nil {
		unlock(c.file)
		c.file = nil
		_ = c.updateAddressFile() // the next start does it again
	}
}

// updateAddressFile keeps the one address that scripts read on the robot that has
// it, and never on a simulator while a real robot runs.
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
