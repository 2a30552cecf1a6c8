// Package tags finds AprilTags in camera frames and places them in the body's frame, in the
// system perceive/tags. It calls a C library, so it is not among the pure systems: it gives
// the same bits again only on the same build and CPU.
package tags

import (
	"log/slog"
	"maps"
	"slices"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/vision"
)

// New returns the system, which looks through those of the cameras that the config uses.
// It is async, so a frame never delays a tick.
func New(config Config, cameras map[string]camera.Config, log *slog.Logger) engine.System {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(cameras)), func(key string) bool { return !config.Uses(key) })
	return finder{config: config, cameras: cameras, keys: keys, log: log}
}

type finder struct {
	config  Config
	cameras map[string]camera.Config
	keys    []string
	log     *slog.Logger

	Frames    engine.Reads[vision.Frame]
	Last      engine.Recalls[vision.Tags]
	LastNamed engine.Recalls[vision.Tag]
	Tags      engine.Writes[vision.Tags]
	Named     engine.Writes[vision.Tag]
}

func (finder) Schedule() engine.Schedule { return engine.Schedule{Async: true} }

func (s finder) Run(engine.Tick) error {
	var fresh, older []vision.Tag // from this run's frames, and from those of the other cameras that still work
	for _, key := range s.keys {
		entity := engine.Entity(key)
		frame, working := s.Frames.Get(entity)
		last, answered := s.Last.Get(entity)
		switch {
		case !working:
			if answered {
				s.Tags.Remove(entity)
			}
		case answered && last.Frame == frame.Sequence: // answering again would make a stalled camera look alive
			older = append(older, last.Tags...)
		default:
			found := s.look(key, frame)
			if found.Problem != "" && found.Problem != last.Problem {
				s.log.Warn("a camera cannot place tags", "device", key, "cause", found.Problem)
			}
			s.Tags.Set(entity, found)
			fresh = append(fresh, found.Tags...)
		}
	}
	for _, name := range s.config.Names() {
		s.follow(engine.Entity(name), s.config.Named[name], fresh, older)
	}
	return nil
}

// look does not fail the run for one bad frame, since that would leave every camera's old tags in the world.
func (s finder) look(key string, frame vision.Frame) vision.Tags {
	found, err := s.config.find(frame, s.cameras[key])
	if err != nil {
		return vision.Tags{Frame: frame.Sequence, Time: frame.Time, Width: frame.Width, Height: frame.Height, Problem: err.Error()}
	}
	return found
}

// follow writes a named tag only from a new frame, so that its age tells when it was last seen.
func (s finder) follow(entity engine.Entity, named Named, fresh, older []vision.Tag) {
	last, inSight := s.LastNamed.Get(entity)
	best, seen := bestSighting(named, fresh)
	stillInView := inSight && slices.ContainsFunc(older, func(t vision.Tag) bool { return t.ID == last.ID && t.Time == last.Time })
	switch {
	case seen && stillInView && last.HasPose && !best.HasPose: // a camera that can place it is between two frames
	case seen:
		s.Named.Set(entity, best)
	case inSight && !stillInView:
		s.Named.Remove(entity)
	}
}

// bestSighting prefers a tag with a pose, and then the largest in its picture.
func bestSighting(named Named, all []vision.Tag) (best vision.Tag, seen bool) {
	for _, tag := range all {
		better := !seen || tag.HasPose && !best.HasPose || tag.HasPose == best.HasPose && area(tag) > area(best)
		if named.is(tag.ID) && better {
			best, seen = tag, true
		}
	}
	return best, seen
}
