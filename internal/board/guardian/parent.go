package guardian

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// deathPatience is how long a stop waits for a killed cognet to be gone.
const deathPatience = 50 * time.Millisecond

// parent is the process that started this one, by its ID.
type parent int

// gone asks who the parent is now, because a dead one's ID may be reused.
func (p parent) gone() bool { return os.Getppid() != int(p) }

func (p parent) kill() {
	if p.gone() {
		return
	}
	_ = syscall.Kill(int(p), syscall.SIGKILL) // it may be dying already
	for began := time.Now(); !p.gone() && time.Since(began) < deathPatience; {
		time.Sleep(time.Millisecond)
	}
}

func (p parent) busy() (busy bool) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", p))
	if len(threads) == 0 { // hidden, as a program with file capabilities may be, so it cannot be called idle
		return !p.gone()
	}
	for _, path := range threads {
		stat, _ := os.ReadFile(path) // a thread may end meanwhile
		switch threadState(stat) {
		case 'T': // stopped by a signal, which the other threads will follow
			return false
		case 'R', 'D':
			busy = true
		}
	}
	return busy
}

// threadState returns the letter that follows the name in a stat file, or zero.
// The name is in brackets, and may hold more of them.
func threadState(stat []byte) byte {
	if end := bytes.LastIndexByte(stat, ')'); end >= 0 && end+2 < len(stat) {
		return stat[end+2]
	}
	return 0
}
