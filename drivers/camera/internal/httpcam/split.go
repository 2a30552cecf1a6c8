package httpcam

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/cognet-robot/cognet/internal/host/photo"
)

// The JPEG markers that matter here. Each follows a byte 0xFF.
const (
	firstSegment = 0xC0
	firstRestart = 0xD0
	lastRestart  = 0xD7
	startOfImage = 0xD8
	endOfImage   = 0xD9
)

// nextPicture cuts the next JPEG or PNG out of a stream by the picture's own
// structure. Cameras get boundaries and lengths wrong in every way, so it uses
// neither. It returns as soon as the picture ends, without waiting for the next.
// Room is how many bytes a JPEG is expected to take.
func nextPicture(r *bufio.Reader, room int) ([]byte, error) {
	for range photo.MaxBytes {
		start, err := r.Peek(3)
		if err != nil {
			return nil, err
		}
		switch string(start) {
		case photo.JPEGStart:
			return readJPEG(r, room)
		case photo.PNGStart[:3]:
			return readPNG(r)
		}
		_, _ = r.Discard(1) // it is in the buffer
	}
	return nil, photo.ErrTooLarge
}

// readJPEG passes over each segment whole, since one may hold a thumbnail with
// markers of its own. What it returns may be cut short.
func readJPEG(r *bufio.Reader, room int) ([]byte, error) {
	var out bytes.Buffer
	out.Grow(room)
	err := move(&out, r, 2)
	for err == nil && out.Len() <= photo.MaxBytes {
		var ahead []byte
		if ahead, err = r.Peek(max(2, r.Buffered())); err != nil {
			break
		}
		take := 2
		switch marker := ahead[1]; {
		case ahead[0] != 0xFF, marker == 0:
			take = codedRun(ahead)
		case marker == 0xFF: // padding
			take = 1
		case marker == endOfImage:
			err = move(&out, r, 2)
			return out.Bytes(), err
		case marker == startOfImage: // the next one, so this one lacks its end
			return beforeBoundary(out.Bytes()), nil
		case marker >= firstSegment && (marker < firstRestart || marker > lastRestart):
			if ahead, err = r.Peek(4); err != nil {
				continue
			}
			take += int(binary.BigEndian.Uint16(ahead[2:]))
		}
		err = move(&out, r, take)
	}
	if err == nil {
		return nil, photo.ErrTooLarge
	} else if errors.Is(err, io.EOF) {
		_, _ = out.ReadFrom(r) // the last few bytes
		return out.Bytes(), nil
	}
	return nil, err
}

// codedRun counts the bytes before the first that may start a marker. In coded pixels, 0xFF is followed by zero.
func codedRun(data []byte) int {
	for at := 0; ; at += 2 {
		i := bytes.IndexByte(data[at:], 0xFF)
		if i < 0 {
			return len(data)
		}
		if at += i; at+1 == len(data) || data[at+1] != 0 {
			return at
		}
	}
}

// move is io.CopyN, without its cost for the many short runs between markers.
func move(to *bytes.Buffer, from *bufio.Reader, n int) error {
	if n > from.Buffered() {
		_, err := io.CopyN(to, from, int64(n))
		return err
	}
	run, _ := from.Peek(n)
	to.Write(run)
	_, err := from.Discard(n)
	return err
}

func beforeBoundary(data []byte) []byte {
	if end := bytes.LastIndex(data, []byte("\n--")); end >= 0 {
		return bytes.TrimSuffix(data[:end], []byte("\r"))
	}
	return data
}

func readPNG(r *bufio.Reader) ([]byte, error) {
	const framing = 12 // a chunk's length, name and checksum
	var out bytes.Buffer
	if err := move(&out, r, len(photo.PNGStart)); err != nil || out.String() != photo.PNGStart {
		return out.Bytes(), err
	}
	for last := false; !last; {
		head, err := r.Peek(8)
		if err != nil {
			return nil, err
		}
		size := int64(binary.BigEndian.Uint32(head)) + framing
		if int64(out.Len())+size > photo.MaxBytes {
			return nil, photo.ErrTooLarge
		}
		last = string(head[4:]) == "IEND"
		if err := move(&out, r, int(size)); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}
