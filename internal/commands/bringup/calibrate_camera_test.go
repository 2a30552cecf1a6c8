//go:build opencv

package bringup

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/commands/checkerboard"
	"github.com/cognet-robot/cognet/types/vision"
)

var (
	trueLens  = camera.Lens{Width: 400, Height: 300, FX: 350, FY: 352, CX: 205, CY: 146, Distortion: [5]float64{-0.15}}
	testBoard = checkerboard.Board{Columns: 7, Rows: 5}
)

// rays holds where each pixel looks, as x + iy at a distance of 1.
var rays = sync.OnceValue(func() (rays []complex128) {
	l := trueLens
	for i := range l.Width * l.Height {
		bent := complex((float64(i%l.Width)-l.CX)/l.FX, (float64(i/l.Width)-l.CY)/l.FY)
		ray := bent
		for range 10 {
			ray = bent / complex(1+l.Distortion[0]*real(ray*cmplx.Conj(ray)), 0)
		}
		rays = append(rays, ray)
	}
	return rays
})

// boardPose has the board's middle in squares from the camera, its tilts in radians, and how crumpled it is.
type boardPose struct{ x, y, z, yaw, pitch, crumple float64 }

func (p boardPose) jpeg() []byte {
	sinYaw, cosYaw := math.Sincos(p.yaw)
	sinPitch, cosPitch := math.Sincos(p.pitch)
	across, down := vector{cosYaw, 0, sinYaw}, vector{-sinYaw * sinPitch, cosPitch, cosYaw * sinPitch}
	normal, middle := vector{-sinYaw * cosPitch, -sinPitch, cosYaw * cosPitch}, vector{p.x, p.y, p.z}
	// wave is 1 and -1 in alternate squares, with an edge two pixels wide.
	wave := func(at float64) float64 { return max(-1, min(1, math.Sin(math.Pi*at)*trueLens.FX/p.z/math.Pi)) }
	picture := image.NewGray(image.Rect(0, 0, trueLens.Width, trueLens.Height))
	for i, r := range rays() {
		ray := vector{real(r), imag(r), 1}
		hit := ray.Times(middle.Dot(normal) / ray.Dot(normal)).Minus(middle)
		u, v := hit.Dot(across), hit.Dot(down)
		if picture.Pix[i] = 228; math.Abs(u) < 5 && math.Abs(v) < 4 {
			u, v = u+p.crumple*math.Sin(2*v), v+p.crumple*math.Sin(2*u)
		}
		if math.Abs(u) < 4 && math.Abs(v) < 3 {
			picture.Pix[i] = byte(128 + 100*wave(u)*wave(v))
		}
	}
	var file bytes.Buffer
	_ = jpeg.Encode(&file, picture, &jpeg.Options{Quality: 90}) // a buffer takes any write
	return file.Bytes()
}

// tour is ten views around the picture.
func tour(reach, tilt, crumple float64) (pictures [][]byte) {
	for i := range 10 {
		turn := float64(i) * 2 * math.Pi / 10
		pose := boardPose{reach * 4 * math.Cos(turn), reach * 2.6 * math.Sin(turn), 17 + float64(i%2), tilt * math.Sin(3*turn), tilt * math.Cos(3*turn), crumple}
		pictures = append(pictures, pose.jpeg())
	}
	return pictures
}

var goodTour = sync.OnceValue(func() [][]byte { return tour(1, 0.55, 0) })

// listener is an operator with no terminal.
type listener struct {
	told   []string
	looked func()
}

func (l *listener) Tell(text string)       { l.told = append(l.told, text) }
func (*listener) Confirmed() (bool, error) { return false, errors.New("the input has ended") }

func (l *listener) Progress(float64, string) {
	if l.looked != nil {
		l.looked()
	}
}

