// Package tracker finds patches of one colour in camera frames, as the system perceive/blobs.
package tracker

import (
	"fmt"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/vision"
)

// Name is the system's name.
const Name = "perceive/blobs"

// New returns the system, for frames that have their pixels.
func New(config Config) engine.System {
	return engine.Named(Name, blobs{config: config, decode: asItIs})
}

// NewDecoding is New for frames that may lack pixels. It calls decoderFor once, with the
// number of pixels that it needs along a frame's longer side.
func NewDecoding(config Config, decoderFor func(side int) Decoder) engine.System {
	return engine.Named(Name, blobs{config: config, decode: decoderFor(gridSize)})
}

// Decoder gives pixels to a frame that has none, perhaps at a smaller size. It returns any other as it is.
type Decoder = func(camera engine.Entity, frame vision.Frame) (vision.Frame, error)

func asItIs(_ engine.Entity, frame vision.Frame) (vision.Frame, error) { return frame, nil }

type blobs struct {
	config Config
	decode Decoder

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
