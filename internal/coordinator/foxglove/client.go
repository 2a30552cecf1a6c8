package foxglove

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/panel"
)

const (
	roundInterval = 20 * time.Millisecond
	// A longer message than maxMessage is refused, and one over maxRead ends the connection.
	maxMessage = 128 << 10
	maxRead    = 1 << 20
	// longestPongWait is how long the answer to a client's ping may hold up the reader.
	longestPongWait = 50 * time.Millisecond
	// dateStep is the least change of the machine's date that the timestamps follow.
	dateStep = time.Second
)

var (
	errTooLong = fmt.Errorf("a message may have %d KiB: split it", maxMessage>>10)
	errSilent  = errors.New("the client answers no pings")
)

// client is one connection. One goroutine reads it and another writes it, so a stop
// is obeyed even while the client takes nothing in.
type client struct {
	server   *Server
	mirror   *engine.Mirror
	link     *link
	channels *channels
	commands *commands
	refusals *refusals
	sending  chan struct{} // full while a message is being written

	// These belong to the writer.
	socket     *websocket.Conn
	epoch      time.Time // the time of day at which the tick's clock read zero
	data       []byte
	written    int  // the bytes of this round's news, which the link must account for
	advertised bool // the first list of topics has gone
}

func (s *Server) newClient(mirror *engine.Mirror, origin string) *client {
	c := &client{server: s, mirror: mirror, link: &link{heardAt: s.now()}, channels: newChannels(&s.robot), refusals: newRefusals()}
	c.sending = make(chan struct{}, 1)
	c.commands = newCommands(s.inputs, origin, c.refusals.add)
	return c
}

func (c *client) run(ctx context.Context, socket *websocket.Conn) {
	c.socket = socket
	ctx, cancel := context.WithCancel(ctx)
	var helpers sync.WaitGroup
	helpers.Go(func() {
		defer cancel()
		c.read(ctx)
	})
	c.write(ctx, &helpers)
	// A client that sent a stop and left may fail a write before the reader has come to that stop.
	select {
	case <-ctx.Done():
	case <-time.After(time.Second):
	}
	cancel()
	_ = socket.CloseNow() // it may have closed itself
	helpers.Wait()
}

func (c *client) read(ctx context.Context) {
	c.socket.SetReadLimit(maxRead)
	for {
		kind, reader, err := c.socket.Reader(ctx)
		if err != nil {
			return
		}
		// A pong between the fragments of this message says nothing of its age.
		age := c.link.ageOfCommands()
		message, err := io.ReadAll(io.LimitReader(reader, maxMessage+1))
		if err != nil {
			return
		}
		c.take(kind, message, age)
		if len(message) > maxMessage {
			if _, err := io.Copy(io.Discard, reader); err != nil {
				return
			}
		}
	}
}

// take obeys one message. Whatever is refused is still searched for a stop.
func (c *client) take(kind websocket.MessageType, message []byte, age commandAge) {
	var err error
	switch {
	case kind == websocket.MessageBinary:
		err = c.commands.publish(message, age, c.server.now())
	case len(message) > maxMessage:
		err = errTooLong
	default:
		err = c.request(message)
	}
	if err != nil {
		c.refusals.add(fmt.Errorf("%w%s", err, c.commands.haltAnyway(message)))
	}
}

func (c *client) request(text []byte) error {
	r, err := parseRequest(text)
	if err != nil {
		return err
	}
	switch r.Op {
	case "subscribe":
		return c.channels.subscribe(r.Subscriptions)
	case "unsubscribe":
		c.channels.unsubscribe(r.SubscriptionIDs)
	case "advertise":
		return c.commands.advertise(r.Channels)
	case "unadvertise":
		c.commands.unadvertise(r.ChannelIDs)
	default:
		return fmt.Errorf("the robot does not serve the op %.40q: use subscribe, unsubscribe, advertise or unadvertise", r.Op)
	}
	return nil
}

// write sends a round every roundInterval, until one fails or the context ends.
func (c *client) write(ctx context.Context, pings *sync.WaitGroup) {
	robot := &c.server.robot
	info := serverInfo{"serverInfo", "cognet " + robot.Name, []string{"clientPublish"}, []string{"json"}, robot.Run}
	if c.sendText(ctx, info) != nil {
		return
	}
	ticker := time.NewTicker(roundInterval)
	defer ticker.Stop()
	for c.round(ctx, pings) == nil {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

func (c *client) round(ctx context.Context, pings *sync.WaitGroup) error {
	now := c.server.now()
	if c.link.isDead(now) {
		return errSilent
	}
	for _, text := range c.refusals.take(now) {
		if err := c.sendText(ctx, status{"status", warning, text}); err != nil {
			return err
		}
	}
	c.written = 0
	if c.link.hasRoom(now) {
		if err := c.sendNews(ctx); err != nil {
			return err
		}
	}
	if c.link.endRound(c.written, c.server.now()) {
		pings.Go(func() { // Ping waits for the answer, which the link hears of by itself
			ctx, cancel := context.WithTimeout(ctx, longestSilence)
			defer cancel()
			_ = c.socket.Ping(ctx)
		})
	}
	return nil
}

// sendNews sends what the client lacks of the newest tick.
func (c *client) sendNews(ctx context.Context) error {
	var n news
	c.mirror.View(func(now engine.Stamp, tables []engine.Table) { n = c.channels.look(now.Time, tables) })
	c.refusals.add(n.leftOut)
	if len(n.gone) > 0 {
		if err := c.sendText(ctx, unadvertise{"unadvertise", n.gone}); err != nil {
			return err
		}
	}
	if len(n.added) > 0 {
		if err := c.sendText(ctx, advertise{"advertise", describe(n.added)}); err != nil {
			return err
		}
		if !c.advertised { // the first list would use up the trickle of a client that ignores pings
			c.advertised, c.written = true, 0
		}
	}
	return c.sendValues(ctx, n.samples)
}

func (c *client) sendValues(ctx context.Context, samples []sample) error {
	if epoch := time.Now().Round(0).Add(-c.server.now()); epoch.Sub(c.epoch).Abs() > dateStep {
		c.epoch = epoch
	}
	for _, s := range samples {
		at := panel.Moment{Epoch: c.epoch, Time: s.time}
		head := appendDataHead(c.data[:0], s.subscription, at.UnixNano())
		var shown bool
		if c.data, shown = s.channel.append(head, s.value, at); !shown {
			continue
		}
		if err := c.send(ctx, websocket.MessageBinary, c.data); err != nil {
			return err
		}
	}
	return nil
}

func (c *client) sendText(ctx context.Context, message any) error {
	text, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return c.send(ctx, websocket.MessageText, text)
}

func (c *client) send(ctx context.Context, kind websocket.MessageType, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, longestSilence)
	defer cancel()
	c.sending <- struct{}{}
	defer func() { <-c.sending }()
	c.written += len(data)
	return c.socket.Write(ctx, kind, data)
}

// mayAnswerPing is false while a message is stuck on its way out. The reader
// would wait for it with the answer, and so not come to a stop that follows the ping.
func (c *client) mayAnswerPing() bool {
	select {
	case c.sending <- struct{}{}:
		<-c.sending
		return true
	case <-time.After(longestPongWait):
		return false
	}
}
