package robot

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
	"github.com/cognet-robot/cognet/internal/coordinator/workers"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
)

// withWorkers returns the robot of a recorded config, with those of its workers that were found.
func (s *replaySetup) withWorkers(c *Config) *Robot {
	r := replayRobot(c, false)
	if s.project.Present() == 0 {
		return r
	}
	isMissing := func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	}
	c.file, c.Types = filepath.Join(s.project.Dir, filepath.Base(s.path)), s.project.Types
	if isMissing(c.Types) { // its workers may use stock types only
		c.Types = ""
	}
	c.Workers.Remote, c.Workers.Start = nil, slices.DeleteFunc(slices.Clone(s.project.Workers), isMissing)
	r.parts = append(r.parts, &workersPart{})
	return r
}

// recordedSystem returns the name that a worker's file had in the recording. It
// begins with the file's folder, which an older recording may not tell.
func (s *replaySetup) recordedSystem(file string) string {
	name, _ := codegen.SystemName(file) // the robot would not have started with a bad one
	i := slices.IndexFunc(s.header.Started, func(started string) bool { return path.Base(started) == path.Base(name) })
	if i < 0 || filepath.Dir(file) != "." && slices.Contains(s.header.Started, name) {
		return name
	}
	return s.header.Started[i]
}

// adviseOnWorkers says of each worker that will not be run why not.
func (s *replaySetup) adviseOnWorkers(program *replay.Program) {
	program.Advice = map[string]replay.Omission{}
	for _, file := range cmp.Or(s.Config, s.recorded).Workers.Remote {
		program.Advice[s.recordedSystem(file)] = replay.Omission{
			Why: "its worker attached from another machine", Fix: "use --rerun and a --config that lists its file under workers.start",
		}
	}
	if s.Rerun {
		return
	}
	for _, file := range s.recordedProject().Workers {
		program.Advice[s.recordedSystem(file)] = replay.Omission{Why: "it is a worker, which a plain replay never starts", Fix: "add --rerun"}
	}
}

// addRerun has a program run the async and lagged systems of robot r again.
func (s *replaySetup) addRerun(program *replay.Program, r *Robot) error {
	file, err := recording.Open(s.path)
	if err != nil {
		return err
	}
	defer file.Close()
	rerun := &replay.Rerun{
		Runs: replay.ListRuns(file), Patience: cmp.Or(r.config.Workers.HangLimit, workers.DefaultHangLimit), Workers: map[string]replay.Worker{},
	}
	program.Rerun = rerun
	if s.Config != nil || s.project.Present() > 0 {
		if err := s.addWorkers(program, partOf[*workersPart](r)); err != nil {
			return err
		}
	}
	for _, file := range s.recordedProject().Workers {
		name := s.recordedSystem(file)
		if _, advised := program.Advice[name]; advised || rerun.Workers[name] != nil {
			continue
		}
		rerun.NotFound = append(rerun.NotFound, name)
		program.Advice[name] = replay.Omission{Why: "its file " + file + " was not found", Fix: "replay in the project's folder, or name that with --project"}
		if s.Config != nil {
			program.Advice[name] = replay.Omission{Why: "this config does not start it", Fix: "list its file under workers.start"}
		}
	}
	return nil
}

func (s *replaySetup) addWorkers(program *replay.Program, part *workersPart) error {
	scratch, err := os.MkdirTemp("", "cognet-replay-")
	if err != nil {
		return fmt.Errorf("making a folder for the workers' SDK: %w", err)
	}
	s.closers = append(s.closers, func() { _ = os.RemoveAll(scratch) }, part.project.Hub.Close)
	replayed, err := part.project.Replayed(scratch, program.Systems)
	for name, worker := range replayed {
		program.Rerun.Workers[name] = replayedWorker{worker}
	}
	return err
}

// replayedWorker tells a replay which of a worker's errors are no fault of its code.
type replayedWorker struct{ *workers.Replayed }

func (w replayedWorker) Start() error {
	err := w.Replayed.Start()
	if _, is := errors.AsType[workers.NotStarted](err); is {
		return fmt.Errorf("%w (%w)", replay.ErrNoInterpreter, err)
	}
	return err
}
