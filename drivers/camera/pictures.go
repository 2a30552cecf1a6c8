package camera

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/cognet-robot/cognet/internal/host/photo"
	"github.com/cognet-robot/cognet/types/vision"
)

// pictures plays still pictures in a loop. It passes over those that cannot be read.
type pictures struct {
	paths []string
	next  int
	fps   float64
}

func openPictures(path string, fps float64) (Source, error) {
	paths, err := photo.List(path)
	if err != nil {
		return nil, err
	}
	return &pictures{paths: paths, fps: fps}, nil
}

func (s *pictures) Read() (vision.Frame, error) {
	var first error
	for range s.paths {
		path := s.paths[s.next]
		s.next = (s.next + 1) % len(s.paths)
		p, err := photo.Read(path)
		if err == nil {
			return frameOf(p), nil
		}
		if first == nil {
			first = fmt.Errorf("it has no picture that can be read: %q: %w", filepath.Base(path), err)
		}
	}
	return vision.Frame{}, first
}

func (s *pictures) Interval() time.Duration { return intervalAt(s.fps) }
func (s *pictures) Close() error            { return nil }

func (s *pictures) String() string {
	if len(s.paths) == 1 {
		return fmt.Sprintf("one picture at %.4g fps", s.fps)
	}
	return fmt.Sprintf("%d pictures at %.4g fps", len(s.paths), s.fps)
}

func intervalAt(fps float64) time.Duration { return time.Duration(float64(time.Second) / fps) }
