package photo

import (
	"bytes"
	"encoding/binary"

	"github.com/cognet-robot/cognet/internal/host/picture"
)

// Turn is one of the eight ways in which a stored picture is put upright.
// Rows and columns are swapped first, and the result is then mirrored.
type Turn struct{ Swap, MirrorX, MirrorY bool }

// Apply returns the upright picture, which is the same one if there is nothing to do.
func (t Turn) Apply(from picture.Image) picture.Image {
	if t == (Turn{}) {
		return from
	}
	out := picture.Image{Width: from.Width, Height: from.Height, Pixels: make([]byte, 0, len(from.Pixels))}
	first, right, down := 0, 3, 3*from.Width // in the stored bytes: the upright picture's first pixel, and its steps
	if t.Swap {
		out.Width, out.Height = from.Height, from.Width
		right, down = down, right
	}
	if t.MirrorX {
		first += right * (out.Width - 1)
		right = -right
	}
	if t.MirrorY {
		first += down * (out.Height - 1)
		down = -down
	}
	for y := range out.Height {
		for x := range out.Width {
			pixel := from.Pixels[first+y*down+x*right:][:3]
			out.Pixels = append(out.Pixels, pixel[0], pixel[1], pixel[2])
		}
	}
	return out
}

// exifTurns is indexed by the value of EXIF's orientation tag.
var exifTurns = [...]Turn{
	2: {MirrorX: true},
	3: {MirrorX: true, MirrorY: true},
	4: {MirrorY: true},
	5: {Swap: true},
	6: {Swap: true, MirrorX: true},
	7: {Swap: true, MirrorX: true, MirrorY: true},
	8: {Swap: true, MirrorY: true},
}

// exifTurn reads an EXIF block. Like a viewer, it takes a damaged one to mean upright.
func exifTurn(exif []byte) Turn {
	const orientationTag, entrySize = 0x0112, 12
	if len(exif) < 8 {
		return Turn{}
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := uint64(order.Uint32(exif[4:]))
	if directory+2 > uint64(len(exif)) {
		return Turn{}
	}
	entries := exif[directory+2:]
	for i := range min(int(order.Uint16(exif[directory:])), len(entries)/entrySize) {
		entry := entries[i*entrySize:]
		if value := int(order.Uint16(entry[8:])); order.Uint16(entry) == orientationTag && value < len(exifTurns) {
			return exifTurns[value]
		}
	}
	return Turn{}
}

// jpegEXIF returns the EXIF block among the segments before the pixels, or nil.
func jpegEXIF(data []byte) []byte {
	const app1, startOfScan = 0xE1, 0xDA
	for rest := data[2:]; len(rest) >= 4 && rest[0] == 0xFF && rest[1] != startOfScan; {
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			break
		}
		if exif, ok := bytes.CutPrefix(rest[4:end], []byte("Exif\x00\x00")); ok && rest[1] == app1 {
			return exif
		}
		rest = rest[end:]
	}
	return nil
}

// pngEXIF returns the EXIF chunk's body, or nil.
func pngEXIF(data []byte) []byte {
	const framing = 12 // a chunk's length, name and checksum
	for rest := data[len(PNGStart):]; len(rest) >= framing; {
		size := uint64(binary.BigEndian.Uint32(rest))
		if size+framing > uint64(len(rest)) {
			break
		}
		if string(rest[4:8]) == "eXIf" {
			return rest[8:][:size]
		}
		rest = rest[size+framing:]
	}
	return nil
}
