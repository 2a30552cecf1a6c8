package bringup

import (
	"context"
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/commands/checkerboard"
	"github.com/cognet-robot/cognet/internal/host/photo"
	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	wantedViews  = 20
	settleAfter  = 10 * time.Second // without a new view, a good calibration is taken as it is
	giveUpAfter  = time.Minute      // without a new view
	longestWatch = 10 * time.Minute
)

// Camera measures a lens while the operator shows it a board.
func (c Calibrator) Camera(ctx context.Context, key string, config camera.Config, open camera.Opener, board checkerboard.Board) (calibration.Camera, error) {
	reading, stop := context.WithCancel(ctx)
	frames := c.readFrames(reading, func() (camera.Source, error) { return open(c.Env.Clock, key, config) })
	defer func() {
		stop()
		for more := true; more && ctx.Err() == nil; { // Ctrl-C does not wait for a hung camera to close
			_, more = <-frames
		}
	}()
	w := liveCalibration{Calibrator: c, search: boardSearch{board: board}, views: &checkerboard.Views{Board: board}}
	for started := false; ; {
		var next frameOrError
		select {
		case <-ctx.Done():
		case next = <-frames:
		}
		switch {
		case ctx.Err() != nil:
			return calibration.Camera{}, errInterrupted
		case next.err != nil && !started:
			return calibration.Camera{}, fmt.Errorf("cameras.%s: %s: %w", key, config.Redacted(), next.err)
		case next.err != nil:
			w.advise("The camera is lost, and is being opened again: " + next.err.Error())
		case !started:
			started, w.began, w.grew = true, c.Env.Clock.Now(), c.Env.Clock.Now()
			c.Operator.Tell(fmt.Sprintf("Show the camera a board of %s inner corners. Move it slowly to each corner of the picture, near and far, "+
				"and tilt it by 30° each way. Pause at each place. It ends by itself, or when you press Enter.", board))
			fallthrough
		default:
			w.look(next.frame)
		}
		if w.finished() {
			return w.search.measure(w.views)
		}
	}
}

// liveCalibration is the state of a live calibration.
type liveCalibration struct {
	Calibrator
	search      boardSearch
	views       *checkerboard.Views
	previous    checkerboard.View // the last one seen
	began, grew time.Duration
	judged      bool // since the last new view
	advice      string
}

func (w *liveCalibration) advise(advice string) {
	if advice != w.advice {
		w.advice = advice
		w.Operator.Tell(advice)
	}
}

func (w *liveCalibration) look(frame vision.Frame) {
	p := photo.Photo{Image: picture.Image{Width: frame.Width, Height: frame.Height, Pixels: frame.Pixels}, JPEG: frame.JPEG}
	pixels, err := p.Decoded()
	if err != nil { // one damaged frame
		return
	}
	note := "the whole board is not in view"
	if view, found := w.search.find(pixels); found {
		w.take(view)
		note = "tilt the board another way"
		if corner := w.views.Unvisited(); corner != "" {
			note = "take the board to the " + corner + " of the picture"
		}
	} else if !w.search.seen && w.search.miscounted != nil {
		w.advise("So far, " + w.search.absence().Error())
	}
	w.Operator.Progress(min(1, float64(w.views.Len())/wantedViews), fmt.Sprintf("%d views: %s", w.views.Len(), note))
}

func (w *liveCalibration) take(view checkerboard.View) {
	if w.views.Len() > 0 && (view.Width != w.previous.Width || view.Height != w.previous.Height) {
		w.advise(fmt.Sprintf("The camera changed to %d×%d, so the views start again.", view.Width, view.Height))
		w.views = &checkerboard.Views{Board: w.views.Board}
	}
	if w.views.Add(view) {
		w.grew, w.judged = w.Env.Clock.Now(), false
	} else {
		w.views.Steady(view, w.previous)
	}
	w.previous = view
}

func (w *liveCalibration) finished() bool {
	now := w.Env.Clock.Now()
	entered, _ := w.Operator.Confirmed() // without a terminal it still ends by itself
	if entered || now-w.grew > giveUpAfter || now-w.began > longestWatch {
		return true
	}
	plenty := w.views.Len() >= wantedViews && w.views.Unvisited() == ""
	settled := w.views.Len() >= checkerboard.LeastViews && now-w.grew > settleAfter
	if w.judged || !plenty && !settled {
		return false
	}
	w.judged = true
	_, err := w.views.Measure()
	if err != nil {
		w.advise("Go on, since " + err.Error())
	}
	return err == nil
}

type frameOrError struct {
	frame vision.Frame
	err   error
}

// readFrames reads without pause, and drops the frames that nobody waits for, so
// that none is old. It opens a lost camera again. The channel closes after the camera has.
func (c Calibrator) readFrames(ctx context.Context, open func() (camera.Source, error)) <-chan frameOrError {
	frames := make(chan frameOrError, 1)
	play := func() error {
		source, err := open()
		if err != nil {
			return err
		}
		defer source.Close()
		for ctx.Err() == nil {
			frame, err := source.Read()
			if err != nil {
				return err
			}
			select {
			case frames <- frameOrError{frame: frame}:
			default:
			}
			c.Env.Clock.Sleep(source.Interval())
		}
		return nil
	}
	go func() {
		defer close(frames)
		for err := play(); ctx.Err() == nil; err = play() {
			frames <- frameOrError{err: err}
			if c.Env.Clock.Sleep(time.Second / 2); ctx.Err() != nil {
				return
			}
		}
	}()
	return frames
}
