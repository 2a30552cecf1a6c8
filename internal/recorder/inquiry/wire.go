package inquiry

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
	"github.com/cognet-robot/cognet/types/device"
)

// WireFilter chooses entries of a capture. The zero value chooses all.
type WireFilter struct {
	Devices  []string
	From, To Moment
	// Trouble leaves only errors, timeouts and gaps. The sums still count the rest.
	Trouble bool
}

// Traffic sums up one device's entries between a filter's From and To.
type Traffic struct {
	Device       string  `json:"device"`
	Transactions uint64  `json:"transactions"`
	Sent         uint64  `json:"sent"` // bytes
	Received     uint64  `json:"received"`
	Errors       uint64  `json:"errors"` // of the bus
	Timeouts     uint64  `json:"timeouts"`
	Attempts     uint64  `json:"attempts"` // to connect
	Missing      uint64  `json:"missing"`  // entries in gaps
	Slowest      float64 `json:"slowest"`  // seconds that the longest call took
	// Health is the last, and Problem the last error in it.
	Health  device.State `json:"health,omitempty"`
	Problem string       `json:"problem,omitempty"`
}

func (t *Traffic) add(e *wire.Entry) {
	switch {
	case e.Op == wire.Connect:
		t.Attempts++
	case e.Op == wire.Gap:
		t.Missing += e.Count
	case e.Op == wire.Health:
		if t.Health = e.State; e.Error != "" {
			t.Problem = e.Error
		}
	case e.IsCall():
		t.Transactions++
		t.Sent += uint64(len(e.Sent) - e.Unsent)
		t.Received += uint64(len(e.Got))
		t.Slowest = max(t.Slowest, e.Took.Seconds())
		if e.Error != "" {
			t.Errors++
		} else if e.TimedOut() {
			t.Timeouts++
		}
	}
}

// Wire passes on the chosen entries of a capture, one device after another, and
// sums up each device. It reads the file once for each, and keeps no entry.
func Wire(ctx context.Context, path string, filter WireFilter, each func(device string, e *wire.Entry) error) ([]Traffic, Notes, error) {
	s, err := openScanner(path)
	if err != nil {
		return nil, Notes{}, err
	}
	defer s.Close()
	devices, err := chooseDevices(s.Reader, filter.Devices)
	if err != nil {
		return nil, Notes{}, err
	}
	from, to := timesOf(ctx, s.Reader, filter.From, filter.To)
	var all []Traffic
	notes := s.notes
	for _, key := range devices {
		traffic := Traffic{Device: key}
		found, err := Entries(ctx, path, key, func(e *wire.Entry) error {
			if e.Op == wire.Health && e.Time < from {
				traffic.Health = e.State
			}
			if e.End() < from || e.Time > to {
				return nil
			}
			if traffic.add(e); filter.Trouble && !e.IsTrouble() {
				return nil
			}
			return each(key, e)
		})
		if err != nil {
			return nil, notes, err
		}
		if all = append(all, traffic); notes.Damage == "" {
			notes = found
		}
	}
	return all, notes, nil
}

// Entries passes on all the entries of one device.
func Entries(ctx context.Context, path, key string, each func(*wire.Entry) error) (Notes, error) {
	s, err := openScanner(path)
	if err != nil {
		return Notes{}, err
	}
	defer s.Close()
	if err := s.ReadCapture(key); err != nil {
		return Notes{}, err
	}
	for e := range s.Events() {
		switch e.Kind {
		case recording.Captured:
			err = each(e.Entry)
		case recording.Skipped:
			s.notes.Gaps = append(s.notes.Gaps, *e.Gap)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return s.notes, err
		}
	}
	return s.finish(), nil
}

func chooseDevices(r *recording.Reader, wanted []string) ([]string, error) {
	captured, err := r.CapturedDevices()
	if err != nil || len(wanted) == 0 {
		return captured, err
	}
	var chosen []string
	for _, key := range wanted {
		if err := r.CheckCaptured(key); err != nil {
			return nil, err
		}
		if !slices.Contains(chosen, key) {
			chosen = append(chosen, key)
		}
	}
	return chosen, nil
}

// timesOf turns two moments into times. An entry has no tick, so a tick stands
// for the time from its start to that of the next.
func timesOf(ctx context.Context, r *recording.Reader, first, last Moment) (from, to time.Duration) {
	const never = math.MaxInt64
	from, to = first.Time, never
	if last.IsSet && last.Tick == 0 {
		to = last.Time
	}
	if first.Tick == 0 && last.Tick == 0 {
		return from, to
	}
	if first.Tick != 0 {
		from = never
	}
	for e := range r.Events() {
		if e.Kind != recording.Ticked {
			continue
		}
		if first.Tick != 0 && e.Tick.Number >= first.Tick {
			from = min(from, e.Tick.Time)
		}
		if last.Tick != 0 && e.Tick.Number > last.Tick {
			to = min(to, e.Tick.Time-1)
		}
		if ctx.Err() != nil {
			break // the caller's next pass reports it
		}
	}
	return from, to
}
