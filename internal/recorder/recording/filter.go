package recording

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"reflect"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/fusion"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/body"
)

// The attitude filter's state is some fifty numbers that change with every sample, and do not
// compress. But it follows from its last value and the IMU's samples, which are in the file.
// So a Writer takes that step itself, and if it gets the very bits that were written, stores
// only a checksum. A Reader takes the same step, and checks it.
//
// That makes fusion.Filter and its Update part of format 2. Package fusion's comment says
// how to change them, and its tests notice when they have changed.

const (
	// filterPeriod is how often the state has a message all the same.
	filterPeriod = 5 * time.Second
	// maxSamples bounds the samples of one step. After more, the state has a message.
	maxSamples = 256

	// roleKey is the key of a filterRole in a channel's metadata.
	roleKey = "filter"
)

// filterRole is what a topic is to the filter of its entity.
type filterRole string

const (
	samplesRole filterRole = "samples"
	stateRole   filterRole = "state"
)

var (
	filterRoles = map[reflect.Type]filterRole{reflect.TypeFor[body.IMU](): samplesRole, reflect.TypeFor[fusion.Filter](): stateRole}
	sampleType  = schema.Of(reflect.TypeFor[body.IMU]())
	filterType  = schema.Of(reflect.TypeFor[fusion.Filter]())
)

// filterStep stands for one write of a filter's state.
type filterStep struct {
	Motion fusion.Motion `json:"motion"`
	NoMag  bool          `json:"no_mag"`
	CRC32  uint32        `json:"crc32"` // of the result's bits
}

// everyStep is all that the filter can be told besides its samples.
var everyStep = []filterStep{
	{Motion: fusion.Parked}, {Motion: fusion.Driving}, {Motion: fusion.Unknown},
	{Motion: fusion.Parked, NoMag: true}, {Motion: fusion.Driving, NoMag: true}, {Motion: fusion.Unknown, NoMag: true},
}

// filterHistory is what one entity's next state follows from. A Writer and a Reader keep it alike.
type filterHistory struct {
	known   bool // whether state is the last that was written, and samples are all since
	state   fusion.Filter
	samples []body.IMU

	last   filterStep    // the likeliest to fit the next write
	result fusion.Filter // of try
	bits   []byte        // of that result
	text   []byte        // of the last state that was restored
}

// historyFor returns nil unless the role is one of a filter's.
func historyFor(all map[Entity]*filterHistory, entity Entity, role filterRole) *filterHistory {
	if role != samplesRole && role != stateRole {
		return nil
	}
	if all[entity] == nil {
		all[entity] = &filterHistory{}
	}
	return all[entity]
}

func (h *filterHistory) add(sample body.IMU) {
	h.known = h.known && len(h.samples) < maxSamples
	if h.known {
		h.samples = append(h.samples, sample)
	}
}

func (h *filterHistory) set(state *fusion.Filter, known bool) {
	h.state, h.known, h.samples = *state, known, h.samples[:0]
}

// try takes a step, and returns the bits of its result.
func (h *filterHistory) try(step filterStep) []byte {
	h.result = h.state
	for _, sample := range h.samples {
		sample.MagFresh = sample.MagFresh && !step.NoMag
		h.result.Update(sample, step.Motion)
	}
	h.bits = filterType.AppendBits(h.bits[:0], reflect.ValueOf(&h.result).Elem())
	return h.bits
}

// findStep reports whether a step gives these bits, and leaves it in last.
func (h *filterHistory) findStep(bits []byte) bool {
	found := bytes.Equal(h.try(h.last), bits)
	for i := 0; !found && i < len(everyStep); i++ {
		h.last = everyStep[i]
		found = bytes.Equal(h.try(h.last), bits)
	}
	h.last.CRC32 = crc32.ChecksumIEEE(bits)
	return found
}

// implyFilter is told of every write to a topic that has a role, and reports whether it needs no message.
func (w *Writer) implyFilter(t *topic, value reflect.Value, allowed bool) bool {
	h := t.filter
	if sample, isSample := reflect.TypeAssert[body.IMU](value); isSample {
		h.add(sample)
		return false
	}
	w.bits = filterType.AppendBits(w.bits[:0], value)
	implied := allowed && h.known && h.findStep(w.bits)
	state, _ := reflect.TypeAssert[fusion.Filter](value)
	h.set(&state, true)
	if implied {
		w.held.imply(-t.number)
		w.held.stored.Filters = append(w.held.stored.Filters, h.last)
	}
	return implied
}

// read takes in a message of a topic that has a role.
func (h *filterHistory) read(role filterRole, value []byte) {
	if role == stateRole {
		h.result = fusion.Filter{}
		_, err := filterType.DecodeExact(value, reflect.ValueOf(&h.result).Elem())
		h.set(&h.result, err == nil)
		return
	}
	var sample body.IMU
	_, err := sampleType.DecodeExact(value, reflect.ValueOf(&sample).Elem())
	h.known = h.known && err == nil
	h.add(sample)
}

// restoreFilter returns the write that a step stands for, or else one of a NotRestored.
func (r *restorer) restoreFilter(t *topicMemory, step filterStep) Row {
	h, row := t.filter, t.row
	matches := h.known && crc32.ChecksumIEEE(h.try(step)) == step.CRC32
	h.set(&h.result, matches)
	switch {
	case !matches:
		why := fmt.Sprintf("this build's attitude filter does not give the recorded checksum: read the file with cognet %.64s, which made it", r.madeBy)
		row.Value, _ = json.Marshal(NotRestored{why, step.CRC32}) // text and a number cannot fail
	case r.computed:
		row.Computed = reflect.ValueOf(h.state)
	default:
		h.text = filterType.Append(h.text[:0], reflect.ValueOf(&h.state).Elem(), schema.Exact)
		row.Value = h.text
	}
	return row
}

// NotRestored takes the place of a filter's state that this build computes otherwise than
// the robot did. The state is known again from its next message, within filterPeriod.
type NotRestored struct {
	Why   string `json:"not_restored"`
	CRC32 uint32 `json:"crc32"`
}

// AsNotRestored reports whether the value of a Row is a NotRestored, and returns it.
func AsNotRestored(value []byte) (NotRestored, bool) {
	if !bytes.HasPrefix(value, []byte(`{"not_restored":"this build's `)) {
		return NotRestored{}, false
	}
	var n NotRestored
	err := json.Unmarshal(value, &n)
	return n, err == nil
}

// Matches reports whether a value is the one that was recorded.
func (n NotRestored) Matches(value reflect.Value) bool {
	return value.IsValid() && crc32.ChecksumIEEE(schema.Of(value.Type()).AppendBits(nil, value)) == n.CRC32
}
