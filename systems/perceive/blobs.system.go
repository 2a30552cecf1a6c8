// Package perceive finds things in camera frames, in the system perceive/blobs.
package perceive

import (
	"fmt"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/vision"
)

// New returns perceive/blobs, which tracks a colour in every camera's frames.
// It is async, so a large frame never delays a tick.
func New(config TrackerConfig) engine.System {
	return NewDecoding(config, func(_ engine.Entity, frame vision.Frame) (vision.Frame, error) { return frame, nil })
}

// NewDecoding is New for frames that may lack pixels. Decode returns such a frame with pixels, at a size that
// keeps GridSize of them along its longer side, and any other as it is. It is for cognet's own use.
func NewDecoding(config TrackerConfig, decode func(camera engine.Entity, frame vision.Frame) (vision.Frame, error)) engine.System {
	return blobs{config: config, decode: decode}
}

type blobs struct {
	config TrackerConfig
	decode func(engine.Entity, vision.Frame) (vision.Frame, error)

	Frames engine.Reads[vision.Frame]
	Last   engine.Recalls[vision.Blobs]
	Blobs  engine.Writes[vision.Blobs]
}

func (blobs) Schedule() engine.Schedule { return engine.Schedule{Async: true} }

func (s blobs) Run(engine.Tick) error {
	for camera, last := range s.Last.All() {
		if _, alive := s.Frames.Get(camera); !alive && last.Found {
			s.Blobs.Set(camera, vision.Blobs{Frame: last.Frame}) // nothing should chase what a dead camera last saw
		}
	}
	for camera, frame := range s.Frames.All() {
		// Answering an old frame again would make a stalled camera look alive.
		if last, ok := s.Last.Get(camera); ok && last.Frame == frame.Sequence {
			continue
		}
		decoded, err := s.decode(camera, frame)
		if err != nil {
			return fmt.Errorf("%s: %w", camera, err)
		}
		found, err := s.config.find(decoded, gridOver(frame))
		if err != nil {
			return fmt.Errorf("%s: %w", camera, err)
		}
		s.Blobs.Set(camera, found)
	}
	return nil
}
