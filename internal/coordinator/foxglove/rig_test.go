package foxglove

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/recorder/panel"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	ranging "github.com/cognet-robot/cognet/types/range"
	"github.com/cognet-robot/cognet/types/safety"
	"github.com/cognet-robot/cognet/types/vision"
)

// rig is one client without a socket, on a world whose clock the test moves. Every component is an input.
type rig struct {
	testing.TB
	*client
	world *engine.World
	now   time.Duration
	ids   map[string]uint32 // of the advertised channels, by topic
}

func newRig(t testing.TB, robot Robot) *rig {
	r := &rig{TB: t, now: time.Second, ids: map[string]uint32{}}
	options := engine.Options{Outside: map[string][]string{}}
	var inputs []input.Input
	for _, value := range []any{drive.Teleop{}, drive.Auto{}, safety.Stop{}, safety.Auto{}, body.Pose{}, ranging.Scan{}, vision.Preview{}, vision.Frame{}} {
		c := engine.ComponentOf(value)
		options.Components, options.Outside[engine.Input] = append(options.Components, c), append(options.Outside[engine.Input], c.Name)
		inputs = append(inputs, input.Input{Component: c})
	}
	var err error
	if r.world, err = engine.New(options); err != nil {
		t.Fatal(err)
	}
	now := func() time.Duration { return r.now }
	server := New(robot, input.New(input.Options{Inputs: inputs, Now: now}), now)
	mirror, _ := server.join()
	r.client = server.newClient(mirror, "foxglove test")
	return r
}

// tick moves the clock on by some time, and then applies what is queued.
func (r *rig) tick(after time.Duration) {
	r.now += after
	r.server.inputs.Apply(r.world)
	r.world.Step(r.now)
	r.server.Publish(r.world)
}

// set writes a value by another route, or removes it.
func (r *rig) set(entity engine.Entity, value any, remove bool) {
	row := engine.Row{Component: engine.ComponentOf(value).Name, Value: value}
	if remove {
		row.Value = nil
	}
	if err := r.server.inputs.Put(engine.Mutation{Entity: entity, Rows: []engine.Row{row}}, input.Source{}, nil); err != nil {
		r.Fatal(err)
	}
	r.server.inputs.Apply(r.world)
}

func (r *rig) answerPing() {
	r.link.endRound(1, r.now)
	r.link.answer([]byte(strconv.Itoa(r.link.answers+len(r.link.pings))), r.now)
}

func (r *rig) say(format string, args ...any) {
	r.take(websocket.MessageText, fmt.Appendf(nil, format, args...), r.link.ageOfCommands())
}

func dataMessage(channel uint32, payload string) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte{1}, channel), payload...)
}

// publish advertises a topic and sends one message on it.
func (r *rig) publish(topic, payload string) {
	r.say(`{"op":"advertise","channels":[{"id":7,"topic":%q,"encoding":"json","schemaName":"any"}]}`, topic)
	r.take(websocket.MessageBinary, dataMessage(7, payload), r.link.ageOfCommands())
	r.tick(0)
}

// expectTold wants a refusal that has a text, or none for an empty one.
func (r *rig) expectTold(want string) {
	r.Helper()
	clear(r.refusals.told)
	if told := strings.Join(r.refusals.take(r.now), "\n"); !strings.Contains(told, want) || want == "" && told != "" {
		r.Errorf("told %q, want %q", told, want)
	}
}

// receive ticks, and returns the JSON that the client is then due, by topic.
func (r *rig) receive(after time.Duration) (n news, values map[string]string) {
	r.tick(after)
	r.mirror.View(func(now engine.Stamp, tables []engine.Table) { n = r.channels.look(now.Time, tables) })
	for _, a := range describe(n.added) {
		r.ids[a.Topic] = a.ID
	}
	values = map[string]string{}
	for _, s := range n.samples {
		if text, shown := s.channel.append(nil, s.value, panel.Moment{Epoch: time.Unix(0, 0), Time: s.time}); shown {
			values[s.channel.topic] = string(text)
		}
	}
	return n, values
}

func (r *rig) subscribe(topics ...string) {
	for _, topic := range topics {
		r.say(`{"op":"subscribe","subscriptions":[{"id":%d,"channelId":%[1]d}]}`, r.ids[topic])
	}
}
