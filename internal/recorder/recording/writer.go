package recording

import (
	"bytes"
	"encoding/json"
	"io"
	"reflect"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

const (
	// fullChunk is the uncompressed size at which a chunk ends with its tick.
	fullChunk = 256 << 10
	// maxTopics bounds the pairs of entity and component that get a topic each.
	// The rest share /cognet/row.
	maxTopics = 2048
)

// Writer encodes one file. Chunks end only between ticks, so whatever part of
// the file survives holds whole ticks. Errors wait for Flush or Close.
type Writer struct {
	file    *mcap.Writer
	header  Header
	epoch   time.Time // the time of day at which the tick's clock read zero
	now     Tick
	chunks  uint64
	flushed uint64
	err     error
	data    []byte

	held           heldTick
	tickData, bits []byte
	filters        map[Entity]*filterHistory

	kinds    map[Kind]*mcap.Channel
	devices  map[string]*mcap.Channel // of a capture
	topics   map[topicKey]*topic
	schemas  map[engine.Component]*mcap.Schema
	previews time.Duration
}

type topicKey struct {
	writer, component string
	typ               reflect.Type
	entity            engine.Entity
}

type topic struct {
	channel *mcap.Channel // nil if its writes go to /cognet/row
	typ     *schema.Type
	mode    schema.Mode
	view    *view         // nil unless Foxglove has a panel for it
	video   *mcap.Channel // of its JPEGs, if it is a camera that is kept

	number  int            // by which a tick's order names it
	period  time.Duration  // how often it has a message, if its writes can be implied
	filter  *filterHistory // nil unless it has a filterRole
	carried bool
	last    lastWrite
}

// NewWriter starts a file, which needs a Snapshot first. Epoch is the time of
// day at which the tick's clock read zero. Previews is how often each camera's
// preview is also kept as a picture, or zero.
func NewWriter(out io.Writer, header Header, epoch time.Time, previews time.Duration) *Writer {
	header.Format = Format
	return &Writer{
		file: startFile(out, header), header: header, epoch: epoch,
		kinds: map[Kind]*mcap.Channel{}, topics: map[topicKey]*topic{}, schemas: map[engine.Component]*mcap.Schema{},
		devices: map[string]*mcap.Channel{}, previews: previews, filters: map[Entity]*filterHistory{},
	}
}

// startFile repeats the gist of the header where other MCAP tools show it.
func startFile(out io.Writer, h Header) *mcap.Writer {
	file := mcap.NewWriter(out, "cognet "+h.Version)
	file.Metadata("cognet", map[string]string{
		"format": strconv.Itoa(h.Format), "robot": h.Robot, "version": h.Version,
		"platform": h.Platform, "simulated": strconv.FormatBool(h.Simulated),
	})
	return file
}

// Size is the number of bytes that have been written out.
func (w *Writer) Size() int64 { return w.file.Size() }

// Indexes is how many of the last bytes that were written out a Reader can do without.
func (w *Writer) Indexes() int { return w.file.Indexes() }

// Flushed is the last tick that has been written out, or zero.
func (w *Writer) Flushed() uint64 { return w.flushed }

// Snapshot writes the state that the next journal starts from, after the gap
// that made it necessary, if there was one.
func (w *Writer) Snapshot(s *engine.Snapshot, gap *Gap) {
	w.now = Tick{Number: s.Tick, Time: s.Time}
	if w.chunks == 0 {
		w.event(headerKind, &w.header)
	}
	if gap != nil {
		w.Gap(gap)
	}
	w.event(Snapped, w.header.withVideo(w.header.storeSnapshot(s), s))
}

// Gap marks ticks as missing. Only a snapshot or the end of the file may follow.
func (w *Writer) Gap(gap *Gap) { w.event(Skipped, gap) }

// Journal writes what happened since the last journal or snapshot, and returns
// the last tick that it wrote. It ends before any tick for which stop is true.
func (w *Writer) Journal(j *engine.Journal, stop func() bool) (last uint64) {
	defer w.release()
	for e := range j.All() {
		if e.Kind != engine.Wrote && e.Kind != engine.Landed && e.Kind != engine.Failed {
			w.release() // all else comes between ticks
		}
		switch e.Kind {
		case engine.Stepped:
			if stop() {
				return w.now.Number
			}
			if w.file.Pending() >= fullChunk {
				_ = w.Flush() // the next call reports the same error
			}
			w.now = Tick{e.Tick, e.Time, e.Idle}
			w.held.begin(w.now)
		case engine.Wrote:
			w.write(e.System, e.Component.Name, e.Entity, e.Value)
		case engine.Landed:
			w.event(Landed, &Landing{e.System, e.Answers})
		case engine.Failed:
			w.event(Failed, w.header.storeFailure(e.Failure))
		case engine.Mutated:
			w.mutation(e.Mutation)
		case engine.Changed:
			w.event(Changed, &Change{e.Change.Removed, e.Change.Added, storeComponents(e.Change.Components)})
		case engine.Switched:
			w.event(Switched, &Switch{e.System, e.Paused, e.Disabled})
		case engine.Forced:
			w.event(Forced, &Force{e.System})
		case engine.Tuned:
			w.event(Tuned, storeTuning(*e.Tuning))
		}
	}
	return w.now.Number
}

// Flush writes out the open chunk.
func (w *Writer) Flush() error {
	w.keep(w.file.Flush())
	if w.err == nil {
		w.flushed = w.now.Number
	}
	return w.err
}

// Close writes out the open chunk and the index.
func (w *Writer) Close() error {
	w.keep(w.file.Close())
	return w.err
}

func (w *Writer) keep(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *Writer) mutation(m *engine.Mutation) {
	w.event(Mutated, &Mutation{Writer: m.Writer, Entity: Entity(m.Entity), Time: m.Time, Origin: m.Origin, Count: len(m.Rows)})
	for _, row := range m.Rows {
		w.write(m.Writer, row.Component, m.Entity, reflect.ValueOf(row.Value))
	}
}

func (w *Writer) write(writer, component string, entity engine.Entity, value reflect.Value) {
	if !value.IsValid() {
		w.event(rowKind, &Row{Writer: writer, Component: component, Entity: Entity(entity)})
		return
	}
	t := w.topic(topicKey{writer, component, value.Type(), entity})
	if w.writeVideo(t, entity, value) {
		return
	}
	if t.channel == nil {
		w.data = t.typ.Append(w.data[:0], value, t.mode)
		w.event(rowKind, &Row{Writer: writer, Component: component, Entity: Entity(entity), Value: w.data})
		return
	}
	w.put(t, value)
	if t.view != nil {
		w.show(t.view, value)
	}
}

func (w *Writer) topic(key topicKey) *topic {
	if t := w.topics[key]; t != nil {
		return t
	}
	t := &topic{typ: schema.Of(key.typ), mode: w.header.Mode(key.component)}
	if len(w.topics) == maxTopics || !utf8.ValidString(string(key.entity)) {
		return t
	}
	component := engine.Component{Name: key.component, Type: key.typ}
	if w.schemas[component] == nil {
		w.schemas[component] = &mcap.Schema{Name: key.component, Data: t.typ.FoxgloveSchema(key.component)}
	}
	t.channel = &mcap.Channel{
		Topic: "/" + string(key.entity) + "/" + key.component, Schema: w.schemas[component],
		Metadata: map[string]string{"kind": string(Wrote), "entity": string(key.entity), "component": key.component, "writer": key.writer},
	}
	t.number, t.period, t.carried = len(w.topics)+1, messagePeriod, key.component == carried
	t.channel.Metadata[numberKey] = strconv.Itoa(t.number)
	if role, has := filterRoles[key.typ]; has && !w.header.EveryWrite {
		t.channel.Metadata[roleKey] = string(role)
		t.filter, t.period, t.carried = historyFor(w.filters, Entity(key.entity), role), filterPeriod, false
	}
	t.view = w.viewOf(key.entity, key.typ)
	w.topics[key] = t
	return t
}

// event writes a message on a /cognet/ topic. Body is a pointer.
func (w *Writer) event(kind Kind, body any) {
	if plain := plainTypes[kind]; plain != nil {
		w.data = plain.Append(w.data[:0], reflect.ValueOf(body).Elem(), schema.Exact)
		w.message(w.channel(kind), w.data)
		return
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false) // which would respell the values inside
	w.keep(encoder.Encode(body))
	w.message(w.channel(kind), bytes.TrimSpace(data.Bytes()))
}

func (w *Writer) channel(kind Kind) *mcap.Channel {
	if w.kinds[kind] == nil {
		described := &mcap.Schema{Name: "cognet." + string(kind), Data: []byte(`{"type":"object","properties":{}}`)}
		if plain := plainTypes[kind]; plain != nil {
			described.Data = plain.Schema(described.Name)
		}
		w.kinds[kind] = &mcap.Channel{Topic: "/cognet/" + string(kind), Schema: described, Metadata: map[string]string{"kind": string(kind)}}
	}
	return w.kinds[kind]
}

// message carries the tick's number, or its low 32 bits, as its sequence number.
func (w *Writer) message(channel *mcap.Channel, data []byte) {
	if w.held.hold(channel, data) {
		return
	}
	w.release()
	m := mcap.Message{Sequence: uint32(w.now.Number), Time: w.timeOfDay(w.now.Time)}
	if w.file.Pending() == 0 {
		w.chunks++
		m.Channel, m.Data = w.channel(chunkKind), plainTypes[chunkKind].Append(nil, reflect.ValueOf(chunkMark{w.chunks}), schema.Exact)
		w.file.Write(m)
	}
	m.Channel, m.Data = channel, data
	w.file.Write(m)
}

func (w *Writer) timeOfDay(t time.Duration) uint64 {
	return uint64(max(w.epoch.UnixNano()+int64(t), 0))
}
