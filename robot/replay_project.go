package robot

import (
	"path/filepath"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

// project tells a recording where the workers are. It is nil if the robot starts none.
func (r *Robot) project() *recording.Project {
	c := r.config
	if len(c.Workers.Start) == 0 {
		return nil
	}
	absolute := func(path string) string {
		if full, err := filepath.Abs(path); err == nil {
			return full
		}
		return path
	}
	dir, types := partOf[*workersPart](r).project.Folders()
	p := &recording.Project{Dir: absolute(dir), Types: absolute(types)}
	for _, file := range c.Workers.Start {
		p.Workers = append(p.Workers, absolute(file))
	}
	return p
}

// recordedProject says where the workers were. A file that does not say has
// only the paths in its config, from a folder that is unknown.
func (s *replaySetup) recordedProject() recording.Project {
	if s.header.Project != nil {
		return *s.header.Project
	}
	root := s.recorded.root
	p := recording.Project{Dir: "."}
	if types := root.Get("types"); types != nil {
		p.Types = types.Text
	}
	for _, file := range root.Get("workers").Get("start").Elements() {
		p.Workers = append(p.Workers, file.Text)
	}
	return p
}

// findProject returns the first copy of the project that has the most of its workers.
func (s *replaySetup) findProject() (best recording.Project) {
	recorded := s.recordedProject()
	beside, _ := filepath.Abs(filepath.Dir(s.path)) // the recording is open, so its folder can be named
	folders := []string{".", beside, filepath.Dir(beside), filepath.Dir(filepath.Dir(beside))}
	if filepath.IsAbs(recorded.Dir) {
		folders = append(folders, recorded.Dir)
	}
	if s.Project != "" {
		folders = []string{s.Project}
	}
	for _, folder := range folders {
		if copied, found := recorded.Under(folder); found > best.Present() {
			best = copied
		}
	}
	return best
}
