package mcap

import (
	"bufio"
	"errors"
	"io"
)

// SoFar turns the first size bytes of a file that is still being written into a whole
// file: its complete records, and then an end without an index. It decodes no chunk.
func SoFar(file io.ReaderAt, size int64) (*io.SectionReader, error) {
	length, err := completeData(io.NewSectionReader(file, 0, size))
	if err != nil {
		return nil, err
	}
	const notComputed = 0 // as a checksum
	end := record(nil, opDataEnd, func(b []byte) []byte { return le.AppendUint32(b, notComputed) })
	end = record(end, opFooter, func(b []byte) []byte { return le.AppendUint32(appendNumbers(b, 0, 0), notComputed) })
	end = append(end, magic...)
	return io.NewSectionReader(splicedReader{file, length, end}, 0, length+int64(len(end))), nil
}

// completeData returns where the last complete record of the data ends. It leaves out
// the last chunk's message indexes, since a chunk must have all of them or none.
func completeData(file *io.SectionReader) (int64, error) {
	if file.Size() < int64(len(magic)) {
		return 0, errors.New("nothing has been written to it yet")
	}
	in, head := bufio.NewReaderSize(file, 64<<10), make([]byte, framing)
	at, skip, end := int64(0), int64(len(magic)), int64(len(magic))
	for {
		if _, err := in.Discard(int(skip)); err != nil {
			return 0, err
		}
		at += skip
		left := file.Size() - at - framing
		if left < 0 {
			return end, nil
		}
		if _, err := io.ReadFull(in, head); err != nil {
			return 0, err
		}
		length := le.Uint64(head[1:])
		if head[0] == 0 || head[0] == opDataEnd || length > uint64(min(left, 2*MaxChunk)) {
			return end, nil
		}
		at, skip = at+framing, int64(length)
		if head[0] != opMessageIndex {
			end = at + skip
		}
	}
}

// splicedReader reads the start of a file, and then other bytes. It must not be asked for any beyond those.
type splicedReader struct {
	start  io.ReaderAt
	length int64
	end    []byte
}

func (w splicedReader) ReadAt(b []byte, offset int64) (n int, err error) {
	if offset < w.length {
		n, err = w.start.ReadAt(b[:min(int64(len(b)), w.length-offset)], offset)
		if err != nil || n == len(b) {
			return n, err
		}
	}
	return n + copy(b[n:], w.end[offset+int64(n)-w.length:]), nil
}
