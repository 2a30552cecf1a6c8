package telemetry

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/internal/host/dial"
	"github.com/cognet-robot/cognet/types/drive"
)

var httpClient = &http.Client{Transport: dial.Transport()}

// Link is the client's end. One goroutine may call Next while another calls Drive.
type Link struct {
	Robot Robot

	socket   *websocket.Conn
	decoder  *gob.Decoder
	received bytes.Buffer
	asked    []time.Time // for each frame that has yet to come

	mu    sync.Mutex
	clock Clock
}

// Dial connects to a robot's telemetry route.
func Dial(ctx context.Context, url, token string) (*Link, error) {
	ctx, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	began := time.Now()
	socket, response, err := websocket.Dial(ctx, url, &websocket.DialOptions{ //nolint:bodyclose // Dial closes it.
		HTTPClient: httpClient, HTTPHeader: http.Header{"Authorization": {"Bearer " + token}}, Subprotocols: []string{protocol},
	})
	switch {
	case response != nil && response.StatusCode == http.StatusTooManyRequests:
		return nil, ErrFull
	case response != nil && response.StatusCode == http.StatusNotFound:
		return nil, errOtherVersion
	case err != nil:
		return nil, err
	}
	l := &Link{socket: socket}
	l.decoder = gob.NewDecoder(&l.received)
	socket.SetReadLimit(maxFrame)
	var first hello
	if socket.Subprotocol() != protocol {
		err = errOtherVersion
	} else {
		err = l.receive(ctx, &first)
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	l.Robot = first.Robot
	l.clock.learn(first.Now, began, time.Now())
	return l, nil
}

var errOtherVersion = fmt.Errorf("the robot does not speak %s: use cognet and cognet-ros2 from the same release", protocol)

// Next waits for a frame, and returns it with the clock that dates its values.
func (l *Link) Next(ctx context.Context) (frame Frame, clock Clock, err error) {
	for len(l.asked) < framesAhead {
		l.asked = append(l.asked, time.Now())
		if err := l.send(ctx, request{}); err != nil {
			return frame, clock, err
		}
	}
	if err := l.receive(ctx, &frame); err != nil {
		return frame, clock, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.clock.learn(frame.Now, l.asked[0], time.Now())
	l.asked = l.asked[1:]
	return frame, l.clock, nil
}

// Drive sends one command, which was made at a date by this machine's clock, to one of
// Robot.Sources. If the robot does not obey it, a later frame says why.
func (l *Link) Drive(ctx context.Context, source string, motion drive.Auto, made time.Time) error {
	l.mu.Lock()
	onTick := l.clock.onTick(made)
	l.mu.Unlock()
	return l.send(ctx, request{&command{source, motion, onTick}})
}

// Close hangs up.
func (l *Link) Close() { _ = l.socket.CloseNow() } // it may have closed itself

func (l *Link) send(ctx context.Context, r request) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	return l.socket.Write(ctx, websocket.MessageText, text)
}

func (l *Link) receive(ctx context.Context, into any) error {
	message, err := readWithin(ctx, l.socket)
	if err != nil {
		return err
	}
	l.received.Reset()
	l.received.Write(message)
	return l.decoder.Decode(into)
}
