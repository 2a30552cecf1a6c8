package topics

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/board/optics"
	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/internal/ros2/msg"
	"github.com/cognet-robot/cognet/types/body"
)

// Nav2's stock parameters name both frames of the base. Here they are the same place: the body's origin.
const (
	odomFrame      = "odom"
	footprintFrame = "base_footprint"
	baseFrame      = "base_link"
)

func (m *Mapper) sensorFrame(key string) string { return m.names[key] + "_link" }

func (m *Mapper) opticalFrame(c telemetry.Camera) string { return m.names[c.Key] + "_optical_frame" }

// Static returns every fixed transform. They are one message, since only the last is latched.
func (m *Mapper) Static(now time.Time) Message {
	var all []msg.Transform
	add := func(parent, child string, at msg.Vector3, turned msg.Quaternion) {
		all = append(all, msg.Transform{Header: msg.NewHeader(now, parent), ChildFrameID: child, Translation: at, Rotation: turned})
	}
	if m.robot.Wheeled { // an arm's URDF gives base_link a parent of its own
		add(footprintFrame, baseFrame, msg.Vector3{}, rotation(0, 0, 0))
	}
	for _, s := range slices.Concat(m.robot.Lidars, m.robot.Receivers, m.robot.RangeSensors) {
		add(baseFrame, m.sensorFrame(s.Key), msg.Vector3{X: s.Mount.X, Y: s.Mount.Y}, rotation(0, 0, s.Mount.Heading))
	}
	for _, c := range m.robot.Cameras {
		at := c.Mount
		add(baseFrame, m.sensorFrame(c.Key), msg.Vector3{X: at.X, Y: at.Y, Z: at.Z}, rotation(at.Roll, at.Pitch, at.Yaw))
		add(m.sensorFrame(c.Key), m.opticalFrame(c), msg.Vector3{}, rotation(optics.Roll, 0, optics.Yaw))
	}
	return Message{staticTopic, msg.TFMessage{Transforms: all}}
}

func rotation(roll, pitch, yaw float64) msg.Quaternion {
	return quaternion(geometry.Euler(roll, pitch, yaw).Quaternion())
}

func quaternion(q body.Quaternion) msg.Quaternion {
	return msg.Quaternion{X: q.X, Y: q.Y, Z: q.Z, W: q.W}
}
