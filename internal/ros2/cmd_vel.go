package ros2

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/internal/ros2/dds"
	"github.com/cognet-robot/cognet/internal/ros2/msg"
	"github.com/cognet-robot/cognet/types/drive"
)

const (
	cmdVelTopic  = "/cmd_vel"
	pollInterval = 50 * time.Millisecond // for new publishers; a message ends the wait at once
	// commandInterval keeps a flood from the robot's CPU and its recording. The newest message waits it out.
	commandInterval = 10 * time.Millisecond
)

var (
	errNotFinite = errors.New("it holds NaN or an infinity")
	errHeldUp    = errors.New("the bridge was frozen or held up while it was on its way")
)

// passCommands sends the robot each fresh message of /cmd_vel, once. It repeats nothing,
// so the drive's timeout stops the robot when the messages cease, for whatever reason.
func (b *Bridge) passCommands(ctx context.Context, link *telemetry.Link) error {
	publishers, err := b.DDS.Watch(b.endpoint(cmdVelTopic, msg.TwistType).Topic)
	if err != nil {
		return err
	}
	defer publishers.Close()
	readers := map[msg.Type]dds.Reader{}
	defer func() {
		for _, reader := range readers {
			reader.Close()
		}
	}()
	var gate commandGate
	for ctx.Err() == nil {
		if err := b.followPublishers(readers, publishers.Types()); err != nil {
			return err
		}
		b.DDS.Wait(pollInterval)
		gate.beat(time.Now())
		for t, reader := range readers {
			data, published, ok := reader.Take()
			if !ok {
				continue
			}
			motion, made, err := gate.admit(t, data, published, time.Now())
			if err != nil {
				b.warnings.warn("a /cmd_vel was dropped", err)
			} else if err := link.Drive(ctx, b.Source, motion, made); err != nil {
				return err
			}
			time.Sleep(commandInterval)
		}
	}
	return ctx.Err()
}

// followPublishers keeps a reader for each type that is being published, and no other:
// ROS's tools refuse a topic that has two types.
func (b *Bridge) followPublishers(readers map[msg.Type]dds.Reader, written []string) error {
	for _, t := range []msg.Type{msg.TwistType, msg.TwistStampedType} {
		switch wanted := slices.Contains(written, t.DDSName()); {
		case wanted && readers[t] == nil:
			reader, err := b.DDS.Reader(b.endpoint(cmdVelTopic, t))
			if err != nil {
				return err
			}
			readers[t] = reader
			b.Log.Info("/cmd_vel has a publisher", "type", t.Name)
		case !wanted && readers[t] != nil:
			readers[t].Close()
			delete(readers, t)
		}
	}
	return nil
}

// commandGate decides which messages may move the robot.
//
// A message's age shows in the date that its publisher gave it. A publisher whose clock is
// ahead could make an old one look new, so the gate also shuts for a while after the bridge
// was frozen, until what the kernel kept meanwhile has been read and dropped.
type commandGate struct {
	lastBeat, shutUntil time.Time
}

// beat must be called more often than telemetry.Freshness.
func (g *commandGate) beat(now time.Time) {
	now = now.Round(0) // the date alone, since the monotonic clock stands still in a suspend
	if gap := now.Sub(g.lastBeat); !g.lastBeat.IsZero() && gap.Abs() > telemetry.Freshness {
		g.shutUntil = now.Add(telemetry.Freshness)
	}
	g.lastBeat = now
}

// admit returns the motion that a message asks for, and the earliest date that it bears.
// One that asks the robot to stand still is dated now, however late it is.
func (g *commandGate) admit(t msg.Type, data []byte, published, now time.Time) (motion drive.Auto, made time.Time, err error) {
	g.beat(now)
	m, err := msg.DecodeTwist(t, data)
	if err != nil {
		return motion, made, err
	}
	linear, angular := m.Twist.Linear, m.Twist.Angular
	for _, x := range []float64{linear.X, linear.Y, linear.Z, angular.X, angular.Y, angular.Z} {
		if !geometry.Finite(x) {
			return motion, made, errNotFinite
		}
	}
	asked := drive.Auto{Linear: linear.X, Lateral: linear.Y, Angular: angular.Z}
	switch {
	case asked == drive.Auto{}:
		return asked, now, nil
	case now.Before(g.shutUntil):
		return motion, made, errHeldUp
	}
	dates := []time.Time{now, published}
	if m.Header.Stamp != (msg.Time{}) { // ros2 topic pub leaves it zero
		dates = append(dates, m.Header.Stamp.Date())
	}
	for _, date := range dates {
		if off := date.Sub(now); off.Abs() > telemetry.Freshness {
			return motion, made, fmt.Errorf("it is dated %v from now, and may be %v off: if the network is not slow, set both machines' clocks by NTP, and turn use_sim_time off",
				off.Round(time.Millisecond), telemetry.Freshness)
		}
	}
	return asked, slices.MinFunc(dates, time.Time.Compare), nil
}
