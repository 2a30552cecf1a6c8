package picture

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
)

// averaged is what a small picture should be: each pixel the mean of those behind it.
func averaged(full Image, by int) Image {
	small := Image{Width: full.Width / by, Height: full.Height / by}
	for i := range 3 * small.Width * small.Height {
		x, y, sum := i/3%small.Width*by, i/3/small.Width*by, 0
		for n := range by * by {
			sum += int(full.Pixels[3*((y+n/by)*full.Width+x+n%by)+i%3])
		}
		small.Pixels = append(small.Pixels, byte((sum+by*by/2)/(by*by)))
	}
	return small
}

// sample opens a file of testdata as 76×52, which takes the same blocks as its 75×51 but can be divided.
func sample(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Replace(data, []byte{8, 0, 51, 0, 75}, []byte{8, 0, 52, 0, 76}, 1)
}

func TestASmallPictureIsTheMeanOfTheFullOne(t *testing.T) {
	limit := 1.0
	if strings.HasPrefix(Decoder(), "OpenCV") { // it smooths the colour of a full picture
		limit = 2.5
	}
	own := encoded(t, scene(148, 100, 1))
	for name, data := range map[string][]byte{
		"4:2:0": own, "without tables": withoutTables(own),
		"4:2:2": sample(t, "422.jpg"), "4:4:0": sample(t, "440.jpg"), "4:4:4": sample(t, "444.jpg"), "with restarts": sample(t, "restarts.jpg"),
	} {
		j, err := Open(data)
		if err != nil {
			t.Fatal(err)
		}
		full, err := j.Decode()
		if err != nil {
			t.Fatal(err)
		}
		for _, by := range []int{2, 4} {
			small, err := j.DecodeAtLeast(j.Width / by)
			if err != nil || small.Width*by != j.Width || small.Height*by != j.Height {
				t.Fatalf("%s, by %d: %d×%d, %v", name, by, small.Width, small.Height, err)
			}
			if off := meanError(small, averaged(full, by)); off > limit {
				t.Errorf("%s, by %d: off by %.2f of 255", name, by, off)
			}
		}
	}
}

func TestOtherKindsAndSizesAreDecodedInFull(t *testing.T) {
	for name, data := range map[string][]byte{
		"grey": sample(t, "grey.jpg"), "progressive": sample(t, "progressive.jpg"), "RGB": sample(t, "rgb.jpg"),
		"4:1:1": sample(t, "411.jpg"), "FFmpeg's 4:2:2": sample(t, "422-ffmpeg.jpg"), "with tables of 16 bits": sample(t, "quanta16.jpg"),
		"of an odd height": encoded(t, scene(76, 51, 1)), "too narrow": encoded(t, scene(28, 52, 1)),
	} {
		j, err := Open(data)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := j.DecodeAtLeast(16); err != nil || got.Width != j.Width || got.Height != j.Height {
			t.Errorf("%s: %d×%d, %v", name, got.Width, got.Height, err)
		}
	}
}

func TestASmallPictureIsCheckedAsAFullOneIs(t *testing.T) {
	data := encoded(t, scene(320, 240, 1))
	for at := 700; at < len(data)-1100; at += 397 {
		for _, damaged := range [][]byte{slices.Concat(data[:at], data[at+1000:]), slices.Concat(data[:at+1000], data[at:])} {
			j, err := Open(damaged)
			if err != nil {
				continue
			}
			if _, err := j.DecodeAtLeast(80); err == nil {
				t.Errorf("a picture with damage at %d was decoded", at)
			}
		}
	}
}

// A block whose last coefficient is not zero has no code for its end, so no stride may reach past it.
func TestBlocksThatAreFullAreFollowed(t *testing.T) {
	data, err := Encode(scene(64, 48, 1), 100)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := decoded(data); err != nil {
		t.Error(err)
	}
}
