package coordinator

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/types/drive"
)

const (
	maxCommand  = 4 << 10
	maxRefusals = 8 // that wait for a frame
	// oldestView is how old the state on a page may be when its command arrives.
	// It keeps what a stalled link has buffered from being played afterwards.
	oldestView = 750 * time.Millisecond
)

var errOldView = errors.New("the link is too slow, so a command was dropped")

// command is what a dashboard sends.
type command struct {
	EntityID  string          `json:"entity_id"`
	Component string          `json:"component"`
	Value     json.RawMessage `json:"value"`
	SeenMS    *float64        `json:"seen_ms"` // the now_ms of the newest frame that the page had
}

// refusal tells a page why a command was not obeyed.
type refusal struct {
	Component string `json:"component"`
	Reason    string `json:"reason"`
	Late      bool   `json:"late"` // the link is too slow for any command
}

// obey applies a page's commands until the page disconnects. If it was driving, the drive
// is then set to zero.
func (v *viewer) obey(ctx context.Context) {
	v.socket.SetReadLimit(maxCommand)
	var drivingUntil time.Duration
	for {
		_, text, err := v.socket.Read(ctx)
		if err != nil {
			break
		}
		if a, ok := parseAck(text); ok {
			v.pace.acknowledge(a, v.server.Loop.Now())
			continue
		}
		m, seen, err := v.parseCommand(text)
		if err == nil {
			m.Origin = v.origin
			err = v.server.Inputs.Put(m, input.Source{Route: v.origin, Sent: seen, Arrived: seen}, func(result input.Result) { v.refuse(m, result.Err) })
		}
		v.refuse(m, err)
		if err != nil {
			continue
		}
		if teleop, ok := m.Rows[0].Value.(drive.Teleop); ok && v.server.Robot.Drive != nil {
			seconds := min(max(teleop.Duration, float64(v.server.Robot.Drive.TimeoutMS)/1000), 60)
			drivingUntil = v.server.Loop.Now() + time.Duration(seconds*float64(time.Second))
		}
	}
	if v.server.Loop.Now() < drivingUntil {
		// Should the queue be full or closed, the drive's timeout stops the robot.
		_ = v.server.Inputs.Put(engine.Mutation{Entity: engine.Self, Rows: []engine.Row{{Component: engine.ComponentOf(drive.Teleop{}).Name, Value: drive.Teleop{}}}, Origin: v.origin}, input.Source{}, nil)
	}
}

// parseCommand also returns the time of the frame that the page had, which the command is newer than.
func (v *viewer) parseCommand(text []byte) (m engine.Mutation, seen time.Duration, err error) {
	var c command
	malformed := decodeObject(text, &c)
	m, err = v.server.Inputs.Parse(engine.Entity(c.EntityID), c.Component, "", c.Value)
	if err == nil && input.EndsMotion(m.Rows[0]) {
		return m, 0, nil
	}
	if err = cmp.Or(malformed, err); err != nil {
		return m, 0, err
	}
	limit := milliseconds(v.server.viewLimit())
	if now := milliseconds(v.server.Loop.Now()); c.SeenMS == nil || *c.SeenMS > now || now-*c.SeenMS > limit {
		return m, 0, errOldView
	}
	return m, time.Duration(*c.SeenMS * float64(time.Millisecond)), nil
}

// viewLimit is oldestView, or longer with a slow tick, for which frames wait.
func (s *Server) viewLimit() time.Duration { return max(oldestView, 4*s.Loop.Status().Period) }

// refuse tells the page of an error with its next frame. It does not block.
func (v *viewer) refuse(m engine.Mutation, err error) {
	if err == nil {
		return
	}
	r := refusal{Reason: err.Error(), Late: errors.Is(err, errOldView)}
	if len(m.Rows) > 0 {
		r.Component = m.Rows[0].Component
	}
	select {
	case v.refusals <- r:
	default:
	}
}

func (v *viewer) takeRefusals() (taken []refusal) {
	for range len(v.refusals) {
		taken = append(taken, <-v.refusals)
	}
	return taken
}
