package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"sync"
)

// The markers of ITU-T T.81, table B.1. Each follows a byte 0xFF.
const (
	baselineFrame    = 0xC0
	extendedFrame    = 0xC1
	progressiveFrame = 0xC2
	huffmanTables    = 0xC4
	firstRestart     = 0xD0
	lastRestart      = 0xD7
	startOfImage     = 0xD8
	endOfImage       = 0xD9
	startOfScan      = 0xDA
	quantisation     = 0xDB
	restartInterval  = 0xDD
	adobeNote        = 0xEE
)

const maxScans = 64 // a progressive picture has about ten

var (
	errNotJPEG = errors.New("it is not a JPEG")
	errCut     = errors.New("the JPEG is cut short")
	errDamaged = errors.New("the JPEG is damaged")
)

// layout is what a JPEG's segments say.
type layout struct {
	width, height int
	channels      []byte   // three bytes each: its id, its sampling, its quantisation table
	tables        [][]byte // the bodies of the Huffman segments
	quanta        [][]byte // and of the quantisation segments
	adobe         bool     // it has a note that may say that its channels are not YCbCr
	restartEvery  int      // units, or zero

	scans  int
	simple bool   // sequential, with all channels in one scan, as every camera's is
	scanAt int    // where the first scan's marker is
	scan   []byte // that scan's header
	coded  []byte // and its coded pixels

	end   int  // of the picture
	ended bool // with a marker
}

func parse(data []byte) (layout, error) {
	var l layout
	if !bytes.HasPrefix(data, []byte{0xFF, startOfImage}) {
		return l, errNotJPEG
	}
	for at := 2; ; {
		gap := nextMarker(data[at:])
		if gap < 0 {
			return l, errCut
		}
		at += gap
		marker := data[at+1]
		switch {
		case marker == endOfImage && l.scans > 0:
			l.end, l.ended = at+2, true
			return l, nil
		case marker < baselineFrame, marker == startOfImage, marker == endOfImage:
			return l, errDamaged
		case at+4 > len(data):
			return l, errCut
		}
		next := at + 2 + int(binary.BigEndian.Uint16(data[at+2:]))
		if next < at+4 || next > len(data) {
			return l, errCut
		}
		if err := l.take(marker, data[at+4:next]); err != nil {
			return l, err
		}
		if marker == startOfScan && l.scans == 1 {
			size := nextMarker(data[next:])
			if size < 0 {
				l.scanAt, l.coded, l.end = at, data[next:], len(data)
				return l, nil
			}
			l.scanAt, l.coded = at, data[next:next+size]
			next += size
		}
		at = next
	}
}

// nextMarker finds the first marker that cannot be part of coded pixels, or returns -1.
func nextMarker(data []byte) int {
	for at := 0; ; at++ {
		i := bytes.IndexByte(data[at:], 0xFF)
		if at += i; i < 0 || at+1 == len(data) {
			return -1
		}
		if m := data[at+1]; m != 0 && m != 0xFF && (m < firstRestart || m > lastRestart) {
			return at
		}
	}
}

// take notes one segment.
func (l *layout) take(marker byte, body []byte) error {
	if l.simple && l.scans > 0 {
		return errDamaged // only the end may follow such a scan
	}
	switch marker {
	case baselineFrame, extendedFrame, progressiveFrame:
		l.simple = marker != progressiveFrame
		return l.takeFrame(body)
	case huffmanTables:
		l.tables = append(l.tables, body)
	case quantisation:
		l.quanta = append(l.quanta, body)
	case adobeNote:
		l.adobe = true
	case restartInterval:
		if len(body) != 2 {
			return errDamaged
		}
		l.restartEvery = int(binary.BigEndian.Uint16(body))
	case startOfScan:
		l.scans++
		if l.channels == nil || l.scans > maxScans || len(body) == 0 || len(body) != 4+2*int(body[0]) {
			return errDamaged
		}
		if l.scans == 1 {
			l.scan = body[1 : len(body)-3]
			l.simple = l.simple && int(body[0]) == len(l.channels)/3
		}
	default:
		if marker < firstRestart {
			return errors.New("the JPEG is lossless or arithmetic-coded: use an ordinary one")
		}
	}
	return nil
}

func (l *layout) takeFrame(body []byte) error {
	if l.channels != nil || len(body) < 9 || len(body) != 6+3*int(body[5]) {
		return errDamaged
	}
	if bits, channels := body[0], body[5]; bits != 8 || channels != 1 && channels != 3 && channels != 4 {
		return fmt.Errorf("the JPEG has %d channels of %d bits: use a grey or colour one of 8 bits", channels, bits)
	}
	l.height, l.width = int(binary.BigEndian.Uint16(body[1:])), int(binary.BigEndian.Uint16(body[3:]))
	if min(l.width, l.height) < 1 || max(l.width, l.height) > MaxSide {
		return fmt.Errorf("the JPEG is %d×%d: a frame has 1 to %d pixels a side", l.width, l.height, MaxSide)
	}
	l.channels = body[6:]
	return nil
}

// sampling returns how many blocks of a channel a unit has each way.
func (l *layout) sampling(channel int) (across, down int) {
	if len(l.channels) == 3 {
		return 1, 1 // a lone channel is not interleaved
	}
	return int(l.channels[3*channel+1] >> 4), int(l.channels[3*channel+1] & 15)
}

// units returns how many minimum coded units the picture has each way.
func (l *layout) units() (across, down int) {
	widest, tallest := 1, 1
	for channel := range len(l.channels) / 3 {
		across, down := l.sampling(channel)
		widest, tallest = max(widest, across), max(tallest, down)
	}
	return divideUp(l.width, 8*widest), divideUp(l.height, 8*tallest)
}

// standardTables is the Huffman segment of T.81, annex K, which a picture without
// tables is coded with. Go's encoder writes just that one.
var standardTables = sync.OnceValue(func() []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // a buffer takes any write
	l, _ := parse(file.Bytes())
	body := l.tables[0]
	return append(binary.BigEndian.AppendUint16([]byte{0xFF, huffmanTables}, uint16(2+len(body))), body...)
})
