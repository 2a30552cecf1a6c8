package record

import (
	"bytes"
	"io"
	"os"
	"time"
)

// blockSize is the unit in which a file system writes.
const blockSize = 4 << 10

// piece is part of a file, and ends after a chunk or with the file.
type piece struct {
	file  *file
	data  []byte
	last  uint64 // the last tick that it completes
	final bool
	since time.Duration
}

// file is one recording. The encoder writes to it in memory, and sends what it
// has written to the disk in pieces.
type file struct {
	disk    *disk
	created time.Time

	// Only the encoder's task uses these.
	unsent   []byte
	sent     int64 // bytes
	lastSent uint64

	// Only the disk's task uses these.
	handle      *os.File
	out         io.Writer
	syncer      syncer // nil if the file is not synced
	size        Size
	reserved    Size // how far the file's blocks have been asked for
	lastWritten uint64
	lastSynced  uint64
	failed      bool
}

type syncer interface{ Sync() error }

func (f *file) Write(b []byte) (int, error) {
	f.unsent = append(f.unsent, b...)
	return len(b), nil
}

// send hands the disk what has been written, of which the last canWait bytes hold no tick.
// A block that is synced half full is written again at the next sync, so if keeping
// back some of those bytes lets the piece end with a block, they go with the next.
func (f *file) send(last uint64, canWait int) {
	length := len(f.unsent)
	if over := int((f.sent + int64(length)) % blockSize); over <= canWait {
		length -= over
	}
	if length > 0 {
		f.queue(length, last, false)
	}
}

func (f *file) end(last uint64) { f.queue(len(f.unsent), last, true) }

func (f *file) abandon() {
	f.unsent = nil
	f.end(f.lastSent)
}

func (f *file) queue(length int, last uint64, final bool) {
	d := f.disk
	d.mu.Lock()
	d.queue = append(d.queue, piece{f, f.unsent[:length], last, final, d.clock.Now()})
	d.queued += length
	d.mu.Unlock()
	f.unsent, f.sent, f.lastSent = bytes.Clone(f.unsent[length:]), f.sent+int64(length), last
	d.wake.Notify()
}

func (f *file) sync() error {
	if f.syncer != nil {
		if err := f.syncer.Sync(); err != nil {
			return err
		}
	}
	f.lastSynced = f.lastWritten
	return nil
}
