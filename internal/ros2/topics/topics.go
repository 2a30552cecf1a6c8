// Package topics turns a robot's values into ROS 2 messages: which topics it has, their
// names and frames, and what each message holds. It does no I/O.
package topics

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/internal/ros2/msg"
)

// Topic is something that the bridge publishes.
type Topic struct {
	Name    string // without the namespace, such as /odom
	Type    msg.Type
	Latched bool // its last message is kept for those who subscribe later
}

// Message is one of package msg's structs, and where it goes.
type Message struct {
	Topic Topic
	Value any
}

var (
	odomTopic    = Topic{Name: "/odom", Type: msg.OdometryType}
	tfTopic      = Topic{Name: "/tf", Type: msg.TFMessageType}
	staticTopic  = Topic{Name: "/tf_static", Type: msg.TFMessageType, Latched: true}
	jointsTopic  = Topic{Name: "/joint_states", Type: msg.JointStateType}
	batteryTopic = Topic{Name: "/battery_state", Type: msg.BatteryStateType}
)

// Dater returns the date of a time on the tick's clock.
type Dater func(time.Duration) time.Time

// Mapper maps the frames of one connection to a robot.
type Mapper struct {
	robot telemetry.Robot
	names map[string]string // of the devices, by key

	poses   []timedPose      // the recent ones, oldest first
	last    map[Topic]moment // of each topic's last message
	current telemetry.Sample[float64]
}

// moment is when something was measured, on the tick's clock and as a date.
type moment struct {
	measured time.Duration
	date     time.Time
}

// New returns the mapper of a robot.
func New(robot telemetry.Robot) *Mapper {
	keys := slices.Clone(robot.IMUs)
	for _, sensor := range slices.Concat(robot.Lidars, robot.Receivers, robot.RangeSensors) {
		keys = append(keys, sensor.Key)
	}
	for _, camera := range robot.Cameras {
		keys = append(keys, camera.Key)
	}
	return &Mapper{robot: robot, names: legalNames(keys), last: map[Topic]moment{}}
}

// Topics lists all that the robot publishes.
func (m *Mapper) Topics() []Topic {
	all := []Topic{staticTopic}
	if m.robot.Wheeled {
		all = append(all, odomTopic, tfTopic)
	}
	if len(m.robot.Joints) > 0 {
		all = append(all, jointsTopic)
	}
	if m.robot.HasBattery {
		all = append(all, batteryTopic)
	}
	for i := range m.robot.IMUs {
		all = append(all, m.imuTopic(i))
	}
	for i := range m.robot.Lidars {
		all = append(all, m.scanTopic(i))
	}
	for i := range m.robot.Receivers {
		all = append(all, m.fixTopic(i))
	}
	for _, camera := range m.robot.Cameras {
		all = append(all, m.imageTopic(camera), m.infoTopic(camera))
	}
	return all
}

// Map returns the messages for a frame's values, each stamped with when it was measured.
func (m *Mapper) Map(f telemetry.Frame, date Dater) []Message {
	return slices.Concat(m.odometry(f, date), m.imus(f, date), m.joints(f, date), m.scans(f, date),
		m.fixes(f, date), m.battery(f, date), m.pictures(f, date))
}

// isNew reports whether a measurement is later than the last on its topic, by both clocks.
// A system may write the same one twice, and dates slip back when the link gets quicker.
// A longer step back than greatestSlip is followed, since the machine's date was set.
func (m *Mapper) isNew(topic Topic, measured time.Duration, date Dater) bool {
	const greatestSlip = time.Second
	last, had := m.last[topic]
	behind := last.date.Sub(date(measured))
	if had && (measured <= last.measured || behind >= 0 && behind <= greatestSlip) {
		return false
	}
	m.last[topic] = moment{measured, date(measured)}
	return true
}

// sensorTopic gives the first sensor of a kind the name that ROS's tools expect, and puts
// each other one under its own.
func (m *Mapper) sensorTopic(rank int, key, name string, t msg.Type) Topic {
	if rank > 0 {
		name = "/" + m.names[key] + name
	}
	return Topic{Name: name, Type: t}
}

func (m *Mapper) imuTopic(i int) Topic { return m.sensorTopic(i, m.robot.IMUs[i], "/imu", msg.IMUType) }

func (m *Mapper) scanTopic(i int) Topic {
	return m.sensorTopic(i, m.robot.Lidars[i].Key, "/scan", msg.LaserScanType)
}

func (m *Mapper) fixTopic(i int) Topic {
	return m.sensorTopic(i, m.robot.Receivers[i].Key, "/fix", msg.NavSatFixType)
}

func (m *Mapper) imageTopic(c telemetry.Camera) Topic {
	return Topic{Name: "/" + m.names[c.Key] + "/image_raw/compressed", Type: msg.CompressedImageType}
}

func (m *Mapper) infoTopic(c telemetry.Camera) Topic {
	return Topic{Name: "/" + m.names[c.Key] + "/camera_info", Type: msg.CameraInfoType}
}
