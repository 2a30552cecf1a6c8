package picture

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

func TestDamageIsRefused(t *testing.T) {
	data, other := encoded(t, scene(320, 240, 1)), encoded(t, scene(320, 240, 2))
	random := rand.New(rand.NewPCG(1, 2))
	const packet, tries = 1000, 100
	// A JPEG has no checksum, so damage that happens to leave the right number of blocks gets through.
	for name, kind := range map[string]struct {
		damage func(at int) []byte
		missed int
	}{
		"cut short":         {func(at int) []byte { return data[:at] }, 0},
		"cut and ended":     {func(at int) []byte { return slices.Concat(data[:at], data[len(data)-2:]) }, 0},
		"run into the next": {func(at int) []byte { return slices.Concat(data[:at], other) }, 0},
		"a packet lost":     {func(at int) []byte { return slices.Concat(data[:at], data[at+packet:]) }, 0},
		"a packet twice":    {func(at int) []byte { return slices.Concat(data[:at+packet], data[at:]) }, 0},
		"a packet of zeros": {func(at int) []byte { return slices.Concat(data[:at], make([]byte, packet), data[at+packet:]) }, 1},
	} {
		missed := 0
		for range tries {
			if _, err := decoded(kind.damage(700 + random.IntN(len(data)-700-packet-10))); err == nil {
				missed++
			}
		}
		if missed > kind.missed {
			t.Errorf("%s: %d of %d were decoded", name, missed, tries)
		}
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	data := encoded(t, scene(24, 24, 1))
	for size := range len(data) - 2 {
		if _, err := decoded(data[:size]); err == nil {
			t.Errorf("the first %d of %d bytes were decoded", size, len(data))
		}
	}
}

func TestAHeaderThatTheDecoderRefusesGivesNoPicture(t *testing.T) {
	data := encoded(t, scene(24, 24, 1))
	data[bytes.Index(data, []byte{0xFF, 0xDB})+4] = 0x0F // the number of a quantisation table
	if _, err := decoded(data); err == nil {
		t.Error("it was decoded")
	}
}

func TestAHugePictureIsRefusedBeforeItTakesMemory(t *testing.T) {
	data := encoded(t, scene(24, 24, 1))
	copy(data[bytes.Index(data, []byte{0xFF, baselineFrame})+5:], "\xff\x00\xff\x00")
	if _, err := Open(data); err == nil || !strings.Contains(err.Error(), "65280×65280") {
		t.Error(err)
	}
}

// The samples are one picture as libjpeg-turbo's cjpeg codes it; testdata/README.md has the commands.
func TestOtherEncodersPicturesDecodeAndTheirHolesAreFound(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.jpg")
	if len(paths) < 10 {
		t.Fatalf("the samples are %v", paths)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		got, err := decoded(data)
		if err != nil || got.Width != 75 || got.Height != 51 {
			t.Fatalf("%s: %d×%d, %v", path, got.Width, got.Height, err)
		}
		if off := meanError(got, scene(75, 51, 1)); off > 6 && !strings.Contains(path, "grey") {
			t.Errorf("%s is off by %.1f", path, off)
		}
		if _, err := decoded(slices.Concat(data[:len(data)-120], data[len(data)-20:])); err == nil {
			t.Errorf("%s was decoded with a hole", path)
		}
	}
}

func FuzzDecode(f *testing.F) {
	data := encoded(f, scene(24, 24, 1))
	f.Add(data)
	f.Add(withoutTables(data))
	for _, name := range []string{"restarts.jpg", "440.jpg", "444.jpg", "411.jpg", "quanta16.jpg"} {
		f.Add(sample(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		j, err := Open(data)
		if err != nil || j.Width*j.Height > 1<<18 {
			return
		}
		if again, err := Open(j.Data); err != nil || !bytes.Equal(again.Data, j.Data) {
			t.Fatalf("what it gave does not open as it is: %v", err)
		}
		if image, err := j.Decode(); err == nil && len(image.Pixels) != 3*j.Width*j.Height {
			t.Fatalf("%d bytes for %d×%d", len(image.Pixels), j.Width, j.Height)
		}
		for _, width := range []int{1, j.Width / 2} {
			if small, err := j.DecodeAtLeast(width); err == nil && (j.Check() != nil || len(small.Pixels) != 3*small.Width*small.Height) {
				t.Fatalf("%d bytes for %d×%d, and the check says %v", len(small.Pixels), small.Width, small.Height, j.Check())
			}
		}
	})
}

func Benchmark720p(b *testing.B) {
	image := scene(1280, 720, 1)
	data := encoded(b, image)
	j, _ := Open(data)
	b.Logf("%d bytes, with %s", len(data), Decoder())
	for _, step := range []struct {
		name string
		run  func() error
	}{
		{"decoder alone", func() error { _, err := decode(j); return err }},
		{"open", func() error { _, err := Open(data); return err }},
		{"check", j.Check},
		{"check and decode", func() error { _, err := j.Decode(); return err }},
		{"check and decode at a quarter", func() error { _, err := j.DecodeAtLeast(320); return err }},
		{"check and decode at a half", func() error { _, err := j.DecodeAtLeast(640); return err }},
		{"encode", func() error { _, err := Encode(image, 90); return err }},
	} {
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				if err := step.run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
