package languages

import (
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
	"github.com/cognet-robot/cognet/internal/coordinator/workers"
)

// Replayed returns the workers listed under start, by their systems' names, for a replay
// to start. Their SDKs go in the folder scratch. Those of the systems that are
// theirs are changed to wait for them as a replay does. The caller closes the hub.
func (p *Project) Replayed(scratch string, systems []engine.System) (map[string]*workers.Replayed, error) {
	p.launcher.Scratch = scratch
	p.launcher.Prebuilt = "" // those programs are the robot's, and may be older than the files
	all := map[string]*workers.Replayed{}
	for _, file := range p.config.Start {
		name, err := codegen.SystemName(file)
		if err == nil {
			all[name], err = p.Hub.Replayed(p.launcher, file)
		}
		if err != nil {
			return nil, err
		}
	}
	for i, s := range systems {
		if dynamic, is := s.(engine.Dynamic); is && all[dynamic.Definition.Name] != nil {
			dynamic.Func = all[dynamic.Definition.Name].Func
			systems[i] = dynamic
		}
	}
	return all, nil
}

// Folders returns the one in which the workers are started, and that of their types.
// It is for a project that has workers, and no problems.
func (p *Project) Folders() (dir, types string) { return p.config.Dir, p.catalog.Dir() }
