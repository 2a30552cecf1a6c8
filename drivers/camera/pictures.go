package camera

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/host/photo"
	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/types/vision"
)

// maxWarnings is how many of a folder's damaged pictures are named.
const maxWarnings = 10

// pictures plays still pictures in a loop. It passes over those that cannot be read.
type pictures struct {
	paths []string
	next  int
	fps   float64

	warn    func(file string, err error)
	damaged []damagedPicture // the first few
	warned  int              // of those
}

type damagedPicture struct {
	path string
	err  error
}

func openPictures(path string, fps float64, warn func(string, error)) (Source, error) {
	paths, err := photo.List(path)
	if err != nil {
		return nil, err
	}
	return &pictures{paths: paths, fps: fps, warn: warn}, nil
}

func (s *pictures) Read() (vision.Frame, error) {
	var first error
	for range s.paths {
		path := s.paths[s.next]
		s.next = (s.next + 1) % len(s.paths)
		p, err := readWhole(path)
		if err == nil { // if none can be read, the error tells of it
			for ; s.warned < len(s.damaged); s.warned++ {
				s.warn(s.damaged[s.warned].path, s.damaged[s.warned].err)
			}
			return frameOf(p), nil
		}
		if len(s.damaged) < maxWarnings && !slices.ContainsFunc(s.damaged, func(d damagedPicture) bool { return d.path == path }) {
			s.damaged = append(s.damaged, damagedPicture{path, err})
		}
		if first == nil {
			first = fmt.Errorf("it has no picture that can be read: %q: %w", filepath.Base(path), err)
		}
	}
	return vision.Frame{}, first
}

// readWhole checks a JPEG's coded pixels too. A run of pictures that were only dropped
// later would lose the camera, and the folder would start again before its end.
func readWhole(path string) (photo.Photo, error) {
	p, err := photo.Read(path)
	if err != nil || p.JPEG == nil {
		return p, err
	}
	jpeg, err := picture.Open(p.JPEG)
	if err != nil {
		return p, err
	}
	return p, jpeg.Check()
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
