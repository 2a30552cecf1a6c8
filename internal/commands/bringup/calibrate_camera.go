package bringup

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/commands/checkerboard"
	"github.com/cognet-robot/cognet/internal/host/photo"
	"github.com/cognet-robot/cognet/internal/host/picture"
)

// CameraFromPictures measures a lens from a folder or a pattern of pictures.
// If they differ in size, it uses the size that has most views of the board.
func (c Calibrator) CameraFromPictures(ctx context.Context, path string, board checkerboard.Board) (calibration.Camera, error) {
	paths, err := photo.List(path)
	if err != nil {
		return calibration.Camera{}, fmt.Errorf("%s: %w", path, err)
	}
	c.Operator.Tell(fmt.Sprintf("Looking for a board of %s inner corners in %d pictures.", board, len(paths)))
	bySize, most := map[image.Point]*checkerboard.Views{}, &checkerboard.Views{Board: board}
	search := boardSearch{board: board}
	var unread, without []string
	for i, path := range paths {
		if ctx.Err() != nil {
			return calibration.Camera{}, errInterrupted
		}
		name := fmt.Sprintf("%q", filepath.Base(path))
		if pixels, err := readPixels(path); err != nil {
			unread = append(unread, fmt.Sprintf("%s (%v)", name, err))
		} else if view, found := search.find(pixels); !found {
			without = append(without, name)
		} else {
			size := image.Pt(view.Width, view.Height)
			if bySize[size] == nil {
				bySize[size] = &checkerboard.Views{Board: board}
			}
			if bySize[size].Add(view); bySize[size].Len() > most.Len() {
				most = bySize[size]
			}
		}
		c.Operator.Progress(float64(i+1)/float64(len(paths)), fmt.Sprintf("%d views", most.Len()))
	}
	c.tellOf("These cannot be read", unread)
	c.tellOf("The whole board is not seen in", without)
	if len(bySize) > 1 {
		c.Operator.Tell(fmt.Sprintf("The pictures have %d sizes. Only those of the size with most views are used.", len(bySize)))
	}
	return search.measure(most)
}

func readPixels(path string) (picture.Image, error) {
	p, err := photo.Read(path)
	if err != nil {
		return picture.Image{}, err
	}
	return p.Decoded()
}

func (c Calibrator) tellOf(what string, names []string) {
	const shown = 5
	if len(names) > shown {
		names = append(names[:shown:shown], fmt.Sprintf("and %d more", len(names)-shown))
	}
	if len(names) > 0 {
		c.Operator.Tell(what + ": " + strings.Join(names, ", ") + ".")
	}
}

// boardSearch looks for a board, and keeps what explains its absence.
type boardSearch struct {
	board      checkerboard.Board
	seen       bool
	miscounted *checkerboard.Board // what was seen in its place
}

func (s *boardSearch) find(pixels picture.Image) (checkerboard.View, bool) {
	view, found := s.board.Find(pixels)
	if s.seen = s.seen || found; !s.seen && s.miscounted == nil {
		if other, found := s.board.Miscount(pixels); found {
			s.miscounted = &other
		}
	}
	return view, found
}

// absence is nil once the board has been seen.
func (s *boardSearch) absence() error {
	switch {
	case s.seen:
		return nil
	case s.miscounted != nil:
		return fmt.Errorf("no board of %s inner corners was seen, but one of %s was: count where four squares meet, and give --board %[2]s", s.board, s.miscounted)
	}
	return fmt.Errorf("no board of %s inner corners was seen: show all of it, with a white margin, or give its own count with --board", s.board)
}

func (s *boardSearch) measure(views *checkerboard.Views) (calibration.Camera, error) {
	if err := s.absence(); err != nil {
		return calibration.Camera{}, err
	}
	result, err := views.Measure()
	if err != nil {
		return calibration.Camera{}, err
	}
	l := result.Lens
	pixels := rounded(2, l.FX, l.FY, l.CX, l.CY, result.Error)
	return calibration.Camera{
		Width: l.Width, Height: l.Height, FX: pixels[0], FY: pixels[1], CX: pixels[2], CY: pixels[3],
		Distortion: rounded(6, l.Distortion[:]...), Views: result.Views, Error: pixels[4],
	}, nil
}
