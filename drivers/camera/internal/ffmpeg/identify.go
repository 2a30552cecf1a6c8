//go:build opencv

package ffmpeg

// #include "glue.h"
import "C"

import (
	"bufio"
	"bytes"
	"image/jpeg"
	"io"
	"unsafe"

	"github.com/cognet-robot/cognet/internal/host/photo"
)

const (
	// probeWindow is how much of a stream is kept while its format is unknown.
	probeWindow = 256 << 10
	// containerBytes is enough to recognise any container.
	containerBytes = 16 << 10
	startCode      = "\x00\x00\x01"
	jpegEnd        = "\xFF\xD9"
)

// parameterSets start a key frame: H.264's SPS at each priority, and H.265's VPS.
var parameterSets = []string{startCode + "\x67", startCode + "\x47", startCode + "\x27", startCode + "\x40\x01"}

// identify learns a stream's format from as few bytes as it can, and returns the
// stream from its first useful byte. FFmpeg itself waits for kilobytes, which a
// slow camera takes long to send, and fails on H.264 that starts between key frames.
func identify(stream io.Reader, flowing func()) (*C.AVInputFormat, io.Reader, error) {
	// A stream that is a large bufio.Reader would be taken as it is, and what it holds would count as seen.
	r := bufio.NewReaderSize(struct{ io.Reader }{stream}, probeWindow)
	for {
		if _, err := r.Peek(r.Buffered() + 1); err != nil {
			return nil, nil, err
		}
		flowing()
		seen, _ := r.Peek(r.Buffered())
		if format, start := formatOf(seen); format != nil {
			_, err := r.Discard(start)
			return format, r, err
		}
		if len(seen) == probeWindow {
			_, _ = r.Discard(probeWindow / 2) // it is in the buffer
		}
	}
}

func formatOf(seen []byte) (format *C.AVInputFormat, start int) {
	if bytes.HasPrefix(seen, []byte(photo.JPEGStart)) { // which FFmpeg would take for one picture
		return mjpeg(), 0
	}
	if format := probe(seen); format != nil {
		return format, 0
	}
	bare := bytes.HasPrefix(seen, []byte(startCode)) || bytes.HasPrefix(seen, []byte("\x00"+startCode))
	if !bare && len(seen) < containerBytes {
		return nil, 0
	}
	if at := bytes.LastIndex(seen, []byte(jpegEnd+photo.JPEGStart)); at >= 0 && !bare {
		if next := seen[at+len(jpegEnd):]; isJPEG(next) { // H.264 may hold those bytes by chance
			return mjpeg(), at + len(jpegEnd)
		}
	}
	for _, set := range parameterSets {
		if at := bytes.LastIndex(seen, []byte(set)); at > 0 {
			if format := probe(seen[at:]); format != nil {
				return format, at
			}
		}
	}
	return nil, 0
}

func isJPEG(data []byte) bool {
	_, err := jpeg.DecodeConfig(bytes.NewReader(data))
	return err == nil
}

func mjpeg() *C.AVInputFormat {
	name := C.CString("mjpeg")
	defer C.free(unsafe.Pointer(name))
	return C.av_find_input_format(name)
}

func probe(data []byte) *C.AVInputFormat {
	return C.glue_probe((*C.uint8_t)(unsafe.SliceData(data)), C.int(len(data)))
}
