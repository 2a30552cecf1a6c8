package topics

import (
	"math"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/internal/ros2/msg"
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
		// An optical frame has z ahead, x to the right and y down.
		add(m.sensorFrame(c.Key), m.opticalFrame(c), msg.Vector3{}, rotation(-math.Pi/2, 0, -math.Pi/2))
	}
	return Message{staticTopic, msg.TFMessage{Transforms: all}}
}

// rotation turns about z by yaw, then about the new y by pitch, then about the new x by roll.
func rotation(roll, pitch, yaw float64) msg.Quaternion {
	sr, cr := math.Sincos(roll / 2)
	sp, cp := math.Sincos(pitch / 2)
	sy, cy := math.Sincos(yaw / 2)
	return msg.Quaternion{X: sr*cp*cy - cr*sp*sy, Y: cr*sp*cy + sr*cp*sy, Z: cr*cp*sy - sr*sp*cy, W: cr*cp*cy + sr*sp*sy}
}
