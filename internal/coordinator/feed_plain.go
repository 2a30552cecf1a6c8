package coordinator

import (
	"context"
	"encoding/json"
	"time"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
)

const plainFramesPerGraph = 10

// plainFeed is for a client that asks for no subprotocol, as the first release's page did.
// Each frame is the whole state as JSON, and none is acknowledged.
type plainFeed struct {
	*viewer
	frames int
	shown  map[engine.Entity]time.Duration // when each camera's last preview was written
}

type plainMessage struct {
	Robot   *Robot     `json:"robot,omitempty"`
	Graph   *graph     `json:"graph,omitempty"`
	Frame   plainFrame `json:"frame"`
	Refused string     `json:"refused,omitempty"`
}

type plainFrame struct {
	frameHead
	Entities []Entity                 `json:"entities"` // null while the tick is hung
	Previews map[engine.Entity][]byte `json:"previews"` // the JPEGs that this viewer has not had
}

func newPlainFeed(v *viewer) *plainFeed {
	return &plainFeed{viewer: v, shown: map[engine.Entity]time.Duration{}}
}

func (f *plainFeed) send(ctx context.Context) error {
	var m plainMessage
	if f.frames == 0 {
		m.Robot = &f.server.Robot
	}
	if f.frames%plainFramesPerGraph == 0 {
		m.Graph = f.graph(ctx)
	}
	f.frames++
	seen := f.look(ctx)
	m.Frame = plainFrame{frameHead: seen.head, Previews: map[engine.Entity][]byte{}}
	if seen.world != nil {
		m.Frame.Entities = f.server.encode(*seen.world, jsonForPage)
	}
	for _, p := range seen.pictures {
		if f.shown[p.camera] != p.written {
			m.Frame.Previews[p.camera], f.shown[p.camera] = p.jpeg, p.written
		}
	}
	if refusals := f.takeRefusals(); len(refusals) > 0 {
		m.Refused = refusals[0].Reason
	}
	text, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return f.write(ctx, websocket.MessageText, text)
}
