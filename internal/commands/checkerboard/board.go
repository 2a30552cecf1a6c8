// Package checkerboard measures a lens from pictures of a checkerboard. OpenCV
// finds the corners and fits the lens; this package chooses the views and judges the fit.
package checkerboard

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/cognet-robot/cognet/internal/host/picture"
)

// Board is a checkerboard's count of inner corners, where four squares meet.
// The size of its squares has no bearing on the lens.
type Board struct{ Columns, Rows int }

const leastCorners, mostCorners = 3, 30 // along one side

var boardText = regexp.MustCompile(`^\s*([0-9]{1,3})\s*[xX×*,]\s*([0-9]{1,3})\s*$`)

// ParseBoard reads a text such as 9x6.
func ParseBoard(text string) (b Board, err error) {
	if match := boardText.FindStringSubmatch(text); match != nil {
		b.Columns, _ = strconv.Atoi(match[1]) // they are digits
		b.Rows, _ = strconv.Atoi(match[2])
	}
	if min(b.Columns, b.Rows) < leastCorners || max(b.Columns, b.Rows) > mostCorners {
		return b, fmt.Errorf("%q is not a board: count its inner corners, %d to %d each way, so that one of 10 by 7 squares is 9x6", text, leastCorners, mostCorners)
	}
	return b, nil
}

func (b Board) String() string { return fmt.Sprintf("%dx%d", b.Columns, b.Rows) }

// Miscount returns the board that a picture shows if the person counted squares for corners.
func (b Board) Miscount(image picture.Image) (Board, bool) {
	smaller := Board{b.Columns - 1, b.Rows - 1}
	if min(smaller.Columns, smaller.Rows) < leastCorners {
		return smaller, false
	}
	_, found := smaller.Find(image)
	return smaller, found
}

// View is where one picture shows the board's corners, row by row.
type View struct {
	Width, Height int
	corners       [][2]float32
}

// outline is the four outermost corners.
func (v View) outline(b Board) [4][2]float32 {
	last := len(v.corners) - 1
	return [4][2]float32{v.corners[0], v.corners[b.Columns-1], v.corners[last-b.Columns+1], v.corners[last]}
}

// distance is how far apart two views are, as a share of the picture's diagonal.
// It does not depend on the end from which their corners were counted.
func (b Board) distance(v, w View) (farthest float64) {
	for _, p := range v.outline(b) {
		nearest := math.Inf(1)
		for _, q := range w.outline(b) {
			nearest = min(nearest, math.Hypot(float64(p[0]-q[0]), float64(p[1]-q[1])))
		}
		farthest = max(farthest, nearest)
	}
	return farthest / math.Hypot(float64(v.Width), float64(v.Height))
}

const (
	// maxViews bounds the fit, whose time grows with their cube.
	maxViews = 30
	// alike is the distance below which a view tells nothing new.
	alike = 0.03
)

// Views is a set of differing views of one board, in pictures of one size.
type Views struct {
	Board   Board
	views   []View
	repeats int
}

// Len is how many views are kept.
func (s *Views) Len() int { return len(s.views) }

// nearest returns the index of the view most like v, leaving one index out.
func (s *Views) nearest(v View, except int) (index int, distance float64) {
	distance = math.Inf(1)
	for i, w := range s.views {
		if d := s.Board.distance(v, w); i != except && d < distance {
			index, distance = i, d
		}
	}
	return index, distance
}

// Add reports whether a view is new. A full set then drops the view that adds least.
func (s *Views) Add(v View) bool {
	if _, distance := s.nearest(v, -1); distance < alike {
		s.repeats++
		return false
	}
	s.views = append(s.views, v)
	if len(s.views) > maxViews {
		distances := make([]float64, len(s.views))
		for i, w := range s.views {
			_, distances[i] = s.nearest(w, i)
		}
		dullest := slices.Index(distances, slices.Min(distances))
		s.views = slices.Delete(s.views, dullest, dullest+1)
	}
	return true
}

// Steady replaces the view most like v, if v shows the board held still since the
// picture before. A moving board is blurred, and skewed by a rolling shutter.
func (s *Views) Steady(v, before View) {
	const still = alike / 15
	if i, distance := s.nearest(v, -1); distance < alike && s.Board.distance(v, before) < still {
		s.views[i] = v
	}
}
