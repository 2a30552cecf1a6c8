// Package statelock keeps two robots from sharing a saved stop or an address: in
// one state_dir, a name runs once for real and once in simulation.
package statelock

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator"
)

const (
	// checkEvery is how often a Lock makes sure that the folder still shows its robot as running.
	checkEvery = time.Second
	// releaseTimeout is how long Release waits for the disk. The program's exit frees the lock in any case.
	releaseTimeout = 3 * time.Second
)

// Lock shows a robot as running in its state_dir, and does so again if the
// folder is deleted or becomes writable.
type Lock struct {
	log  *slog.Logger
	quit chan struct{}
	done chan struct{}

	mu    sync.Mutex
	claim *coordinator.Claim
}

// Take fails only if another robot has the lock. A folder that cannot be written
// gives a warning in the log.
func Take(stateDir string, robot coordinator.Running, log *slog.Logger) (*Lock, error) {
	claim := coordinator.NewClaim(stateDir, robot)
	err := claim.Acquire()
	if errors.Is(err, coordinator.ErrClaimed) {
		return nil, fmt.Errorf("state_dir: a robot named %s is already running with %s, and the two would share one stop: end that one, or give this one another name or state_dir",
			robot.Name, stateDir)
	}
	l := &Lock{log: log, claim: claim, quit: make(chan struct{}), done: make(chan struct{})}
	go l.renew(err)
	return l, nil
}

// renew takes the lock again and again until Release. Err is the result of the first try.
func (l *Lock) renew(err error) {
	defer close(l.done)
	check := time.NewTicker(checkEvery)
	defer check.Stop()
	for failing := false; ; {
		if err != nil && !failing {
			l.log.Warn("state_dir does not show this robot as running, so give its clients --url", "error", err)
		}
		failing = err != nil
		select {
		case <-check.C:
			l.mu.Lock()
			err = l.claim.Acquire()
			l.mu.Unlock()
		case <-l.quit:
			l.mu.Lock()
			l.claim.Release()
			l.mu.Unlock()
			return
		}
	}
}

// Announce stores the API's address and its generated token, for clients on this machine.
func (l *Lock) Announce(url, token string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.claim.Announce(url, token)
}

// Release frees the name for another robot.
func (l *Lock) Release() {
	close(l.quit)
	select {
	case <-l.done:
	case <-time.After(releaseTimeout):
	}
}
