package picture

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// scene is a picture with edges, shades and a sensor's noise.
func scene(width, height int, seed uint64) Image {
	random := rand.New(rand.NewPCG(seed, 1))
	image := Image{width, height, make([]byte, 0, 3*width*height)}
	for y := range height {
		for x := range width {
			noise := random.IntN(10)
			image.Pixels = append(image.Pixels, byte(200*x/width+noise), byte(200*y/height+noise), byte(40+(x/24+y/24)%2*100+noise))
		}
	}
	return image
}

func encoded(t testing.TB, image Image) []byte {
	t.Helper()
	data, err := Encode(image, 85)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decoded(data []byte) (Image, error) {
	j, err := Open(data)
	if err != nil {
		return Image{}, err
	}
	return j.Decode()
}

// meanError is how far apart two pictures' bytes are, on average.
func meanError(a, b Image) float64 {
	sum := 0
	for i := range a.Pixels {
		sum += int(max(a.Pixels[i], b.Pixels[i]) - min(a.Pixels[i], b.Pixels[i]))
	}
	return float64(sum) / float64(len(a.Pixels))
}

func withoutTables(data []byte) []byte {
	l, _ := parse(data)
	return bytes.Join([][]byte{data[:bytes.Index(data, []byte{0xFF, huffmanTables})], data[l.scanAt:]}, nil)
}

func TestPicturesAsCamerasSendThemDecodeAlike(t *testing.T) {
	original := scene(150, 101, 1)
	data := encoded(t, original)
	want, err := decoded(data)
	if err != nil || want.Width != 150 || want.Height != 101 || meanError(want, original) > 6 {
		t.Fatalf("%d×%d, %v", want.Width, want.Height, err)
	}
	body, end := string(data[:len(data)-2]), "\xff\xd9"
	for name, form := range map[string]string{
		"without Huffman tables": string(withoutTables(data)),
		"in a padded buffer":     body + end + string(make([]byte, 4000)),
		"before an old picture":  body + end + string(data[len(data)/2:]),
		"without an end marker":  body,
		"with zeros at its end":  body + string(make([]byte, 500)) + end,
		"with fill at its end":   body + "\xff\xff\xff" + end,
		"with two stray bytes":   body + "\x12\x34" + end,
	} {
		sent := []byte(form)
		got, err := decoded(sent)
		if err != nil || !bytes.Equal(got.Pixels, want.Pixels) || string(sent) != form {
			t.Errorf("%s: other pixels, or changed bytes: %v", name, err)
		}
	}
}
