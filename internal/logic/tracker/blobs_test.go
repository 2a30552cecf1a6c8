package tracker

import (
	"image"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/vision"
)

type bgr [3]byte

var red, crimson, blue, brown = bgr{20, 30, 220}, bgr{60, 20, 220}, bgr{230, 40, 20}, bgr{5, 5, 30}

func picture(width, height int, patches map[image.Rectangle]bgr) vision.Frame {
	frame := vision.Frame{Sequence: 7, Width: width, Height: height, Pixels: slices.Repeat([]byte{120}, 3*width*height)}
	for patch, colour := range patches {
		for y := patch.Min.Y; y < patch.Max.Y; y++ {
			for x := patch.Min.X; x < patch.Max.X; x++ {
				copy(frame.Pixels[3*(y*width+x):], colour[:])
			}
		}
	}
	return frame
}

func defaults() (c Config) {
	c.SetDefaults()
	c.Color = "red"
	return c
}

func findIn(c Config, frame vision.Frame) (vision.Blobs, error) {
	return c.find(frame, gridOver(frame))
}

func TestBlobsAreMeasuredAndSorted(t *testing.T) {
	frame := picture(640, 480, map[image.Rectangle]bgr{
		image.Rect(0, 0, 40, 240):      crimson, // across 0° from red, and next to the other in memory
		image.Rect(480, 0, 640, 240):   red,
		image.Rect(200, 300, 400, 480): blue,
		image.Rect(0, 300, 180, 480):   brown,
		image.Rect(300, 100, 304, 104): red, // a speck
	})
	c := defaults()
	got, err := findIn(c, frame)
	want := vision.Blob{X: 0.75, Y: -0.5, Width: 0.25, Height: 0.5, Area: 0.125}
	if err != nil || !got.Found || got.Frame != 7 || len(got.Blobs) != 2 || got.Largest != want || got.Blobs[0] != want {
		t.Fatalf("got %+v, %v", got, err)
	}
	c.MaxBlobs = 1
	if got, _ := findIn(c, frame); len(got.Blobs) != 1 {
		t.Errorf("with max_blobs 1 got %+v", got)
	}
	c.Color = "blue"
	if got, _ := findIn(c, frame); math.Abs(got.Largest.X+0.0625) > 1e-9 {
		t.Errorf("blue: got %+v", got)
	}
	c.Hue = new(120.0)
	if got, _ := findIn(c, frame); got.Found {
		t.Errorf("green: got %+v", got)
	}
}

func TestFramesOfAnySize(t *testing.T) {
	c := defaults()
	for _, size := range []image.Point{{1, 1}, {2000, 1}, {3, 1001}, {641, 479}} {
		got, err := findIn(c, picture(size.X, size.Y, map[image.Rectangle]bgr{{Max: size}: red}))
		if want := (vision.Blob{Width: 1, Height: 1, Area: 1}); err != nil || got.Largest != want {
			t.Errorf("%v: got %+v, %v", size, got, err)
		}
	}
	if _, err := findIn(c, vision.Frame{Width: 4, Height: 4, Pixels: make([]byte, 16)}); err == nil {
		t.Error("a grey frame was accepted")
	}
}

func TestEachFrameIsAnsweredOnceAndOffTheTick(t *testing.T) {
	world, err := engine.New(engine.Options{
		Outside: map[string][]string{engine.Input: {"vision/frame"}},
		Await:   func(done <-chan struct{}) { <-done },
	}, New(defaults()))
	if err != nil {
		t.Fatal(err)
	}
	defer world.Close()
	show := func(camera engine.Entity, colour bgr) {
		if err := world.Set(camera, picture(8, 8, map[image.Rectangle]bgr{image.Rect(0, 0, 4, 4): colour})); err != nil {
			t.Fatal(err)
		}
		world.Step(world.Now().Time + time.Millisecond)
		if _, ok := engine.Get[vision.Blobs](world, camera); ok && colour == red {
			t.Fatal("the answer came inside the tick")
		}
		world.Step(world.Now().Time + time.Millisecond)
		world.Step(world.Now().Time + time.Millisecond)
	}
	show("front", red)
	show("rear", red)
	show("front", blue) // the same Sequence
	for _, camera := range []engine.Entity{"front", "rear"} {
		if got, _ := engine.Get[vision.Blobs](world, camera); !got.Found {
			t.Errorf("%s: got %+v", camera, got)
		}
	}

	if _, err := world.Mutate(engine.Mutation{Writer: engine.Input, Entity: "front", Rows: []engine.Row{{Component: "vision/frame"}}}); err != nil {
		t.Fatal(err)
	}
	show("side", red)
	if got, ok := engine.Get[vision.Blobs](world, "front"); !ok || got.Found {
		t.Errorf("after its camera stopped: got %+v", got)
	}
}

func TestConfigProblemsAreAllReported(t *testing.T) {
	var keys []string
	c := defaults()
	c.Hue, c.MinSaturation, c.MaxBlobs = new(-5.0), 128, 0
	c.Check(func(key, _ string) { keys = append(keys, key) })
	if want := []string{"hue", "min_saturation", "max_blobs"}; !slices.Equal(keys, want) {
		t.Fatalf("got %v", keys)
	}
}
