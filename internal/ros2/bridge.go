// Package ros2 is the bridge between a running robot and ROS 2: it publishes the robot's
// sensors, and may pass /cmd_vel on as auto motion.
package ros2

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator/client"
	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/internal/ros2/dds"
	"github.com/cognet-robot/cognet/internal/ros2/msg"
	"github.com/cognet-robot/cognet/internal/ros2/topics"
)

const retryInterval = 500 * time.Millisecond

var errNoSource = errors.New("/cmd_vel cannot drive this robot")

// Bridge joins one robot to one ROS domain.
type Bridge struct {
	// Find is called before each attempt to connect, since a robot that restarts may have another address and token.
	Find      func() (*client.Client, error)
	DDS       dds.Participant
	Namespace string // from topics.Namespace
	Source    string // the component that /cmd_vel is written to; if it is empty, nothing is subscribed to
	Log       *slog.Logger

	robot    *telemetry.Robot // the first that it was attached to
	writers  map[topics.Topic]dds.Writer
	warnings warnings
}

// Run works until the context ends, and waits for the robot whenever it is away. It
// fails only if the robot lacks the source.
func (b *Bridge) Run(ctx context.Context) error {
	b.writers, b.warnings.log = map[topics.Topic]dds.Writer{}, b.Log
	for {
		err := b.serve(ctx)
		if errors.Is(err, errNoSource) {
			return err
		}
		if ctx.Err() == nil {
			b.warnings.warn("waiting for the robot", err)
		}
		select {
		case <-time.After(retryInterval):
		case <-ctx.Done():
			return nil
		}
	}
}

// serve lasts for one connection. /cmd_vel is subscribed to only within it, so no command waits for the next.
func (b *Bridge) serve(ctx context.Context) error {
	link, err := b.connect(ctx)
	if err != nil {
		return err
	}
	defer link.Close()
	if err := b.accept(link.Robot); err != nil {
		return err
	}
	mapper := topics.New(link.Robot)
	if err := b.advertise(mapper.Topics()); err != nil {
		return err
	}
	b.publish(mapper.Static(time.Now()))
	b.warnings.forget()
	b.Log.Info("attached", "robot", link.Robot.Name, "simulated", link.Robot.Simulated, "topics", len(b.writers), "cmd_vel", b.Source != "")

	ctx, cancel := context.WithCancelCause(ctx)
	var driving sync.WaitGroup
	defer driving.Wait()
	defer cancel(nil)
	if b.Source != "" {
		driving.Go(func() { cancel(b.passCommands(ctx, link)) })
	}
	for {
		frame, clock, err := link.Next(ctx)
		if err != nil {
			cancel(err)
			return fmt.Errorf("the connection ended: %w", context.Cause(ctx))
		}
		if frame.Refusal != "" {
			b.warnings.warn("the robot refused a /cmd_vel", errors.New(frame.Refusal))
		}
		for _, message := range mapper.Map(frame, clock.Date) {
			b.publish(message)
		}
	}
}

func (b *Bridge) connect(ctx context.Context) (*telemetry.Link, error) {
	c, err := b.Find()
	if err != nil {
		return nil, err
	}
	// This learns the robot's name, and has the API's own words for a wrong token or address.
	if _, err := c.Call(ctx, http.MethodGet, "coordinator/status", nil); err != nil {
		return nil, err
	}
	return telemetry.Dial(ctx, c.URL+"/api/v1/ecs/"+url.PathEscape(c.Robot)+"/telemetry/ws", c.Token)
}

// accept refuses another robot than the first: what was steering a simulator must never move a real one.
func (b *Bridge) accept(robot telemetry.Robot) error {
	if b.robot == nil {
		b.robot = &robot
	}
	switch {
	case robot.Name != b.robot.Name || robot.Simulated != b.robot.Simulated:
		return fmt.Errorf("%s (simulated: %t) has taken the place of %s (simulated: %t): restart the bridge to attach to it",
			robot.Name, robot.Simulated, b.robot.Name, b.robot.Simulated)
	case b.Source == "" || slices.Contains(robot.Sources, b.Source):
		return nil
	case !robot.Wheeled:
		return fmt.Errorf("%w, which has no drive: leave out --cmd-vel", errNoSource)
	case len(robot.Sources) > 0:
		return fmt.Errorf("%w by %.80q: give --source one of %q", errNoSource, b.Source, robot.Sources)
	}
	return fmt.Errorf("%w: list %.80q under inputs in its config, and under drive.sources if it has that key", errNoSource, b.Source)
}

// advertise makes the writers those of the given topics. One that stays keeps its subscribers.
func (b *Bridge) advertise(wanted []topics.Topic) error {
	for topic, writer := range b.writers {
		if !slices.Contains(wanted, topic) {
			writer.Close()
			delete(b.writers, topic)
		}
	}
	for _, topic := range wanted {
		if b.writers[topic] != nil {
			continue
		}
		endpoint := b.endpoint(topic.Name, topic.Type)
		endpoint.Latched = topic.Latched
		writer, err := b.DDS.Writer(endpoint)
		if err != nil {
			return err
		}
		b.writers[topic] = writer
	}
	return nil
}

// endpoint gives a topic and its type the names that ROS 2 uses in DDS.
func (b *Bridge) endpoint(topic string, t msg.Type) dds.Endpoint {
	return dds.Endpoint{Topic: "rt" + b.Namespace + topic, Type: t.DDSName(), UserData: t.UserData()}
}

func (b *Bridge) publish(m topics.Message) {
	writer := b.writers[m.Topic]
	if writer == nil {
		return // a system that was added since has written what the config lacks
	}
	if err := writer.Write(msg.Encode(m.Value)); err != nil {
		b.warnings.warn(m.Topic.Name+" lost a message", err)
	}
}
