// Package msg holds the ROS 2 messages that the bridge speaks, and their encoding. Each
// struct has the fields of ROS's definition, in its order, which is all that CDR goes by.
// The definitions are the same in Humble, Jazzy and Kilted.
package msg

import (
	"strings"
	"time"
)

// Type is a message type.
type Type struct {
	Name string // such as nav_msgs/Odometry
	hash string // of its definition, by ROS's rule RIHS01
}

// DDSName is the name under which ROS 2 gives the type to DDS.
func (t Type) DDSName() string { return strings.Replace(t.Name, "/", "::msg::dds_::", 1) + "_" }

// UserData is what an endpoint says of its type, from ROS 2 Iron on.
func (t Type) UserData() string { return "typehash=RIHS01_" + t.hash + ";" }

// The types of whole messages.
var (
	OdometryType        = Type{"nav_msgs/Odometry", "3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0"}
	TFMessageType       = Type{"tf2_msgs/TFMessage", "e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087"}
	LaserScanType       = Type{"sensor_msgs/LaserScan", "64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828"}
	IMUType             = Type{"sensor_msgs/Imu", "7d9a00ff131080897a5ec7e26e315954b8eae3353c3f995c55faf71574000b5b"}
	JointStateType      = Type{"sensor_msgs/JointState", "a13ee3a330e346c9d87b5aa18d24e11690752bd33a0350f11c5882bc9179260e"}
	BatteryStateType    = Type{"sensor_msgs/BatteryState", "4bee5dfce981c98faa6828b868307a0a73f992ed0789f374ee96c8f840e69741"}
	NavSatFixType       = Type{"sensor_msgs/NavSatFix", "62223ab3fe210a15976021da7afddc9e200dc9ec75231c1b6a557fc598a65404"}
	CompressedImageType = Type{"sensor_msgs/CompressedImage", "15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a"}
	CameraInfoType      = Type{"sensor_msgs/CameraInfo", "b3dfd68ff46c9d56c80fd3bd4ed22c7a4ddce8c8348f2f59c299e73118e7e275"}
	TwistType           = Type{"geometry_msgs/Twist", "9c45bf16fe0983d80e3cfe750d6835843d265a9a6c46bd2e609fcddde6fb8d2a"}
	TwistStampedType    = Type{"geometry_msgs/TwistStamped", "5f0fcd4f81d5d06ad9b4c4c63e3ea51b82d6ae4d0558f1d475229b1121db6f64"}
)

// Time is builtin_interfaces/Time.
type Time struct {
	Sec     int32
	Nanosec uint32
}

// Date returns the time as a date.
func (t Time) Date() time.Time { return time.Unix(int64(t.Sec), int64(t.Nanosec)) }

// Header is std_msgs/Header.
type Header struct {
	Stamp   Time
	FrameID string
}

// NewHeader returns the header of something measured at a date, in a frame.
func NewHeader(date time.Time, frame string) Header {
	return Header{Time{int32(date.Unix()), uint32(date.Nanosecond())}, frame}
}
