package robot

import (
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator"
)

// claimCheck is how often a robot makes sure that its state_dir still shows it as running.
const claimCheck = time.Second

// claimPart keeps two robots from sharing a latch or an address: in one
// state_dir, a name is run once for real and once in simulation.
type claimPart struct {
	basePart
	mu    sync.Mutex
	claim *coordinator.Claim
	quit  chan struct{}
	done  chan struct{}
}

func (p *claimPart) start(r *Robot) error {
	config, _ := filepath.Abs(r.config.file) // without it, clients take the robot to be of any config
	p.claim = coordinator.NewClaim(r.stateDir(), coordinator.Running{Name: r.config.Name, Simulated: r.options.Sim, Config: config})
	err := p.claim.Hold()
	if errors.Is(err, coordinator.ErrClaimed) {
		return fmt.Errorf("state_dir: a robot named %s is already running with %s, and the two would share one stop: end that one, or give this one another name or state_dir",
			r.config.Name, r.stateDir())
	}
	p.quit, p.done = make(chan struct{}), make(chan struct{})
	go p.keep(r, err)
	return nil
}

func (p *claimPart) keep(r *Robot, err error) {
	defer close(p.done)
	check := time.NewTicker(claimCheck)
	defer check.Stop()
	for failing := false; ; {
		if err != nil && !failing {
			r.log.Warn("state_dir does not show this robot as running, so give its clients --url", "error", err)
		}
		failing = err != nil
		select {
		case <-check.C:
			err = p.locked(p.claim.Hold)
		case <-p.quit:
			_ = p.locked(func() error { p.claim.Release(); return nil })
			return
		}
	}
}

func (p *claimPart) locked(f func() error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return f()
}

func (p *claimPart) announce(url, token string) error {
	return p.locked(func() error { return p.claim.Announce(url, token) })
}

func (p *claimPart) stop(bool) {
	close(p.quit)
	select {
	case <-p.done:
	case <-time.After(devicePatience): // the disk does not answer, and the exit frees the claim
	}
}
