package recording

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/types/vision"
)

func FuzzDecodeVideo(f *testing.F) {
	jpeg, err := picture.Encode(picture.Image{Width: 8, Height: 8, Pixels: make([]byte, 3*8*8)}, 90)
	if err != nil {
		f.Fatal(err)
	}
	image, _ := json.Marshal(map[string][]byte{"data": jpeg})
	whole := appendJoined(nil, appendFrame(nil, vision.Frame{Width: 8, Height: 8, JPEG: jpeg}), image)
	f.Add(whole)
	f.Add(bytes.Replace(whole, []byte(`"length":0`), []byte(`"length":192`), 1))
	f.Fuzz(func(t *testing.T, value []byte) {
		frame := vision.Frame{Width: 8, Height: 8}
		err := DecodeVideo(value, &frame)
		if (err == nil) != (len(frame.Pixels) == 3*8*8) || err != nil && bytes.Equal(value, whole) {
			t.Fatalf("%d bytes of pixels, and %v", len(frame.Pixels), err)
		}
	})
}
