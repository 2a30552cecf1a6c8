package wire

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/joint"
)

// Entries are encoded on the drivers' goroutines, and so by hand: nothing here allocates.

const (
	// MaxData is the most bytes of a call, in either direction, that are captured. A larger call leaves a gap.
	MaxData = 32 << 10
	// maxEntry bounds an entry's JSON.
	maxEntry = 256 << 10
	// longest bounds every time, so that sums of them cannot overflow.
	longest = 20 * 365 * 24 * time.Hour
)

// Decode reads one entry.
func Decode(data []byte) (*Entry, error) {
	if len(data) > maxEntry {
		return nil, fmt.Errorf("it has %d bytes, and an entry has at most %d", len(data), maxEntry)
	}
	e := new(Entry)
	if err := json.Unmarshal(data, e); err != nil {
		return nil, err
	}
	outOfRange := func(d time.Duration) bool { return d < 0 || d > longest }
	switch {
	case e.Op == "":
		return nil, errors.New("it has no op")
	case outOfRange(e.Time) || outOfRange(e.Took) || e.Poll != nil && (*e.Poll < 0 || *e.Poll > e.Time):
		return nil, errors.New("its times are impossible")
	case e.Size < 0 || e.Size > MaxData || e.Unsent < 0 || e.Unsent > len(e.Sent):
		return nil, errors.New("its sizes are impossible")
	case e.Op == Command && e.Command == nil:
		return nil, errors.New("it is a command without a value")
	}
	return e, nil
}

// appendStart opens an entry's object, which the caller closes.
func appendStart(b []byte, op Op, at time.Duration) []byte {
	b = append(append(b, `{"op":"`...), op...)
	return strconv.AppendInt(append(b, `","time_ns":`...), int64(at), 10)
}

func appendRequest(b []byte, r *Request) []byte {
	b = appendText(b, `,"bus":`, string(r.Bus))
	b = appendText(b, `,"name":`, r.Name)
	b = appendNumber(b, `,"address":`, int64(r.Address))
	b = appendFrame(b, `,"frame":`, r.Frame)
	b = appendBytes(b, `,"sent":`, r.Sent)
	b = appendNumber(b, `,"size":`, int64(r.Size))
	b = appendNumber(b, `,"baud":`, int64(r.Baud))
	b = appendText(b, `,"setting":`, r.Setting)
	b = appendNumber(b, `,"timeout_ns":`, int64(r.Timeout))
	b = appendNumber(b, `,"period_ns":`, int64(r.Period))
	return appendNumber(b, `,"width_ns":`, int64(r.Width))
}

func appendAnswer(b []byte, a *Answer) []byte {
	b = appendFrame(b, `,"got_frame":`, a.GotFrame)
	b = appendBytes(b, `,"got":`, a.Got)
	b = appendEdges(b, a.Edges)
	b = appendFlag(b, `,"high":`, a.High)
	b = appendNumber(b, `,"value":`, int64(a.Value))
	b = appendFlag(b, `,"empty":`, a.Empty)
	b = appendNumber(b, `,"unsent":`, int64(a.Unsent))
	b = appendFlag(b, `,"hung":`, a.Hung)
	return appendFailure(b, a.Failure)
}

func appendFailure(b []byte, f Failure) []byte {
	b = appendText(b, `,"error":`, f.Error[:min(len(f.Error), maxErrorText)])
	b = appendNumber(b, `,"errno":`, int64(f.Errno))
	return appendText(b, `,"is":`, f.Is)
}

func appendFrame(b []byte, key string, f *Frame) []byte {
	if f == nil {
		return b
	}
	b = strconv.AppendUint(append(append(b, key...), `{"id":`...), uint64(f.ID), 10)
	b = appendFlag(b, `,"extended":`, f.Extended)
	return append(appendFlag(b, `,"remote":`, f.Remote), '}')
}

func appendEdges(b []byte, edges []Edge) []byte {
	if len(edges) == 0 {
		return b
	}
	b = append(b, `,"edges":[`...)
	for _, e := range edges {
		b = strconv.AppendInt(append(b, `{"pin":`...), int64(e.Pin), 10)
		b = appendFlag(b, `,"rising":`, e.Rising)
		b = strconv.AppendInt(append(b, `,"at_ns":`...), int64(e.At), 10)
		b = append(appendFlag(b, `,"lost":`, e.Lost), "},"...)
	}
	b[len(b)-1] = ']'
	return b
}

// appendCommand needs finite numbers, and a driver is given no others.
func appendCommand(b []byte, c joint.Command) []byte {
	b = strconv.AppendBool(append(b, `,"command":{"move":`...), c.Move)
	b = strconv.AppendFloat(append(b, `,"velocity":`...), c.Velocity, 'g', -1, 64)
	b = strconv.AppendFloat(append(b, `,"position":`...), c.Position, 'g', -1, 64)
	return append(b, '}')
}

// These four leave out a zero value.

func appendText(b []byte, key, text string) []byte {
	if text == "" {
		return b
	}
	return schema.AppendString(append(b, key...), text)
}

func appendNumber(b []byte, key string, n int64) []byte {
	if n == 0 {
		return b
	}
	return strconv.AppendInt(append(b, key...), n, 10)
}

func appendFlag(b []byte, key string, on bool) []byte {
	if !on {
		return b
	}
	return append(append(b, key...), "true"...)
}

func appendBytes(b []byte, key string, data []byte) []byte {
	if len(data) == 0 {
		return b
	}
	return append(hex.AppendEncode(append(append(b, key...), '"'), data), '"')
}
