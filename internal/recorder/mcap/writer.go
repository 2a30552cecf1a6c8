package mcap

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// compressor is shared by all writers. A small window keeps it near 1 MB, and
// loses nothing, because messages repeat from one tick to the next. Coding even
// what has no repeats takes back the third that base64 adds to a JPEG.
var compressor = sync.OnceValues(func() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(128<<10),
		zstd.WithLowerEncoderMem(true), zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1), zstd.WithAllLitEntropyCompression(true))
})

// Writer writes one file. Messages gather in memory until Flush. After an
// error nothing more is written, and Flush and Close return that error.
type Writer struct {
	out  io.Writer
	size uint64
	crc  uint32
	err  error

	indexes int // how many of the last bytes written are message indexes

	schemas  map[*Schema]uint16
	channels map[*Channel]*channelState
	byID     []*channelState

	chunk       []byte // the open chunk's records
	scratch     []byte
	chunkStart  uint64 // the time of the open chunk's first message
	chunkHolds  int
	first, last uint64 // the times of the file's first and last message
	summary     summary
}

type channelState struct {
	id       uint16
	messages uint64
	index    []byte // entries for the open chunk
}

// NewWriter starts a file. The library names the program that wrote it.
func NewWriter(out io.Writer, library string) *Writer {
	w := &Writer{out: out, schemas: map[*Schema]uint16{}, channels: map[*Channel]*channelState{}}
	w.write(record([]byte(magic), opHeader, func(b []byte) []byte { return appendText(appendText(b, ""), library) }))
	return w
}

// Size is the number of bytes that have been written out.
func (w *Writer) Size() int64 { return int64(w.size) }

// Indexes is how many of the last bytes that were written out are message indexes.
// A file that is cut among them loses no message.
func (w *Writer) Indexes() int { return w.indexes }

// Pending is the uncompressed size of the open chunk.
func (w *Writer) Pending() int { return len(w.chunk) }

// Write adds a message to the open chunk. Channels and schemas are told apart
// by address, and declared when first used. Indexed readers sort by time, so a
// message is never dated before the one ahead of it.
func (w *Writer) Write(m Message) {
	channel := w.channels[m.Channel]
	if channel == nil {
		channel = w.declare(m.Channel)
	}
	if size := len(w.chunk) + framing + messageFront + len(m.Data); size > MaxChunk {
		w.fail(fmt.Errorf("%s makes a chunk of %d bytes, and the limit is %d", m.Channel.Topic, size, MaxChunk))
	}
	if w.err != nil {
		return
	}
	w.last = max(w.last, m.Time)
	if w.summary.messages == 0 {
		w.first = w.last
	}
	if w.chunkHolds == 0 {
		w.chunkStart = w.last
	}
	w.summary.messages++
	w.chunkHolds++
	channel.messages++
	channel.index = le.AppendUint64(le.AppendUint64(channel.index, w.last), uint64(len(w.chunk)))

	b := le.AppendUint64(append(w.chunk, opMessage), uint64(messageFront+len(m.Data)))
	b = le.AppendUint32(le.AppendUint16(b, channel.id), m.Sequence)
	w.chunk = append(le.AppendUint64(le.AppendUint64(b, w.last), w.last), m.Data...)
}

func (w *Writer) declare(c *Channel) *channelState {
	if len(w.byID) == math.MaxUint16 {
		w.fail(errors.New("a file holds at most 65535 channels"))
		return nil
	}
	schema, known := w.schemas[c.Schema]
	if !known && c.Schema != nil {
		schema = uint16(len(w.schemas) + 1)
		w.schemas[c.Schema] = schema
		w.declaration(&w.summary.schemas, opSchema, func(b []byte) []byte {
			b = appendText(appendText(le.AppendUint16(b, schema), c.Schema.Name), "jsonschema")
			return appendText(b, string(c.Schema.Data))
		})
	}
	channel := &channelState{id: uint16(len(w.byID) + 1)}
	w.channels[c], w.byID = channel, append(w.byID, channel)
	w.declaration(&w.summary.channels, opChannel, func(b []byte) []byte {
		b = le.AppendUint16(le.AppendUint16(b, channel.id), schema)
		return appendTexts(appendText(appendText(b, c.Topic), "json"), c.Metadata)
	})
	return channel
}

// declaration puts one record in both the open chunk and a group of the summary.
func (w *Writer) declaration(group *[]byte, op byte, fill func([]byte) []byte) {
	start := len(*group)
	*group = record(*group, op, fill)
	w.chunk = append(w.chunk, (*group)[start:]...)
}

// Metadata writes named key-value pairs, for tools that describe a file.
func (w *Writer) Metadata(name string, values map[string]string) {
	data := record(nil, opMetadata, func(b []byte) []byte { return appendTexts(appendText(b, name), values) })
	w.summary.metadataCount++
	w.summary.metadata = record(w.summary.metadata, opMetadataIndex, func(b []byte) []byte {
		return appendText(appendNumbers(b, w.size, uint64(len(data))), name)
	})
	w.write(data)
}

// Flush compresses the open chunk and writes it, with its indexes, in one call.
func (w *Writer) Flush() error {
	if w.chunkHolds == 0 || w.err != nil {
		return w.err
	}
	encoder, err := compressor()
	if err != nil {
		return err
	}
	var compressed uint64
	out := record(w.scratch[:0], opChunk, func(b []byte) []byte {
		b = appendNumbers(b, w.chunkStart, w.last, uint64(len(w.chunk)))
		b = le.AppendUint64(appendText(le.AppendUint32(b, crc32.ChecksumIEEE(w.chunk)), "zstd"), 0)
		start := len(b)
		b = encoder.EncodeAll(w.chunk, b)
		compressed = uint64(len(b) - start)
		le.PutUint64(b[start-8:], compressed)
		return b
	})
	length := uint64(len(out))
	w.summary.chunkCount++
	w.summary.chunks = record(w.summary.chunks, opChunkIndex, func(b []byte) []byte {
		b = counted(appendNumbers(b, w.chunkStart, w.last, w.size, length), func(offsets []byte) []byte {
			for _, channel := range w.byID {
				if len(channel.index) > 0 {
					offsets = le.AppendUint64(le.AppendUint16(offsets, channel.id), w.size+uint64(len(out)))
					out = channel.moveIndex(out)
				}
			}
			return offsets
		})
		b = appendText(le.AppendUint64(b, uint64(len(out))-length), "zstd")
		return appendNumbers(b, compressed, uint64(len(w.chunk)))
	})
	w.write(out)
	w.indexes = len(out) - int(length)
	w.scratch, w.chunk, w.chunkHolds = out, w.chunk[:0], 0
	return w.err
}

// moveIndex appends the channel's MessageIndex record and starts a new one.
func (c *channelState) moveIndex(b []byte) []byte {
	b = record(b, opMessageIndex, func(b []byte) []byte {
		return append(le.AppendUint32(le.AppendUint16(b, c.id), uint32(len(c.index))), c.index...)
	})
	c.index = c.index[:0]
	return b
}

func (w *Writer) write(b []byte) {
	if w.err != nil {
		return
	}
	_, w.err = w.out.Write(b)
	w.size, w.indexes = w.size+uint64(len(b)), 0
	w.crc = crc32.Update(w.crc, crc32.IEEETable, b)
}

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}
