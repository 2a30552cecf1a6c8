package checkerboard

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/drivers/camera"
)

// The limits of a calibration that is good enough to keep.
const (
	LeastViews   = 8
	leastTilt    = 20 * math.Pi / 180 // between the two boards that face most differently
	leastSpan    = 0.5                // of the picture's width, and of its height
	mostDoubt    = 0.01               // a standard deviation, as a share of the focal length
	mostError    = 1.0                // pixels, in a picture of up to errorAtWidth; more in a larger one
	errorAtWidth = 1280
)

// Result is a measured lens.
type Result struct {
	Lens  camera.Lens
	Views int
	Error float64 // pixels between the corners and where the lens puts them, root mean square
}

// fit is what OpenCV makes of some views.
type fit struct {
	Result
	doubt   float64      // the largest standard deviation of the focal lengths and the centre, in pixels
	errors  []float64    // of each view
	normals [][3]float64 // of each board
}

// Measure fits a lens to the views. If that is poor, its error says what to do.
func (s *Views) Measure() (Result, error) {
	switch n := len(s.views); {
	case n < LeastViews && n+s.repeats >= LeastViews:
		return Result{}, fmt.Errorf("the views are too alike: only %d differ, and %d are needed: move the board about the picture, and tilt it", n, LeastViews)
	case n < LeastViews:
		return Result{}, fmt.Errorf("too few views: %d, and at least %d are needed: show the whole board in more places, at several tilts", n, LeastViews)
	}
	views := s.views
	limit := mostError * max(1, float64(max(views[0].Width, views[0].Height))/errorAtWidth)
	f, err := s.Board.solve(views, true)
	if good := withoutOutliers(views, f.errors, 2*limit); err == nil && len(good) < len(views) && len(good) >= LeastViews {
		views = good
		f, err = s.Board.solve(views, true)
	}
	if err != nil {
		return Result{}, err
	}
	if foldsBack(f.Lens) { // k3 runs wild where no corner was seen
		if tamer, err := s.Board.solve(views, false); err == nil && !foldsBack(tamer.Lens) && tamer.Error < 1.1*f.Error {
			f = tamer
		}
	}
	return f.Result, f.judge(views, limit)
}

// withoutOutliers leaves out views that fit far worse than the rest, as a blurred one does.
func withoutOutliers(views []View, errors []float64, limit float64) (good []View) {
	sorted := slices.Sorted(slices.Values(errors))
	for i, e := range errors {
		if e <= max(limit, 3*sorted[len(sorted)/2]) {
			good = append(good, views[i])
		}
	}
	return good
}

// foldsBack reports whether the distortion turns inwards again before the picture's corners.
func foldsBack(l camera.Lens) bool {
	corner := math.Hypot(max(l.CX, float64(l.Width)-l.CX)/l.FX, max(l.CY, float64(l.Height)-l.CY)/l.FY)
	k1, k2, k3 := l.Distortion[0], l.Distortion[1], l.Distortion[4]
	for r, reached := 0.01, 0.0; reached < corner; r += 0.01 {
		q := r * r
		bent := r * (1 + q*(k1+q*(k2+q*k3)))
		if !(bent > reached) {
			return true
		}
		reached = bent
	}
	return false
}

func (f fit) judge(views []View, errorLimit float64) error {
	across, down := span(views)
	possible := true
	f.Lens.Check(func(string, string) { possible = false })
	switch tilt := widestAngle(f.normals); {
	case !(f.Error <= errorLimit):
		return fmt.Errorf("the error is too large: %.2f pixels, and %.2g is the most: fix the board to something flat, hold it still in good light, "+
			"and turn autofocus off; a fisheye lens cannot be measured", f.Error, errorLimit)
	case tilt < leastTilt:
		return fmt.Errorf("the views are too alike: the board faces the same way in all, within %.0f°: tilt it by 30° to the left, to the right, up and down", tilt*180/math.Pi)
	case min(across, down) < leastSpan:
		return fmt.Errorf("the views are too alike: they cover %.0f%% of the picture's width and %.0f%% of its height: take the board to the edges and the corners", 100*across, 100*down)
	case !(f.doubt <= mostDoubt*f.Lens.FX):
		return fmt.Errorf("the views are too alike: they leave the lens uncertain by %.1f%%, and %g%% is the most: hold the board nearer, and tilt it further and in more directions",
			100*f.doubt/f.Lens.FX, 100*mostDoubt)
	case !possible:
		return errors.New("the views fit no real lens: check the count of the board's inner corners, and that all pictures are from one camera")
	}
	return nil
}

func widestAngle(directions [][3]float64) float64 {
	cosine := 1.0
	for _, a := range directions {
		for _, b := range directions {
			cosine = min(cosine, math.Abs(a[0]*b[0]+a[1]*b[1]+a[2]*b[2]))
		}
	}
	return math.Acos(cosine)
}

// span is the share of the picture's width and height between the outermost corners of all views.
func span(views []View) (across, down float64) {
	var xs, ys []float32
	for _, v := range views {
		for _, corner := range v.corners {
			xs, ys = append(xs, corner[0]), append(ys, corner[1])
		}
	}
	return float64(slices.Max(xs)-slices.Min(xs)) / float64(views[0].Width), float64(slices.Max(ys)-slices.Min(ys)) / float64(views[0].Height)
}

// Unvisited names a corner of the picture that the board has not come near, or is empty.
func (s *Views) Unvisited() string {
	for i, name := range []string{"top left", "top right", "bottom left", "bottom right"} {
		near := func(v View) bool {
			return slices.ContainsFunc(v.corners, func(p [2]float32) bool {
				x, y := float64(p[0])/float64(v.Width), float64(p[1])/float64(v.Height)
				return max(math.Abs(x-float64(i%2)), math.Abs(y-float64(i/2))) < 0.25
			})
		}
		if !slices.ContainsFunc(s.views, near) {
			return name
		}
	}
	return ""
}
