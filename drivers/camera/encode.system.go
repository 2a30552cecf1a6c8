package camera

import (
	"fmt"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/types/vision"
)

// Encode makes a small JPEG of each camera's frame a few times a second, beside
// the tick.
type Encode struct {
	Frame   engine.Reads[vision.Frame]
	Last    engine.Recalls[vision.Preview]
	Preview engine.Writes[vision.Preview]

	previews []preview
	beat     float64 // Hz: the highest of the cameras' preview rates
}

type preview struct {
	camera engine.Entity
	decode func(frame vision.Frame, leastWidth int) (picture.Image, error)
	width  int
	rate   float64
}

// Schedule implements engine.System.
func (s Encode) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{fmt.Sprintf("%ghz", max(s.beat, 1))}, Async: true}
}

// Run implements engine.System.
func (s Encode) Run(engine.Tick) error {
	for _, p := range s.previews {
		frame, seeing := s.Frame.Get(p.camera)
		last, shown := s.Last.Get(p.camera)
		if !seeing {
			if shown {
				s.Preview.Remove(p.camera)
			}
			continue
		}
		// Half a beat of slack keeps a frame's jitter from costing a whole beat.
		if shown && (last.Frame == frame.Sequence || (frame.Time-last.Time).Seconds() < 1/p.rate-0.5/max(s.beat, 1)) {
			continue
		}
		image, err := p.decode(frame, p.width)
		if err != nil {
			continue // a damaged JPEG has no preview, and the camera's health tells of many
		}
		encoded, err := encodePreview(frame, image, p.width)
		if err != nil {
			return fmt.Errorf("cameras.%s: %w", p.camera, err)
		}
		s.Preview.Set(p.camera, encoded)
	}
	return nil
}
