package robot

import (
	"path/filepath"

	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/service/statelock"
)

// stateLockPart refuses to start a robot whose name is already running in its state_dir.
type stateLockPart struct {
	basePart
	lock *statelock.Lock
}

func (p *stateLockPart) start(r *Robot) (err error) {
	config, _ := filepath.Abs(r.config.file) // without it, clients take the robot to be of any config
	running := coordinator.Running{Name: r.config.Name, Simulated: r.options.Sim, Config: config}
	p.lock, err = statelock.Take(r.stateDir(), running, r.log)
	return err
}

func (p *stateLockPart) stop(bool) { p.lock.Release() }
