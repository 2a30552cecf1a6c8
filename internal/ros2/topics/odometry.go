package topics

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/internal/ros2/msg"
	"github.com/cognet-robot/cognet/types/body"
)

// speedWindow is how far back the pose is from which the speed is worked out. Encoders are
// read less often than the pose is written, so two poses in a row would give a ragged one.
const speedWindow = 100 * time.Millisecond

type timedPose = telemetry.Sample[body.Pose]

func (m *Mapper) odometry(f telemetry.Frame, date Dater) []Message {
	now, ok := f.Poses[string(engine.Self)]
	pose := now.Value
	if !ok || !m.robot.Wheeled || !geometry.Finite(pose.X+pose.Y+pose.Heading) || !m.isNew(odomTopic, now.Written, date) {
		return nil
	}
	header := msg.NewHeader(date(now.Written), odomFrame)
	position, orientation := msg.Vector3{X: pose.X, Y: pose.Y}, rotation(0, 0, pose.Heading)
	transform := msg.Transform{Header: header, ChildFrameID: footprintFrame, Translation: position, Rotation: orientation}
	messages := []Message{{tfTopic, msg.TFMessage{Transforms: []msg.Transform{transform}}}}

	m.poses = append(m.poses, now)
	for len(m.poses) > 2 && now.Written-m.poses[1].Written >= speedWindow {
		m.poses = m.poses[1:]
	}
	if then := m.poses[0]; now.Written-then.Written >= speedWindow { // until then the speed is not known
		odometry := msg.Odometry{Header: header, ChildFrameID: baseFrame, Position: position, Orientation: orientation, Twist: twistBetween(then, now)}
		messages = append(messages, Message{odomTopic, odometry})
	}
	return messages
}

// twistBetween returns the mean motion from one pose to a later one, in the body's frame.
func twistBetween(from, to timedPose) msg.Twist {
	seconds := (to.Written - from.Written).Seconds()
	turn := math.Remainder(to.Value.Heading-from.Value.Heading, 2*math.Pi)
	dx, dy := to.Value.X-from.Value.X, to.Value.Y-from.Value.Y
	sin, cos := math.Sincos(from.Value.Heading + turn/2)
	return msg.Twist{
		Linear:  msg.Vector3{X: (dx*cos + dy*sin) / seconds, Y: (dy*cos - dx*sin) / seconds},
		Angular: msg.Vector3{Z: turn / seconds},
	}
}
