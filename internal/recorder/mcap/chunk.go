package mcap

import (
	"bytes"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"
)

const (
	chunkFront      = 32 // two times, a size, a CRC and the length of the compression's name
	longestEncoding = 16
	largestWindow   = 8 << 20
)

// loadChunk decompresses and checks a chunk. The buffer grows with the bytes
// that really come out, so no length in the file decides an allocation.
func (r *Reader) loadChunk(length int64) error {
	end := r.in.offset + length
	front, err := r.read(chunkFront)
	if err != nil {
		return err
	}
	front.take(16)
	size, crc, nameLength := front.number(8), uint32(front.number(4)), front.number(4)
	if size > MaxChunk || nameLength > longestEncoding {
		return r.damage("a chunk claims an impossible size")
	}
	if front, err = r.read(int(nameLength) + 8); err != nil {
		return err
	}
	compression, stored := string(front.take(nameLength)), front.number(8)
	if left := end - r.in.offset; left < 0 || stored > uint64(left) {
		return r.damage("a chunk claims more bytes than it has")
	}
	records, err := r.decompress(compression, io.LimitReader(&r.in, int64(stored)))
	if err != nil {
		return err
	}
	buffer := bytes.NewBuffer(r.buffer[:0])
	_, err = buffer.ReadFrom(io.LimitReader(records, int64(size)+1))
	r.buffer = buffer.Bytes()
	if err != nil || uint64(len(r.buffer)) != size || crc != 0 && crc32.ChecksumIEEE(r.buffer) != crc {
		return r.damage("a chunk is corrupt: it does not match its size and checksum")
	}
	r.chunk = fields{rest: r.buffer}
	return r.skip(end - r.in.offset)
}

func (r *Reader) decompress(compression string, stored io.Reader) (io.Reader, error) {
	var err error
	switch {
	case compression == "":
		return stored, nil
	case compression != "zstd":
		return nil, r.damage("a chunk is compressed with %q, and only zstd is supported", compression)
	case r.decompressor == nil:
		// With a concurrency of 1 the decoder starts no goroutine and needs no Close.
		r.decompressor, err = zstd.NewReader(stored, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	default:
		err = r.decompressor.Reset(stored)
	}
	return r.decompressor, r.readFailure(err)
}
