package tracker

import (
	"bytes"
	"image/jpeg"
	"math"
	"testing"

	codec "github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/internal/project/backdrop"
	"github.com/cognet-robot/cognet/types/vision"
)

// miss is how far the blobs were from the balls, on average, in pixels of the full frame.
type miss struct{ centre, radius float64 }

func TestASmallPictureShowsTheBallAsWellAsAFullOne(t *testing.T) {
	const height, balls = 64, 16 // a strip is enough, since the longer side sets the grid
	var c Config
	c.SetDefaults()
	for _, width := range []int{640, 1280} {
		var full, small miss
		scene := backdrop.New(width, height)
		for i := range balls {
			ball := backdrop.Ball{X: -0.9 + 0.1137*float64(i), Y: 0.1 * math.Sin(float64(i)), Radius: (8 + 1.1*float64(i)) / float64(width)}
			var file bytes.Buffer
			if err := jpeg.Encode(&file, scene.With(ball), &jpeg.Options{Quality: 80}); err != nil {
				t.Fatal(err)
			}
			for least, m := range map[int]*miss{width: &full, gridSize: &small} {
				blob := largestIn(t, c, file.Bytes(), least)
				m.centre += math.Hypot((blob.X-ball.X)*float64(width), (blob.Y-ball.Y)*height) / 2 / balls
				m.radius += math.Abs(math.Sqrt(blob.Area*float64(width*height)/math.Pi)-ball.Radius*float64(width)) / balls
			}
		}
		t.Logf("%d wide: the full picture misses by %+.2v, and the small one by %+.2v", width, full, small)
		if small.centre > full.centre+0.1 || small.radius > full.radius+0.1 {
			t.Errorf("%d wide: the small picture is the worse", width)
		}
	}
}

func largestIn(t *testing.T, c Config, data []byte, width int) vision.Blob {
	opened, err := codec.Open(data)
	if err != nil {
		t.Fatal(err)
	}
	image, err := opened.DecodeAtLeast(width)
	if err != nil || image.Width != width {
		t.Fatalf("asked for %d wide, got %d: %v", width, image.Width, err)
	}
	points := gridOver(vision.Frame{Width: opened.Width, Height: opened.Height})
	found, err := c.find(vision.Frame{Width: image.Width, Height: image.Height, Pixels: image.Pixels}, points)
	if err != nil || !found.Found {
		t.Fatalf("no ball at %d wide: %v", width, err)
	}
	return found.Largest
}

func TestTheTableOfChromaKeepsTheLimitsExactly(t *testing.T) {
	for _, limit := range []float64{0, 0.2, 1.0 / 3, 0.45, 0.5, 1} {
		c := Config{MinSaturation: limit, MinValue: limit}
		for value, least := range c.leastChroma() {
			for chroma := range value + 1 {
				want := chroma > 0 && float64(value) >= 255*limit && float64(chroma) >= limit*float64(value)
				if got := chroma >= least; got != want {
					t.Fatalf("with limits of %g, value %d and chroma %d pass: %v", limit, value, chroma, got)
				}
			}
		}
	}
}
