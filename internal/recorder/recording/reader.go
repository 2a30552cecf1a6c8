package recording

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/stored"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// maxMutationRows bounds what a reader gathers for one mutation.
const maxMutationRows = 1 << 16

// Event is one thing that a recording tells. Its Kind says which of the last
// fields is set.
type Event struct {
	Kind Kind
	Tick Tick // the tick in progress, or else the last

	Row      Row // its value lasts until the next event
	Snapshot *Snapshot
	Gap      *Gap
	Landing  *Landing
	Failure  *Failure
	Mutation *Mutation
	Change   *Change
	Switch   *Switch
	Force    *Force
	Tuning   *Tuning
	Entry    *wire.Entry
}

// Reader reads a file once, from start to end, one chunk at a time.
type Reader struct {
	Header Header

	name   string
	file   *mcap.Reader
	closer io.Closer
	err    error // io.EOF after a whole file
	chunks uint64
	topics map[*mcap.Channel]source
	event  Event
	begun  bool // a snapshot has been read
	copyTo *copier
	video  videoJoiner
	device string // whose Captured events are wanted

	growing bool // a recorder had the file open when this did
	implied restorer
}

// source is what a channel's metadata says.
type source struct {
	kind Kind
	row  Row
	kept *topicMemory // nil unless implied writes may follow from its messages
}

// Open opens a recording and reads its header.
func Open(path string) (*Reader, error) { return open(path, nil) }

func open(path string, copyTo *copier) (*Reader, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file: name one .mcap recording", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	growing := stored.BeingWritten(file)
	if latest, err := file.Stat(); err == nil { // its recorder may have finished it just now
		info = latest
	}
	r, err := newReader(path, file, info.Size(), copyTo)
	if growing && isCutShort(err) {
		err = fmt.Errorf("%s is still being written, and holds nothing yet: try again in a second", path)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	r.closer, r.growing = file, growing
	return r, nil
}

func isCutShort(err error) bool {
	damage, is := errors.AsType[*mcap.Damage](err)
	return is && damage.CutShort
}

func newReader(name string, in io.Reader, size int64, copyTo *copier) (*Reader, error) {
	r := &Reader{name: name, file: mcap.NewReader(in, size), topics: map[*mcap.Channel]source{}, copyTo: copyTo}
	r.implied = restorer{topics: map[int]*topicMemory{}, filters: map[Entity]*filterHistory{}}
	m, from, ok := r.message()
	switch {
	case !ok && !errors.Is(r.err, io.EOF):
		return nil, fmt.Errorf("%s holds nothing that can be read: %w", name, r.err)
	case from.kind != headerKind || json.Unmarshal(m.Data, &r.Header) != nil && r.Header.Format <= Format:
		return nil, fmt.Errorf("%s is an MCAP file, but not a recording as cognet wrote it", name)
	case r.Header.Format > Format:
		return nil, fmt.Errorf("%s has format %d, and this build reads up to %d: use cognet %s or later", name, r.Header.Format, Format, r.Header.Version)
	}
	r.implied.madeBy = r.Header.Version
	return r, nil
}

// Close releases the file.
func (r *Reader) Close() error { return r.closer.Close() }

// Damage says why the events ended before the file should have, or is nil.
func (r *Reader) Damage() error {
	if r.err == nil || errors.Is(r.err, io.EOF) {
		return nil
	}
	if r.growing && isCutShort(r.err) {
		return fmt.Errorf("%s is still being written, and so far ends with tick %d", r.name, r.event.Tick.Number)
	}
	return fmt.Errorf("%s is good up to tick %d, but %w", r.name, r.event.Tick.Number, r.err)
}

// Events visits what happened, starting with a snapshot or the gap before it.
// The Event is reused from one to the next. Ask for Damage afterwards.
func (r *Reader) Events() iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		for r.next() && yield(&r.event) { //nolint:revive // the condition does it all
		}
	}
}

// next fills the event, and reports whether there was one.
func (r *Reader) next() bool {
	for r.err == nil {
		entry := r.implied.next()
		if entry != nextMessage && entry != nextIsEcho {
			row, err := r.implied.restore(entry)
			if err != nil {
				r.refuse("the message of that tick makes no sense: %v", err)
			}
			r.event.Kind, r.event.Row = Wrote, row
			return err == nil
		}
		m, from, ok := r.message()
		if !ok {
			break
		}
		if entry == nextIsEcho {
			continue
		}
		known, err := r.decode(m, from)
		if err != nil {
			r.refuse("a message on %s makes no sense: %v", m.Channel.Topic, err)
			return false
		}
		if known {
			return true
		}
	}
	if len(r.implied.order) > 0 {
		r.refuse("that tick lacks some of its messages")
	}
	return false
}

// message returns the next message that is not a chunk's mark.
func (r *Reader) message() (m mcap.Message, from source, ok bool) {
	for r.err == nil {
		if m, r.err = r.file.Next(); r.err != nil {
			break
		}
		if from, ok = r.topics[m.Channel]; !ok {
			about := m.Channel.Metadata
			from = source{kind: Kind(about["kind"]), row: Row{Writer: about["writer"], Component: about["component"], Entity: Entity(about["entity"])}}
			from.kept = r.implied.declare(about, from.row)
			r.topics[m.Channel] = from
		}
		if from.kept != nil {
			from.kept.remember(m.Data)
		}
		if from.kind == chunkKind {
			var mark chunkMark
			r.chunks++
			if json.Unmarshal(m.Data, &mark) != nil || mark.Number != r.chunks {
				r.refuse("chunk %d is missing", r.chunks)
				break
			}
		}
		if r.copyTo != nil {
			r.copyTo.copy(m, from.kind)
		}
		if from.kind != chunkKind {
			return r.video.join(m, from), from, true
		}
	}
	return mcap.Message{}, source{}, false
}

func (r *Reader) refuse(format string, args ...any) {
	if r.err == nil || errors.Is(r.err, io.EOF) {
		r.err = &mcap.Damage{Offset: r.file.Offset(), Cause: fmt.Sprintf(format, args...)}
	}
}
