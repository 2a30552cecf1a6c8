package coordinator

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/coder/websocket"
)

const (
	// pacedProtocol is the WebSocket subprotocol by which the page asks for a pacedFeed.
	pacedProtocol = "cognet.dashboard.2"
	graphInterval = 2 * time.Second
)

var errSilentPage = errors.New("the page has stopped acknowledging")

// pacedFeed keeps a page current on a slow link. It sends what has changed, and only as fast
// as the page acknowledges it. A message is empty, which is a probe, or JSON in zlib's format.
// The WebSocket's own compression is not used, since a browser need not offer it.
type pacedFeed struct {
	*viewer
	values     sentValues
	pictures   pictureQueue
	introduced bool
	graphDue   time.Duration
	sentGraph  []byte // its JSON
	compressor *zlib.Writer
}

type pacedMessage struct {
	Robot    *Robot          `json:"robot,omitempty"` // in the first
	Graph    json.RawMessage `json:"graph,omitempty"` // without statistics, when it has changed
	Stats    []Stats         `json:"stats,omitempty"` // in the order of the graph's systems
	Frame    pacedFrame      `json:"frame"`
	Refusals []refusal       `json:"refusals,omitempty"`
	Pieces   []piece         `json:"pieces,omitempty"`
}

type pacedFrame struct {
	frameHead
	LimitMS int64    `json:"limit_ms"` // how long after now_ms a command that quotes it may arrive
	Echo    *echo    `json:"echo,omitempty"`
	Changes *changes `json:"changes,omitempty"` // absent while the tick is hung
	Others  []string `json:"others,omitempty"`  // the origins of whoever else is driving
}

func newPacedFeed(v *viewer) *pacedFeed {
	return &pacedFeed{viewer: v, compressor: zlib.NewWriter(nil)}
}

// send sends a frame if the link has room for one. A frame that is left out is never made,
// so the next has all that has changed since the last.
func (f *pacedFeed) send(ctx context.Context) error {
	now := f.server.Loop.Now
	turn := f.pace.turn(now())
	switch {
	case turn.silent:
		return errSilentPage
	case turn.wait:
		return nil
	case turn.probe:
		f.pace.sendProbe(now())
		if err := f.write(ctx, websocket.MessageBinary, nil); err != nil {
			return err
		}
	}
	m := f.message(ctx, turn)
	var packed bytes.Buffer
	f.compressor.Reset(&packed)
	if err := errors.Join(json.NewEncoder(f.compressor).Encode(m), f.compressor.Close()); err != nil {
		return err
	}
	f.pace.sendFrame(now(), sizeOf(m.Pieces))
	return f.write(ctx, websocket.MessageBinary, packed.Bytes())
}

func (f *pacedFeed) message(ctx context.Context, turn turn) (m pacedMessage) {
	if !f.introduced {
		m.Robot, f.introduced = &f.server.Robot, true
	}
	m.Graph, m.Stats = f.graphNews(ctx)
	seen := f.look(ctx)
	m.Frame = pacedFrame{frameHead: seen.head, LimitMS: f.server.viewLimit().Milliseconds(), Echo: turn.echo}
	m.Frame.Others = slices.DeleteFunc(seen.drivers, func(origin string) bool { return origin == f.origin })
	if seen.world != nil {
		m.Frame.Changes = f.values.update(seen.world.samples)
	}
	m.Refusals, m.Pieces = f.takeRefusals(), f.pictures.take(seen.pictures, turn.share)
	return m
}

// graphNews returns nothing between two graphIntervals, or while the tick is hung.
func (f *pacedFeed) graphNews(ctx context.Context) (changed []byte, stats []Stats) {
	if f.server.Loop.Now() < f.graphDue {
		return nil, nil
	}
	g := f.graph(ctx)
	if g == nil {
		return nil, nil
	}
	f.graphDue = f.server.Loop.Now() + graphInterval
	for i := range g.Systems {
		stats = append(stats, g.Systems[i].Stats)
		g.Systems[i].Stats = Stats{}
	}
	text, _ := json.Marshal(g) // it holds nothing that JSON cannot
	if !bytes.Equal(text, f.sentGraph) {
		changed, f.sentGraph = text, text
	}
	return changed, stats
}
