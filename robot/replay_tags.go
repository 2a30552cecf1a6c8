package robot

import (
	"slices"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/internal/service/tags/apriltag"
)

// adviseOnTags has the recording stand in for the tag finder where this program cannot run it.
func (s *replaySetup) adviseOnTags(program *replay.Program) {
	for _, name := range []string{tagFinder, asideName(tagFinder)} {
		if slices.Contains(s.header.Later, name) && apriltag.Load() != nil {
			program.Advice[name] = replay.Omission{Why: "this program cannot find AprilTags", Fix: "replay with --rerun in the build with OpenCV, where libapriltag is installed"}
		}
	}
}

// emulatedLenses returns the lenses of a simulated run, for a config that gives none.
func (s *replaySetup) emulatedLenses() map[string]camera.Lens {
	lenses := map[string]camera.Lens{}
	for key, cam := range s.recorded.Cameras {
		if s.header.Simulated && cam.Lens != nil {
			lenses[key] = *cam.Lens
		}
	}
	return lenses
}
