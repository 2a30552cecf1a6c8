package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// maxMutationRows bounds what a reader gathers for one mutation.
const maxMutationRows = 1 << 16

// Event is one thing that a recording tells. Its Kind says which of the last
// fields is set.
type Event struct {
	Kind Kind
	Tick Tick      // the tick in progress, or else the last
	Wall time.Time // that tick's time of day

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

	implied restorer
}

// source is what a channel's metadata says.
type source struct {
	kind Kind
	row  Row
	kept *remembered // nil unless implied writes may follow from its messages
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
	r, err := newReader(path, file, info.Size(), copyTo)
	if err != nil {
		file.Close()
		return nil, err
	}
	r.closer = file
	return r, nil
}

func newReader(name string, in io.Reader, size int64, copyTo *copier) (*Reader, error) {
	r := &Reader{name: name, file: mcap.NewReader(in, size), topics: map[*mcap.Channel]source{}, copyTo: copyTo}
	r.implied = restorer{topics: map[int]*remembered{}, filters: map[Entity]*filterHistory{}}
	m, from, ok := r.message()
	switch {
	case !ok && !errors.Is(r.err, io.EOF):
		return nil, fmt.Errorf("%s holds nothing that can be read: %w", name, r.err)
	case from.kind != headerKind || json.Unmarshal(m.Data, &r.Header) != nil && r.Header.Format <= Format:
		return nil, fmt.Errorf("%s is an MCAP file, but not a recording as cognet wrote it", name)
	case r.Header.Format > Format:
		return nil, fmt.Errorf("%s has format %d, and this build reads up to %d: use cognet %s or later", name, r.Header.Format, Format, r.Header.Version)
	}
	return r, nil
}

// Close releases the file.
func (r *Reader) Close() error { return r.closer.Close() }

// Damage says why the events ended before the file should have, or is nil.
func (r *Reader) Damage() error {
	if r.err == nil || errors.Is(r.err, io.EOF) {
		return nil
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
		row, implied, err := r.implied.next(r.Header.Version)
		if err != nil {
			r.refuse("the message of that tick makes no sense: %v", err)
			return false
		}
		if implied {
			r.event.Kind, r.event.Row = Wrote, row
			return true
		}
		m, from, ok := r.message()
		if !ok {
			break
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

// decode fills the event, unless the message is of a kind that tells nothing new.
func (r *Reader) decode(m mcap.Message, from source) (known bool, err error) {
	e := &r.event
	if from.kind != "" && from.kind != Snapped && from.kind != Skipped && !r.begun {
		return false, errors.New("no snapshot comes before it")
	}
	e.Kind = from.kind
	switch e.Kind {
	case Wrote, rowKind:
		e.Kind = Wrote
		e.Row, err = rowOf(m, from)
	case Ticked:
		err = r.decodeTick(m)
	case Snapped:
		if err = decodeInto(m, &e.Snapshot); err == nil {
			r.video.joinSnapshot(e.Snapshot)
			r.begun, e.Tick, e.Wall = true, Tick{Number: e.Snapshot.Tick, Time: e.Snapshot.Time}, wallOf(m)
		}
	case Skipped:
		r.begun, r.implied.order = false, nil
		err = decodeInto(m, &e.Gap)
	case Landed:
		err = decodeInto(m, &e.Landing)
	case Failed:
		err = decodeInto(m, &e.Failure)
	case Mutated:
		err = r.decodeMutation(m)
	case Changed:
		err = decodeInto(m, &e.Change)
	case Switched:
		err = decodeInto(m, &e.Switch)
	case Forced:
		err = decodeInto(m, &e.Force)
	case Tuned:
		err = decodeInto(m, &e.Tuning)
	case Captured:
		if r.device == "" || string(from.row.Entity) != r.device {
			return false, nil
		}
		e.Entry, err = wire.Decode(m.Data)
	default:
		return false, nil
	}
	return true, err
}

func decodeInto[T any](m mcap.Message, field **T) error {
	*field = new(T)
	return json.Unmarshal(m.Data, *field)
}

func wallOf(m mcap.Message) time.Time { return time.Unix(0, int64(m.Time)).UTC() }

func rowOf(m mcap.Message, from source) (Row, error) {
	if from.kind == Wrote {
		from.row.Value = m.Data
		return from.row, nil
	}
	var row Row
	err := json.Unmarshal(m.Data, &row)
	return row, err
}

func (r *Reader) decodeTick(m mcap.Message) error {
	e := &r.event
	tick, err := r.implied.begin(m.Data)
	if err != nil {
		return err
	}
	if tick.Number != e.Tick.Number+1 {
		return fmt.Errorf("tick %d follows tick %d", tick.Number, e.Tick.Number)
	}
	e.Tick, e.Wall = tick, wallOf(m)
	return nil
}

func (r *Reader) decodeMutation(m mcap.Message) error {
	if err := decodeInto(m, &r.event.Mutation); err != nil {
		return err
	}
	mutation, size := r.event.Mutation, 0
	for len(mutation.Rows) < mutation.Count {
		m, from, ok := r.message()
		if ok && from.kind == "" {
			continue // a copy for Foxglove
		}
		size += len(m.Data)
		if from.kind != Wrote && from.kind != rowKind || mutation.Count > maxMutationRows || size > mcap.MaxChunk {
			return errors.New("its values do not follow it")
		}
		row, err := rowOf(m, from)
		if err != nil {
			return err
		}
		row.Value = bytes.Clone(row.Value)
		mutation.Rows = append(mutation.Rows, row)
	}
	return nil
}
