//go:build opencv

package tags

import (
	"log/slog"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/scenery/simcam"
	"github.com/cognet-robot/cognet/types/vision"
)

// lenses writes whatever frames a test has put in its map.
type lenses struct {
	showing map[engine.Entity]vision.Frame

	Frames engine.Writes[vision.Frame]
}

func (lenses) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s lenses) Run(engine.Tick) error {
	for _, key := range []engine.Entity{"front", "rear", "unused"} {
		if frame, ok := s.showing[key]; ok {
			s.Frames.Set(key, frame)
		} else {
			s.Frames.Remove(key)
		}
	}
	return nil
}

type rig struct {
	*testing.T
	world   *engine.World
	showing map[engine.Entity]vision.Frame
	now     time.Duration
}

// newRig has a front camera with a lens and a rear one without. Only tag 7, the dock, has a size.
func newRig(t *testing.T) *rig {
	config := sized(0)
	config.Cameras, config.Named = []string{"front", "rear"}, map[string]Named{"dock": {ID: new(7), Size: 0.1}}
	cameras := map[string]camera.Config{"front": plainCamera(), "rear": {}, "unused": plainCamera()}
	r := &rig{T: t, showing: map[engine.Entity]vision.Frame{}}
	var err error
	r.world, err = engine.New(engine.Options{Await: func(done <-chan struct{}) { <-done }},
		lenses{showing: r.showing}, New(*config, cameras, slog.New(slog.DiscardHandler)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.world.Close)
	return r
}

func (r *rig) step() {
	for range 3 {
		r.now += 10 * time.Millisecond
		r.world.Step(r.now)
	}
}

func (r *rig) show(key engine.Entity, frame vision.Frame) vision.Tags {
	frame.Sequence, frame.Time = uint64(r.now)+1, r.now+1
	r.showing[key] = frame
	r.step()
	found, _ := engine.Get[vision.Tags](r.world, key)
	return found
}

func (r *rig) stop(key engine.Entity) {
	delete(r.showing, key)
	r.step()
}

func (r *rig) dock() (vision.Tag, bool) { return engine.Get[vision.Tag](r.world, "dock") }

var (
	dockTag  = simcam.Tag{ID: 7, Size: 0.1, X: 1, Yaw: math.Pi}
	otherTag = simcam.Tag{ID: 8, Size: 0.2, X: 1, Y: 0.3, Yaw: math.Pi}
)

func unknown(tag vision.Tag) bool {
	return !tag.HasPose && math.IsNaN(tag.Position.X) && math.IsNaN(tag.Orientation.W) && math.IsNaN(tag.Distance) && math.IsNaN(tag.Heading)
}

func TestWithoutASizeOrAFittingLensThePoseIsUnknown(t *testing.T) {
	r, frame := newRig(t), studio(t, plainCamera())(dockTag, otherTag)
	if got := r.show("front", frame); len(got.Tags) != 2 || !unknown(got.Tags[0]) || !got.Tags[1].HasPose || got.Problem != "" || got.Width != 640 {
		t.Errorf("only the smaller tag has a size: got %+v", got)
	}
	if got := r.show("rear", frame); len(got.Tags) != 2 || !unknown(got.Tags[1]) || !strings.Contains(got.Problem, "calibrate camera") {
		t.Errorf("without a lens: got %+v", got)
	}
	frame.Height, frame.Pixels = 360, frame.Pixels[:3*640*360]
	if got := r.show("front", frame); len(got.Tags) != 2 || !unknown(got.Tags[1]) || !strings.Contains(got.Problem, "another shape") {
		t.Errorf("in a wider frame: got %+v", got)
	}
	frame.Pixels = nil
	if got := r.show("front", frame); len(got.Tags) != 0 || !strings.Contains(got.Problem, "0 bytes") {
		t.Errorf("in a bad frame: got %+v", got)
	}
}

func TestTheTagsOfAStoppedCameraAreWithdrawn(t *testing.T) {
	r, frame := newRig(t), studio(t, plainCamera())(dockTag)
	if got := r.show("unused", frame); got.Frame != 0 {
		t.Errorf("a camera that is not listed gave %+v", got)
	}
	r.show("front", frame)
	if _, seen := r.dock(); !seen {
		t.Fatal("the dock is not seen")
	}
	r.stop("front")
	_, listed := engine.Get[vision.Tags](r.world, "front")
	if _, seen := r.dock(); seen || listed {
		t.Errorf("the dock is seen: %t; the list is there: %t", seen, listed)
	}
}

func TestANamedTagIsKeptWhileAnyCameraSeesIt(t *testing.T) {
	r, shoot := newRig(t), studio(t, plainCamera())
	first := r.show("front", shoot(dockTag))
	for _, frame := range []vision.Frame{shoot(otherTag), shoot(dockTag)} {
		r.show("rear", frame)
		if got, _ := r.dock(); got != first.Tags[0] {
			t.Errorf("the rear camera changed it to %+v", got)
		}
	}
	r.show("front", shoot(otherTag))
	r.show("rear", shoot(dockTag))
	if got, seen := r.dock(); !seen || !unknown(got) {
		t.Errorf("only the rear camera sees it: got %+v", got)
	}
	r.show("rear", shoot(otherTag))
	if got, seen := r.dock(); seen {
		t.Errorf("no camera sees it: got %+v", got)
	}
}

func TestAnOldFrameIsNotAnsweredAgain(t *testing.T) {
	r, shoot := newRig(t), studio(t, plainCamera())
	r.show("front", shoot(dockTag))
	stalled := shoot()
	stalled.Sequence = r.showing["front"].Sequence
	r.showing["front"] = stalled
	r.step()
	if got, _ := engine.Get[vision.Tags](r.world, "front"); len(got.Tags) != 1 {
		t.Errorf("got %+v", got)
	}
}