func fromPictures(t *testing.T, board checkerboard.Board, pictures [][]byte) (measured calibration.Camera, told string, err error) {
	folder, operator := t.TempDir(), new(listener)
	for i, data := range pictures {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%d.jpg", i)), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	measured, err = Calibrator{Operator: operator}.CameraFromPictures(t.Context(), folder, board)
	return measured, strings.Join(operator.told, "\n"), err
}

func expectTrueLens(t *testing.T, got calibration.Camera, err error) {
	t.Helper()
	l := trueLens
	if err != nil || got.Width != l.Width || got.Height != l.Height || got.Views != 10 || max(math.Abs(got.FX/l.FX-1), math.Abs(got.FY/l.FY-1)) > 0.005 ||
		math.Hypot(got.CX-l.CX, got.CY-l.CY) > 2 || math.Abs(got.Distortion[0]-l.Distortion[0]) > 0.02 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestPicturesOfABoardGiveTheLensThatDrewThem(t *testing.T) {
	t.Parallel()
	crumpled, away := boardPose{z: 12, crumple: 0.12}.jpeg(), boardPose{x: 9, z: 17}.jpeg()
	got, told, err := fromPictures(t, testBoard, slices.Concat(goodTour(), [][]byte{nil, away, crumpled, goodTour()[0]}))
	expectTrueLens(t, got, err)
	if !strings.Contains(told, `cannot be read: "10.jpg"`) || !strings.Contains(told, `not seen in: "11.jpg".`) {
		t.Error(told)
	}
}

func TestAPoorCalibrationIsRefusedWithWhatToDo(t *testing.T) {
	t.Parallel()
	var small [][]byte
	for i := range 9 {
		small = append(small, boardPose{x: float64(i%3 - 1), y: float64(i/3 - 1), z: 22, yaw: 0.5 * float64(i%3-1), pitch: 0.4}.jpeg())
	}
	for want, pictures := range map[string][][]byte{
		"too few views: 4":         goodTour()[:4],
		"too alike: only 2 differ": slices.Repeat(goodTour()[:2], 6),
		"faces the same way":       tour(1, 0.1, 0),
		"to the edges":             small,
		"error is too large":       tour(1, 0.55, 0.1),
		"uncertain by":             tour(1, 0.25, 0.025),
	} {
		if got, _, err := fromPictures(t, testBoard, pictures); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %+v, %v", want, got, err)
		}
	}
	if _, _, err := fromPictures(t, checkerboard.Board{Columns: 8, Rows: 6}, goodTour()[:1]); !strings.Contains(fmt.Sprint(err), "--board 7x5") {
		t.Errorf("got %v", err)
	}
}

// heldBoard is a camera, and a clock on which each look at a frame takes a second.
// The board moves on after three looks, and stays at its last place.
type heldBoard struct {
	pictures [][]byte
	looks    atomic.Int64
	reads    int
	open     atomic.Int32
}

func (h *heldBoard) Now() time.Duration    { return time.Duration(h.looks.Load()) * time.Second }
func (*heldBoard) Sleep(time.Duration)     { time.Sleep(time.Millisecond) }
func (*heldBoard) Interval() time.Duration { return 0 }

func (h *heldBoard) Read() (vision.Frame, error) {
	if h.reads++; h.reads == 2 {
		return vision.Frame{}, errors.New("unplugged")
	}
	return vision.Frame{JPEG: h.pictures[min(int(h.looks.Load())/3, len(h.pictures)-1)]}, nil
}

func (h *heldBoard) Close() error {
	h.open.Add(-1)
	return nil
}

func live(t *testing.T, pictures [][]byte) (measured calibration.Camera, took time.Duration, err error) {
	h := &heldBoard{pictures: pictures}
	c := Calibrator{Env: drivers.Env{Clock: h}, Operator: &listener{looked: func() { h.looks.Add(1) }}}
	measured, err = c.Camera(t.Context(), "front", camera.Config{}, func(drivers.Clock, string, camera.Config) (camera.Source, error) {
		h.open.Add(1)
		return h, nil
	}, testBoard)
	if h.open.Load() != 0 {
		t.Error("the camera was left open")
	}
	return measured, h.Now(), err
}

func TestALiveCalibrationOutlastsALossAndEndsByItself(t *testing.T) {
	t.Parallel()
	got, took, err := live(t, goodTour())
	if expectTrueLens(t, got, err); took > 45*time.Second {
		t.Errorf("it took %v", took)
	}
	if _, took, err := live(t, goodTour()[:1]); !strings.Contains(fmt.Sprint(err), "too alike") || took < giveUpAfter {
		t.Errorf("a board that never moved: %v after %v", err, took)
	}
}

func TestACameraThatDoesNotOpenIsNamedWithoutItsPassword(t *testing.T) {
	c := Calibrator{Env: drivers.Env{Clock: new(heldBoard)}, Operator: new(listener)}
	_, err := c.Camera(t.Context(), "front", camera.Config{Source: "rtsp://a:hunter2@cam"}, func(drivers.Clock, string, camera.Config) (camera.Source, error) {
		return nil, errors.New("refused")
	}, testBoard)
	if fmt.Sprint(err) != "cameras.front: rtsp://cam: refused" {
		t.Errorf("got %v", err)
	}
}
