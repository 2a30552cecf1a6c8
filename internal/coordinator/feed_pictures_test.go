package coordinator

import (
	"bytes"
	"encoding/base64"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/picture"
)

func noisyJPEG(t *testing.T) []byte {
	image := picture.Image{Width: 320, Height: 240, Pixels: make([]byte, 3*320*240)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(image.Pixels) // it never fails
	jpeg, err := picture.Encode(image, 70)
	if err != nil {
		t.Fatal(err)
	}
	return jpeg
}

// receivePictures joins pieces as the page does, while two cameras have a new picture for every frame.
func receivePictures(t *testing.T, jpeg []byte, share, count int) (whole []preview) {
	var q pictureQueue
	var text string
	for now := time.Millisecond; len(whole) < count; now += time.Millisecond {
		pieces := q.take([]preview{{"back", now, jpeg}, {"front", now, jpeg}}, share)
		if sizeOf(pieces) > share {
			t.Fatalf("a frame has %d bytes of pictures, and may have %d", sizeOf(pieces), share)
		}
		for _, p := range pieces {
			if text += base64.StdEncoding.EncodeToString(p.JPEG); p.Last {
				joined, err := base64.StdEncoding.DecodeString(text)
				if err != nil {
					t.Fatal(err)
				}
				whole, text = append(whole, preview{camera: p.Camera, jpeg: joined}), ""
			}
		}
		runtime.Gosched() // for the one that is being made smaller
	}
	return whole[:count]
}

func TestPicturesFitTheirShareAndCamerasTakeTurns(t *testing.T) {
	jpeg := noisyJPEG(t)
	for share, width := range map[int]int{4 * len(jpeg): 320, len(jpeg) / 4: 320, len(jpeg) / 10: 160, leastShare: 80} {
		for i, got := range receivePictures(t, jpeg, share, 4) {
			opened, err := picture.Open(got.jpeg)
			if err != nil || opened.Check() != nil {
				t.Fatalf("with a share of %d, the picture is damaged: %v", share, err)
			}
			if opened.Width != width || opened.Height != width*3/4 || width == 320 && !bytes.Equal(got.jpeg, jpeg) {
				t.Errorf("with a share of %d, got %d by %d, want a width of %d", share, opened.Width, opened.Height, width)
			}
			if want := []engine.Entity{"back", "front"}[i%2]; got.camera != want {
				t.Errorf("with a share of %d, picture %d is from %s", share, i, got.camera)
			}
		}
	}
}

func TestAPictureIsSentOnceEvenIfItCannotBeRead(t *testing.T) {
	notJPEG := bytes.Repeat([]byte("?"), 10*leastShare)
	if got := receivePictures(t, notJPEG, leastShare, 1); !bytes.Equal(got[0].jpeg, notJPEG) {
		t.Error("it was changed")
	}
	var q pictureQueue
	newest := []preview{{"front", time.Second, notJPEG}, {"blind", time.Second, nil}}
	if first, second := q.take(newest, mostShare), q.take(newest, mostShare); len(first) != 1 || len(second) != 0 {
		t.Errorf("got %d pieces and then %d", len(first), len(second))
	}
}
