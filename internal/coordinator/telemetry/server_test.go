package telemetry

import (
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/types/drive"
	ranging "github.com/cognet-robot/cognet/types/range"
	"github.com/cognet-robot/cognet/types/safety"
)

// rig is a server on a world whose clock moves only when a test moves it.
type rig struct {
	*testing.T
	*Server
	url   string
	clock atomic.Int64
	mu    sync.Mutex
	world *engine.World
}

// Own is a source of a user's, with no lateral and no JSON names.
type Own struct{ Linear, Angular float32 }

func newRig(t *testing.T) *rig {
	r := &rig{T: t}
	r.clock.Store(int64(10 * time.Second))
	options := engine.Options{Outside: map[string][]string{}}
	var inputs []input.Input
	for _, value := range []any{drive.Auto{}, drive.Teleop{}, safety.Stop{}, ranging.Scan{}, Own{}} {
		c := engine.ComponentOf(value)
		options.Components, inputs = append(options.Components, c), append(inputs, input.Input{Component: c})
		options.Outside[engine.Input] = append(options.Outside[engine.Input], c.Name)
	}
	var err error
	r.world, err = engine.New(options)
	r.must(err)
	r.Server = NewServer(Robot{Sources: []string{"drive/auto", "telemetry/own"}}, input.New(input.Options{Inputs: inputs, Now: r.Now}), r.Now)
	go func() {
		for ; t.Context().Err() == nil; time.Sleep(ms) {
			r.betweenTicks(r.AfterTick)
		}
	}()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.Serve(w, request) != nil {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}))
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

func (r *rig) Now() time.Duration { return time.Duration(r.clock.Load()) }

func (r *rig) betweenTicks(f func(*engine.World)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inputs.Apply(r.world)
	f(r.world)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) dial() *Link {
	link, err := Dial(r.Context(), r.url, "")
	r.must(err)
	r.Cleanup(link.Close)
	return link
}

func (r *rig) write(entity engine.Entity, value any) {
	r.clock.Add(int64(ms))
	m := engine.Mutation{Entity: entity, Rows: []engine.Row{{Component: engine.ComponentOf(value).Name, Value: value}}}
	r.must(r.inputs.Put(m, input.Source{}, nil))
}

// frames returns enough frames that the last was made after the call.
func (r *rig) frames(link *Link) (frames []Frame) {
	for range framesAhead + 2 {
		frame, _, err := link.Next(r.Context())
		r.must(err)
		frames = append(frames, frame)
	}
	return frames
}

func TestAValueIsSentOnceAndOnlyIfItIsNewerThanTheConnection(t *testing.T) {
	r := newRig(t)
	r.write("lidar", ranging.Scan{Ranges: []float64{1, 1}})
	link := r.dial()
	frames := r.frames(link)
	r.write("lidar", ranging.Scan{Ranges: []float64{math.NaN(), math.Inf(1)}})
	var got []Sample[ranging.Scan]
	for _, frame := range append(frames, r.frames(link)...) {
		for _, sample := range frame.Scans {
			got = append(got, sample)
		}
	}
	if len(got) != 1 || got[0].Written != r.Now() || !math.IsNaN(got[0].Value.Ranges[0]) || !math.IsInf(got[0].Value.Ranges[1], 1) {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyAFreshCommandForASourceIsObeyed(t *testing.T) {
	for name, c := range map[string]struct {
		source  string
		age     time.Duration
		stopped bool
		refusal string
	}{
		"fresh":           {"drive/auto", Freshness, false, ""},
		"held up":         {"drive/auto", Freshness + 1, false, "too long"},
		"from the future": {"drive/auto", -time.Second, false, "too long"},
		"before a stop":   {"drive/auto", 100 * ms, true, "before the latest stop"},
		"as teleop":       {"drive/teleop", 0, false, "sources"},
		"as a release":    {"safety/stop", 0, false, "sources"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			link := r.dial()
			if c.stopped {
				r.write(engine.Self, safety.Stop{Engaged: true})
			}
			motion := drive.Auto{Linear: 0.2, Angular: -1, Lateral: 0.1}
			r.must(link.send(t.Context(), request{&command{c.source, motion, r.Now() - c.age}}))
			var refusal string
			for _, frame := range r.frames(link) {
				refusal += frame.Refusal
			}
			r.betweenTicks(func(w *engine.World) {
				table, _ := w.Table("drive/auto")
				got, _ := engine.Get[drive.Auto](w, engine.Self)
				if c.refusal != "" && (table.Len() > 0 || !strings.Contains(refusal, c.refusal)) {
					t.Errorf("got %+v, and the refusal %q", got, refusal)
				}
				// The drive's timeout goes by the stamp.
				if c.refusal == "" && (got != motion || refusal != "" || table.Stamp(0).Time != r.Now()-c.age) {
					t.Errorf("got %+v, and the refusal %q", got, refusal)
				}
			})
		})
	}
}

func TestASourceOfAUsersOwnTakesAllButASpeedThatItLacks(t *testing.T) {
	r := newRig(t)
	link := r.dial()
	for _, motion := range []drive.Auto{{Linear: 0.25, Angular: -1}, {Linear: 0.5, Lateral: 0.1}} {
		r.must(link.send(t.Context(), request{&command{"telemetry/own", motion, r.Now()}}))
	}
	var refusal string
	for _, frame := range r.frames(link) {
		refusal += frame.Refusal
	}
	r.betweenTicks(func(w *engine.World) {
		if got, _ := engine.Get[Own](w, engine.Self); got != (Own{0.25, -1}) || !strings.Contains(refusal, `unknown field "lateral"`) {
			t.Errorf("got %+v, and the refusal %q", got, refusal)
		}
	})
}

func TestATickPaysNothingWithoutAClientThatAsks(t *testing.T) {
	r := newRig(t)
	r.write("lidar", ranging.Scan{Ranges: []float64{1, 1}})
	r.dial()
	r.betweenTicks(func(w *engine.World) {
		if allocs := testing.AllocsPerRun(100, func() { r.AfterTick(w) }); allocs > 0 {
			t.Errorf("%v allocations", allocs)
		}
	})
}

func TestAClientBeyondTheLimitIsTurnedAway(t *testing.T) {
	r := newRig(t)
	for range maxClients {
		r.dial()
	}
	if _, err := Dial(t.Context(), r.url, ""); !errors.Is(err, ErrFull) {
		t.Errorf("got %v", err)
	}
}
