package robot

import (
	"context"
	"path/filepath"
	"time"

	"github.com/cognet-robot/cognet/internal/service/languages"
	"github.com/cognet-robot/cognet/internal/service/systemd"
)

// Languages holds the keys of a config that bring in other languages.
type Languages struct {
	Types   string  `yaml:"types" path:"true" doc:"The folder of *.components.* files; by default types, beside this file or else one that it extends."`
	Workers Workers `yaml:"workers" doc:"Systems written in Python, TypeScript or Rust."`
}

// Workers is the "workers" section of a config.
type Workers struct {
	Start     []string      `yaml:"start" path:"true" doc:"The *.system.py, *.system.ts and *.system.rs files that the robot starts, and restarts when they end."`
	Remote    []string      `yaml:"remote" path:"true" doc:"System files that are in the robot's graph, but attach from another machine."`
	Python    string        `yaml:"python" doc:"The Python to use; by default a .venv above the file, or else a python3 that has numpy and websockets."`
	Node      string        `yaml:"node" doc:"The Node to use; by default the one on the PATH."`
	HangLimit time.Duration `yaml:"hang_limit" doc:"How long past its timeout a worker may stay silent before it is killed and restarted; 10s by default."`
	Prebuilt  string        `yaml:"prebuilt" path:"true" doc:"A folder of Rust systems that were built elsewhere, in which body/odometry is the program body-odometry. With it, none is compiled."`
}

// lockstepAttach is how long a virtual clock waits for workers to start. Without
// the wait, a scenario would be over before they had.
const lockstepAttach = 30 * time.Second

// workersPart brings in the project's types and systems in other languages.
type workersPart struct {
	basePart
	project *languages.Project
}

func (p *workersPart) declare(a *assembly) {
	c := a.config.Workers
	p.project = languages.Load(languages.Config{
		Dir: a.config.workersFolder(), Types: a.config.Types, DefaultTypes: a.config.defaultTypes(),
		Start: c.Start, Remote: c.Remote, Python: a.config.interpreter("python", c.Python), Node: a.config.interpreter("node", c.Node), HangLimit: c.HangLimit,
		Prebuilt: c.Prebuilt, Log: a.log, Report: a.report, ReportSource: a.problems.Add,
	})
	a.giveWayTo(p.project.Components...)
	a.engine.Components = append(a.engine.Components, p.project.Components...)
	a.addOwnSystems(p.project.Systems)
}

func (p *workersPart) bind(r *Robot) { p.project.CheckFields(r.world) }

// BuildWorkers compiles the Rust systems that have changed, as Start otherwise does, but gives up when
// ctx ends. It opens no device. It is for cognet's own use.
func (r *Robot) BuildWorkers(ctx context.Context) error {
	defer systemd.Postpone()()
	return partOf[*workersPart](r).project.Build(ctx, r.sdkDir())
}

func (r *Robot) sdkDir() string { return filepath.Join(r.savedDir(), "sdk") }

func (p *workersPart) start(r *Robot) error {
	if err := r.BuildWorkers(context.Background()); err != nil {
		return err
	}
	var wait time.Duration
	if r.lockstep {
		wait = lockstepAttach
	}
	return p.project.Launch(r.sdkDir(), wait)
}

func (p *workersPart) stop(bool) { p.project.Hub.Close() }
