// Package perceive finds things in camera frames, in the system perceive/blobs.
package perceive

import (
	"fmt"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/vision"
)

// New returns perceive/blobs, which tracks a colour in every camera's frames.
// It is async, so a large frame never delays a tick.
func New(config TrackerConfig) engine.System { return blobs{config: config, decode: asItIs} }

// NewDecoding is New for frames that may lack pixels. It calls decoderFor once, with the number
// of pixels that it needs along a frame's longer side. It is for cognet's own use.
func NewDecoding(config TrackerConfig, decoderFor func(side int) decoder) engine.System {
	return blobs{config: config, decode: decoderFor(gridSize)}
}

// decoder gives pixels to a frame that has none, perhaps at a smaller size. It returns any other as it is.
type decoder = func(camera engine.Entity, frame vision.Frame) (vision.Frame, error)

func asItIs(_ engine.Entity, frame vision.Frame) (vision.Frame, error) { return frame, nil }

type blobs struct {
	config TrackerConfig
	decode decoder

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
