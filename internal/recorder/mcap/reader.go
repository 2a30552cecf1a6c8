package mcap

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"
)

// Damage says where a file stops being readable. Every message before it
// passed its checksum.
type Damage struct {
	Offset int64
	Cause  string
	// CutShort says that the file only ends too soon, as one that is being written does.
	CutShort bool
}

func (d *Damage) Error() string { return fmt.Sprintf("at byte %d %s", d.Offset, d.Cause) }

// Reader reads messages in file order. It needs no index, so a file that was
// cut short reads like any other, and it holds one chunk at a time.
type Reader struct {
	in   source
	size int64
	at   int64 // where the record being read starts
	err  error

	decompressor *zstd.Decoder
	buffer       []byte
	chunk        fields // what is left of the current chunk

	schemas  map[uint16]*Schema
	channels map[uint16]*Channel
	declared int
}

// source counts and checksums all that is read through it.
type source struct {
	buffered *bufio.Reader
	offset   int64
	crc      uint32
}

func (s *source) Read(b []byte) (int, error) {
	n, err := s.buffered.Read(b)
	s.offset += int64(n)
	s.crc = crc32.Update(s.crc, crc32.IEEETable, b[:n])
	return n, err
}

// NewReader reads the first size bytes of in.
func NewReader(in io.Reader, size int64) *Reader {
	return &Reader{
		in:       source{buffered: bufio.NewReaderSize(io.LimitReader(in, size), 32<<10)},
		size:     size,
		schemas:  map[uint16]*Schema{},
		channels: map[uint16]*Channel{},
	}
}

// Offset is where the chunk that holds the last message starts.
func (r *Reader) Offset() int64 { return r.at }

// Next returns the next message, whose data lasts until the next call. The
// error is io.EOF at the end of a whole file, and otherwise a *Damage.
func (r *Reader) Next() (Message, error) {
	for r.err == nil {
		if len(r.chunk.rest) == 0 {
			r.err = r.nextChunk()
			continue
		}
		op := r.chunk.number(1)
		body := fields{rest: r.chunk.take(r.chunk.number(8))}
		switch {
		case r.chunk.short:
			r.err = r.damage("a record runs past the end of its chunk")
		case op == opSchema || op == opChannel:
			r.err = r.declare(op, body)
		case op == opMessage:
			m := Message{Channel: r.channels[uint16(body.number(2))], Sequence: uint32(body.number(4)), Time: body.number(8)}
			body.take(8)
			m.Data = body.rest
			if !body.short && m.Channel != nil {
				return m, nil
			}
			r.err = r.damage("a message is on a channel that was never declared")
		}
	}
	return Message{}, r.err
}

func (r *Reader) declare(op uint64, body fields) error {
	// Small records cost more in memory than in the file.
	const overhead = 256
	r.declared += len(body.rest) + overhead
	if r.declared > maxDeclarations {
		return r.damage("the schemas and channels take more than %d bytes", maxDeclarations)
	}
	id := uint16(body.number(2))
	if op == opSchema {
		name, _ := body.text(), body.text()
		r.schemas[id] = &Schema{Name: name, Data: []byte(body.text())}
	} else {
		schema, topic, _ := r.schemas[uint16(body.number(2))], body.text(), body.text()
		r.channels[id] = &Channel{Topic: topic, Schema: schema, Metadata: body.texts()}
	}
	if body.short {
		return r.damage("a schema or channel is shorter than its fields")
	}
	return nil
}

// nextChunk loads the next chunk, or checks the end of the file.
func (r *Reader) nextChunk() error {
	if r.in.offset == 0 {
		if err := r.expectMagic("the file does not start like an MCAP file"); err != nil {
			return err
		}
	}
	for {
		crc := r.in.crc
		op, length, err := r.frame()
		switch {
		case err != nil:
			return err
		case op == opChunk:
			return r.loadChunk(length)
		case op == opDataEnd:
			return r.checkEnd(length, crc)
		case op == opSchema || op == opChannel || op == opMessage || op == opFooter:
			return r.damage("there is a record that does not belong between chunks")
		}
		if err := r.skip(length); err != nil {
			return err
		}
	}
}

// frame reads an opcode and a length that the file has room for.
func (r *Reader) frame() (op byte, length int64, err error) {
	r.at = r.in.offset
	head, err := r.read(framing)
	if err != nil {
		return 0, 0, err
	}
	op, claimed := byte(head.number(1)), head.number(8)
	if op == 0 {
		return 0, 0, r.damage("there are zeros where a record should start, as a power cut can leave")
	}
	if left := r.size - r.in.offset; claimed > uint64(left) {
		return 0, 0, r.cutShort(fmt.Sprintf(": a record needs %d bytes and %d are left", claimed, left))
	}
	return op, int64(claimed), nil
}

// checkEnd checks the checksums of the data and of the summary, which cover
// every byte that the chunks' own do not.
func (r *Reader) checkEnd(length int64, dataCRC uint32) error {
	if err := r.expectCRC(dataCRC, "the data before it fails its checksum, outside the chunks"); err != nil {
		return err
	}
	if length != 4 {
		return r.damage("the record that ends the data has the wrong length")
	}
	r.in.crc = 0
	for {
		op, length, err := r.frame()
		if err != nil {
			return err
		}
		if op == opFooter && length == footerBody {
			break
		}
		if err := r.skip(length); err != nil {
			return err
		}
	}
	if err := r.skip(footerBody - 4); err != nil {
		return err
	}
	if err := r.expectCRC(r.in.crc, "the index fails its checksum"); err != nil {
		return err
	}
	if err := r.expectMagic("the file does not end like an MCAP file"); err != nil {
		return err
	}
	return io.EOF
}

func (r *Reader) expectCRC(want uint32, otherwise string) error {
	field, err := r.read(4)
	if stored := uint32(field.number(4)); err == nil && stored != 0 && stored != want {
		return r.damage("%s", otherwise)
	}
	return err
}

func (r *Reader) expectMagic(otherwise string) error {
	field, err := r.read(len(magic))
	if err == nil && string(field.rest) != magic {
		return r.damage("%s", otherwise)
	}
	return err
}

// read is for fixed, small sizes only.
func (r *Reader) read(n int) (fields, error) {
	b := make([]byte, n)
	_, err := io.ReadFull(&r.in, b)
	return fields{rest: b}, r.readFailure(err)
}

func (r *Reader) skip(n int64) error {
	_, err := io.CopyN(io.Discard, &r.in, n)
	return r.readFailure(err)
}

func (r *Reader) readFailure(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return r.cutShort("")
	}
	return r.damage("the file cannot be read: %v", err)
}

func (r *Reader) cutShort(detail string) error {
	return &Damage{Offset: r.at, Cause: "the file is cut short" + detail, CutShort: true}
}

func (r *Reader) damage(format string, args ...any) error {
	return &Damage{Offset: r.at, Cause: fmt.Sprintf(format, args...)}
}
