package robot_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/systems/perceive"
	"github.com/cognet-robot/cognet/types/vision"
)

// Glance is a checksum of every pixel of a frame.
type Glance struct{ Frame, Bytes, Sum uint64 }

type glancer struct {
	Frames  engine.Reads[vision.Frame]
	Glances engine.Writes[Glance]
}

func (s glancer) Run(engine.Tick) error {
	for key, f := range s.Frames.All() {
		if len(f.Pixels) != 3*f.Width*f.Height {
			return errors.New("a frame lacks its pixels")
		}
		s.Glances.Set(key, Glance{f.Sequence, uint64(len(f.Pixels)), uint64(crc32.ChecksumIEEE(f.Pixels))})
	}
	return nil
}

var glancing = robot.Extensions{Systems: []engine.System{glancer{}}}

// film is a camera at 30 fps that shows a red bar in one of four places.
type film struct {
	clock  drivers.Clock
	frames []vision.Frame
	shown  int
}

func filmOf(compressed bool) camera.Opener {
	var once sync.Once
	var frames []vision.Frame
	return func(c drivers.Clock, _ string, config camera.Config) (_ camera.Source, err error) {
		once.Do(func() {
			for place := range 4 {
				row := bytes.Repeat([]byte{128}, 3*config.Width)
				copy(row[3*(place*config.Width/5):], bytes.Repeat([]byte{0, 0, 255}, config.Width/5))
				frame := vision.Frame{Width: config.Width, Height: config.Height, Pixels: bytes.Repeat(row, config.Height)}
				if compressed {
					frame.JPEG, err = picture.Encode(picture.Image{Width: frame.Width, Height: frame.Height, Pixels: frame.Pixels}, 80)
					frame.Pixels = nil
				}
				frames = append(frames, frame)
			}
		})
		return &film{clock: c, frames: frames}, err
	}
}

func (f *film) Read() (vision.Frame, error) {
	f.clock.Sleep(time.Second / 30)
	f.shown++
	return f.frames[f.shown%len(f.frames)], nil
}

func (*film) Interval() time.Duration { return 0 }
func (*film) Close() error            { return nil }

const twoCameras = `version: 1
name: eyes
api: {listen: "off"}
record: {min_free: 0}
tracker: {enabled: false}
cameras:
  left: {source: /dev/video0, width: 80, height: 48}
  right: {source: /dev/video2, width: 80, height: 48}
`

func loadTwoCameras(t *testing.T, extensions robot.Extensions, overrides ...string) (*robot.Config, error) {
	path := filepath.Join(t.TempDir(), "robot.yaml")
	if err := os.WriteFile(path, []byte(twoCameras), 0o600); err != nil {
		t.Fatal(err)
	}
	return robot.Load(path, extensions, overrides...)
}

func startFilming(t *testing.T, open camera.Opener, extensions robot.Extensions, overrides ...string) (recordedRun, *clock.Virtual) {
	t.Helper()
	run, c := recordedRun{t: t}, clock.NewVirtual()
	t.Cleanup(c.Close)
	config, err := loadTwoCameras(t, extensions, overrides...)
	run.must(err)
	run.Robot, err = robot.New(config, robot.Options{Cameras: open, Clock: c, Sim: true, StateDir: t.TempDir()})
	run.must(err)
	run.must(run.Start())
	return run, c
}

func latest[T any](r recordedRun, camera engine.Entity) (value T) {
	r.must(r.Do(r.t.Context(), func(w *engine.World) { value, _ = engine.Get[T](w, camera) }))
	return value
}

