package photo

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// lettered is two rows of three grey blocks, lighter from a to f.
func lettered() image.Image {
	picture := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range picture.Pix {
		picture.Pix[i] = byte(20 + 40*(i/24/8*3+i%24/8))
	}
	return picture
}

func lettersOf(t *testing.T, p Photo) string {
	image, err := p.Decoded()
	if err != nil {
		t.Fatal(err)
	}
	var letters []byte
	for y := 4; y < image.Height; y += 8 {
		for x := 4; x < image.Width; x += 8 {
			letters = append(letters, 'a'+image.Pixels[3*(y*image.Width+x)]/40)
		}
		letters = append(letters, ' ')
	}
	return strings.TrimSpace(string(letters))
}

func exifWith(order binary.AppendByteOrder, orientation uint16) []byte {
	exif := []byte(map[string]string{"BigEndian": "MM", "LittleEndian": "II"}[order.String()])
	exif = order.AppendUint32(order.AppendUint16(exif, 42), 8)
	exif = order.AppendUint16(exif, 2)
	for _, entry := range [][2]uint16{{0x0100, 3}, {0x0112, orientation}} {
		exif = order.AppendUint32(order.AppendUint16(order.AppendUint16(exif, entry[0]), 3), 1)
		exif = order.AppendUint16(order.AppendUint16(exif, entry[1]), 0)
	}
	return order.AppendUint32(exif, 0)
}

func jpegWith(exif []byte) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, lettered(), nil) // a buffer takes any write
	segment := binary.BigEndian.AppendUint16([]byte{0xFF, 0xE1}, uint16(8+len(exif)))
	return slices.Concat(file.Bytes()[:2], segment, []byte("Exif\x00\x00"), exif, file.Bytes()[2:])
}

func pngOf(picture image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // a buffer takes any write
	return file.Bytes()
}

func pngWith(exif []byte) []byte {
	const afterHeader = 33
	file, body := pngOf(lettered()), append([]byte("eXIf"), exif...)
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(exif))), body...)
	return slices.Concat(file[:afterHeader], binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(body)), file[afterHeader:])
}

func TestEveryEXIFOrientationIsPutUpright(t *testing.T) {
	const upright = "abc def"
	for orientation, want := range []string{upright, upright, "cba fed", "fed cba", "def abc", "ad be cf", "da eb fc", "fc eb da", "cf be ad", upright} {
		little, big := exifWith(binary.LittleEndian, uint16(orientation)), exifWith(binary.BigEndian, uint16(orientation))
		for i, file := range [][]byte{jpegWith(little), jpegWith(big), pngWith(big)} {
			p, err := Parse(file)
			if err != nil {
				t.Fatal(err)
			}
			if got, kept := lettersOf(t, p), p.JPEG != nil; got != want || kept != (want == upright && i < 2) {
				t.Errorf("orientation %d, file %d: got %q, want %q; JPEG kept: %v", orientation, i, got, want, kept)
			}
		}
	}
}

func TestAPNGGivesBlueGreenRed(t *testing.T) {
	picture := image.NewNRGBA64(image.Rect(0, 0, 1, 1))
	picture.Set(0, 0, color.RGBA{R: 10, G: 20, B: 30, A: 255})
	if p, err := Parse(pngOf(picture)); err != nil || !bytes.Equal(p.Pixels, []byte{30, 20, 10}) {
		t.Errorf("got %v, %v", p.Pixels, err)
	}
}

func TestWhatIsNoPictureSaysWhy(t *testing.T) {
	for want, file := range map[string][]byte{
		"empty":          nil,
		"not a":          []byte("notes"),
		"cut short":      jpegWith(nil)[:200],
		"PNG is damaged": pngWith(nil)[:60],
		"9000×1":         pngOf(image.NewGray(image.Rect(0, 0, 9000, 1))),
	} {
		if _, err := Parse(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(jpegWith(exifWith(binary.LittleEndian, 6)))
	f.Add(pngWith(exifWith(binary.BigEndian, 7)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := Parse(data); err == nil && p.JPEG == nil && len(p.Pixels) != 3*p.Width*p.Height {
			t.Errorf("%d bytes for %d×%d", len(p.Pixels), p.Width, p.Height)
		}
	})
}

func folderOf(t *testing.T, names ...string) string {
	folder := filepath.Join(t.TempDir(), "run [1]")
	for _, name := range names {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func listed(path string) string {
	paths, err := List(path)
	if err != nil {
		return err.Error()
	}
	for i := range paths {
		paths[i] = filepath.Base(paths[i])
	}
	return strings.Join(paths, " ")
}

func TestPicturesAreInTheOrderThatAPersonCounts(t *testing.T) {
	for _, want := range []string{
		"1.jpg 2.PNG 03.jpeg 10.JPG 100.jpg",
		"img.jpg IMG_9.jpg img_10.jpg Img_11.jpg",
		"999999999999999999999.png 1000000000000000000000.png",
		"0.9.jpg 1.jpg 1.25.jpg 1.5.jpg",
		"t1700000000.05.jpg t1700000000.25.jpg t1700000000.5.jpg",
		"1700000000.25_left.jpg 1700000000.5_left.jpg 1700000001_left.jpg",
		"take2.9.jpg take2.10.jpg take10.1.jpg",
	} {
		strays := []string{"notes.txt", "._1.jpg", ".DS_Store", "Thumbs.db", "old.jpg/1.jpg"}
		if got := listed(folderOf(t, append(strings.Fields(want), strays...)...)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAPathNamesAPictureAPatternOrNothing(t *testing.T) {
	folder := folderOf(t, "left2.jpg", "left10.jpg", "right1.jpg", "left.txt", "set/cam/1.png", "texts/a.txt")
	for name, want := range map[string]string{
		"left2.jpg":      "left2.jpg",
		"left*":          "left2.jpg left10.jpg",
		"*1*.jpg":        "left10.jpg right1.jpg",
		"left%04d.jpg":   "left2.jpg left10.jpg",
		"../*/set/*/*.*": "1.png",
		"*.png":          "no picture matches",
		"gone.jpg":       "there is no such file",
		"texts":          "the folder holds no picture",
		"set":            "its pictures are in folders of their own",
	} {
		path := filepath.Join(folder, name)
		if got := listed(path); !strings.HasPrefix(got, want) || !Names(path) {
			t.Errorf("%s: got %s", name, got)
		}
	}
	if Names(filepath.Join(folder, "left.txt")) || Names("clip.mp4") {
		t.Error("another kind of file was taken for pictures")
	}
}
