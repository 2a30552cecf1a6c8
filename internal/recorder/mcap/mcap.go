// Package mcap writes and reads the part of the MCAP container format
// (mcap.dev/spec) that recordings use: zstd chunks of messages, with indexes.
package mcap

import (
	"encoding/binary"
	"maps"
	"slices"
)

const magic = "\x89MCAP0\r\n"

const (
	opHeader        = 0x01
	opFooter        = 0x02
	opSchema        = 0x03
	opChannel       = 0x04
	opMessage       = 0x05
	opChunk         = 0x06
	opMessageIndex  = 0x07
	opChunkIndex    = 0x08
	opStatistics    = 0x0B
	opMetadata      = 0x0C
	opMetadataIndex = 0x0D
	opSummaryOffset = 0x0E
	opDataEnd       = 0x0F
)

const (
	framing      = 9  // an opcode and a length
	footerBody   = 20 // two offsets and a CRC
	messageFront = 22 // a channel, a sequence number and two times

	// MaxChunk bounds a chunk's uncompressed size, and so a reader's memory.
	MaxChunk = 128 << 20
	// maxDeclarations bounds the schemas and channels that a reader keeps.
	maxDeclarations = 64 << 20
)

// Schema is a JSON Schema and its name.
type Schema struct {
	Name string
	Data []byte
}

// Channel is a stream of JSON messages.
type Channel struct {
	Topic    string
	Schema   *Schema // may be nil
	Metadata map[string]string
}

// Message is one JSON object on a channel.
type Message struct {
	Channel  *Channel
	Sequence uint32
	Time     uint64 // nanoseconds since 1970
	Data     []byte
}

var le = binary.LittleEndian

// record appends a framed record whose body is appended by fill.
func record(b []byte, op byte, fill func([]byte) []byte) []byte {
	start := len(b) + framing
	b = fill(le.AppendUint64(append(b, op), 0))
	le.PutUint64(b[start-8:], uint64(len(b)-start))
	return b
}

// counted appends what fill appends, after a count of its bytes.
func counted(b []byte, fill func([]byte) []byte) []byte {
	start := len(b) + 4
	b = fill(le.AppendUint32(b, 0))
	le.PutUint32(b[start-4:], uint32(len(b)-start))
	return b
}

func appendText(b []byte, s string) []byte {
	return append(le.AppendUint32(b, uint32(len(s))), s...)
}

func appendTexts(b []byte, m map[string]string) []byte {
	return counted(b, func(b []byte) []byte {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			b = appendText(appendText(b, key), m[key])
		}
		return b
	})
}

func appendNumbers(b []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		b = le.AppendUint64(b, n)
	}
	return b
}

// fields reads a record's body. Once a field runs past the end, short is set
// and every later field is empty.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) take(n uint64) []byte {
	if f.short || n > uint64(len(f.rest)) {
		f.short, f.rest = true, nil
		return nil
	}
	taken := f.rest[:n:n]
	f.rest = f.rest[n:]
	return taken
}

func (f *fields) number(width uint64) uint64 {
	var padded [8]byte
	copy(padded[:], f.take(width))
	return le.Uint64(padded[:])
}

func (f *fields) bytes() []byte { return f.take(f.number(4)) }
func (f *fields) text() string  { return string(f.bytes()) }

func (f *fields) texts() map[string]string {
	entries := fields{rest: f.bytes()}
	m := map[string]string{}
	for len(entries.rest) > 0 {
		key := entries.text()
		m[key] = entries.text()
	}
	f.short = f.short || entries.short
	return m
}