// rewrite copies a recording, and lets edit see or change each message.
func rewrite(t *testing.T, path string, edit func(*mcap.Message)) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	from, to := mcap.NewReader(bytes.NewReader(data), int64(len(data))), mcap.NewWriter(&out, "test")
	for m, err := from.Next(); !errors.Is(err, io.EOF); m, err = from.Next() {
		if err != nil {
			t.Fatal(err)
		}
		edit(&m)
		to.Write(m)
	}
	path = filepath.Join(t.TempDir(), "copy.mcap")
	if err := errors.Join(to.Close(), os.WriteFile(path, out.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPixelsAreDecodedOnlyWhileSomebodyReadsThem(t *testing.T) {
	run, c := startFilming(t, filmOf(true), robot.Extensions{})
	defer run.finish()
	change := func(change engine.Change) {
		run.must(run.Do(t.Context(), func(w *engine.World) { run.must(w.Apply(change)) }))
		c.Sleep(300 * time.Millisecond)
	}
	wantNoPixels := func() {
		t.Helper()
		frame, preview := latest[vision.Frame](run, "left"), latest[vision.Preview](run, "left")
		if frame.Sequence == 0 || len(frame.Pixels) > 0 || preview.Frame+7 < frame.Sequence {
			t.Errorf("frame %d has %d bytes of pixels, and the preview shows frame %d", frame.Sequence, len(frame.Pixels), preview.Frame)
		}
	}
	c.Sleep(300 * time.Millisecond)
	wantNoPixels()

	change(engine.Change{Add: glancing.Systems})
	run.must(run.Do(t.Context(), func(w *engine.World) {
		if info, err := w.System("glancer"); err != nil || info.Stats.Failures > 0 {
			t.Errorf("%v, %+v", err, info.Stats)
		}
	}))
	if glance := latest[Glance](run, "right"); glance.Bytes != 3*80*48 || glance.Frame < 17 {
		t.Errorf("the added system saw %+v", glance)
	}

	change(engine.Change{Remove: []string{"glancer"}})
	wantNoPixels()
}

func TestEveryWayToReadPixelsGetsThem(t *testing.T) {
	for _, reader := range []string{"tracker={color: red, enabled: true}", "api.full=[frame]", "record.full=[vision/frame]", "mqtt.export={vision/frame: {full: true}}"} {
		run, c := startFilming(t, filmOf(true), robot.Extensions{}, reader)
		c.Sleep(50 * time.Millisecond)
		if frame := latest[vision.Frame](run, "left"); frame.Sequence != 1 || len(frame.Pixels) != 3*80*48 {
			t.Errorf("with %s, frame %d has %d bytes of pixels", reader, frame.Sequence, len(frame.Pixels))
		}
		run.finish()
	}
}

func TestATrackerThatIsSetUpInGoRunsUnlessTurnedOff(t *testing.T) {
	run, c := recordedRun{t: t}, clock.NewVirtual()
	t.Cleanup(c.Close)
	config, err := loadTwoCameras(t, robot.Extensions{})
	run.must(err)
	config.Tracker = perceive.TrackerConfig{Color: "red", HueRange: 20, MinSaturation: 0.5, MinValue: 0.2, MaxBlobs: 1}
	run.Robot, err = robot.New(config, robot.Options{Cameras: filmOf(true), Clock: c, Sim: true, StateDir: t.TempDir()})
	run.must(err)
	run.must(run.Start())
	defer run.finish()
	c.Sleep(200 * time.Millisecond)
	if !latest[vision.Blobs](run, "left").Found {
		t.Error("the tracker sees nothing")
	}
}

func TestTwoCamerasAreRecordedWithoutAGap(t *testing.T) {
	run, c := startFilming(t, filmOf(true), robot.Extensions{}, "record.video=[left, right]",
		"cameras.left={source: /dev/video0, preview_fps: 0.1}", "cameras.right={source: /dev/video2, preview_fps: 0.1}",
		"cameras.left.width=640", "cameras.left.height=480", "cameras.right.width=640", "cameras.right.height=480")
	c.Sleep(3*time.Second + 20*time.Millisecond)
	path := run.finish()
	repaired, err := recording.Repair(path, filepath.Join(t.TempDir(), "repaired.mcap"))
	run.must(err)

	images := map[string]int{}
	rewrite(t, repaired.Path, func(m *mcap.Message) {
		var image struct{ Data []byte }
		if strings.HasSuffix(m.Channel.Topic, "/video") && m.Channel.Schema.Name == "foxglove.CompressedImage" && json.Unmarshal(m.Data, &image) == nil {
			if jpeg, err := picture.Open(image.Data); err == nil && jpeg.Width == 640 && jpeg.Height == 480 {
				images[m.Channel.Topic]++
			}
		}
	})
	if images["/foxglove/left/video"] != 90 || images["/foxglove/right/video"] != 90 {
		t.Errorf("the images are %v", images)
	}
	writes := 0
	notes, err := inquiry.Log(path, inquiry.Filter{Components: []string{"frame"}}, func(w *inquiry.Write, _ json.RawMessage) error {
		if writes++; len(w.Value) > 200 {
			t.Errorf("debug log shows %s", w.Value)
		}
		return nil
	})
	if err != nil || writes != 180 || notes.Gaps != nil || notes.Damage != "" {
		t.Errorf("%d frames, %+v, %v", writes, notes, err)
	}
}

func TestAReplayOfVideoRunsPerceptionOnTheSamePixels(t *testing.T) {
	for _, compressed := range []bool{true, false} {
		run, c := startFilming(t, filmOf(compressed), glancing, "record.video=[left, right]", "record.file_age=1s", "tracker={color: red, enabled: true}")
		c.Sleep(1600 * time.Millisecond)
		if !latest[vision.Blobs](run, "left").Found {
			t.Error("the tracker sees nothing")
		}
		run.finish()
		if len(run.Recordings()) != 2 { // the second opens with frames in its snapshot
			t.Fatal(run.Recordings())
		}
		for _, path := range run.Recordings() {
			report, err := robot.Replay(path, robot.ReplayOptions{Extensions: glancing, Strict: true})
			if err != nil || !report.Identical || !slices.Contains(report.Rerun, "robot/glancer") || len(report.Runs) != 1 || report.Runs[0].Compared < 10 {
				t.Fatalf("%v, %+v", err, report)
			}
		}
		report, err := robot.Replay(run.Recordings()[0], robot.ReplayOptions{Extensions: glancing, Rerun: true, Overrides: []string{"tracker.color=blue"}})
		if err != nil || report.Identical || report.Difference.System != "perceive/blobs" {
			t.Errorf("with another colour: %v, %+v", err, report)
		}
	}
}

func TestAReplayBlamesTheDecoderForOtherPixels(t *testing.T) {
	run, c := startFilming(t, filmOf(true), glancing, "record.video=[left, right]", "tracker={color: red, enabled: true}")
	c.Sleep(500 * time.Millisecond)
	// From frame 5 on, this is the file of a robot whose decoder gave other pixels.
	sums, later := regexp.MustCompile(`("pixels":{[^}]*"crc32":|"Sum":)\d+`), false
	path := rewrite(t, run.finish(), func(m *mcap.Message) {
		if later = later || bytes.HasPrefix(m.Data, []byte(`{"sequence":5,`)); later {
			m.Data = sums.ReplaceAll(m.Data, []byte("${1}7"))
		}
	})
	report, err := robot.Replay(path, robot.ReplayOptions{Extensions: glancing, Rerun: true})
	if err != nil || !report.Identical || report.Complete || len(report.Partial) != 2 {
		t.Fatalf("%v, %+v", err, report)
	}
	for _, omission := range report.Partial {
		if !strings.Contains(omission.Why, "decoder") || !strings.Contains(omission.Why, "other pixels for frame 5 of left") {
			t.Error(omission)
		}
	}
}

func TestACameraLeftOutOfTheVideoIsNotPassedOffAsSeen(t *testing.T) {
	run, c := startFilming(t, filmOf(true), glancing, "record.video=[left]")
	c.Sleep(200 * time.Millisecond)
	report, err := robot.Replay(run.finish(), robot.ReplayOptions{Extensions: glancing})
	if err != nil || !report.Identical || len(report.Partial) != 1 || !strings.Contains(report.Partial[0].Fix, "every camera under record.video") {
		t.Fatalf("%v, %+v", err, report)
	}
}

func TestVideoOfAnUnknownCameraIsRefused(t *testing.T) {
	_, err := loadTwoCameras(t, robot.Extensions{}, "record.video=[left, rihgt]")
	if err == nil || !strings.Contains(err.Error(), `record.video[1]: "rihgt" is not a key under cameras: did you mean "right"?`) {
		t.Error(err)
	}
}

// The sample was made by the static build. Another decoder may give other pixels, and must then say so.
func TestTheVersion1SampleOfVideoReplays(t *testing.T) {
	const sample = "testdata/video-v1.mcap"
	file, err := recording.Open(sample)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	report, err := robot.Replay(sample, robot.ReplayOptions{Rerun: true})
	switch {
	case err != nil || !report.Identical:
		t.Fatalf("%v, %+v", err, report)
	case report.Complete && report.Runs[0].Compared == 11:
	case file.Header.Video.Decoder == picture.Decoder() || !strings.Contains(report.Partial[0].Why, "other pixels"):
		t.Errorf("%+v", report)
	}
}
