package msg

// Vector3 is geometry_msgs/Vector3, and Point too.
type Vector3 struct{ X, Y, Z float64 }

// Quaternion is geometry_msgs/Quaternion.
type Quaternion struct{ X, Y, Z, W float64 }

// Twist is geometry_msgs/Twist.
type Twist struct{ Linear, Angular Vector3 }

// TwistStamped is geometry_msgs/TwistStamped.
type TwistStamped struct {
	Header Header
	Twist  Twist
}

// Transform is geometry_msgs/TransformStamped: where a child frame is in the header's.
type Transform struct {
	Header       Header
	ChildFrameID string
	Translation  Vector3
	Rotation     Quaternion
}

// TFMessage is tf2_msgs/TFMessage.
type TFMessage struct{ Transforms []Transform }

// Odometry is nav_msgs/Odometry. The pose is in the header's frame, and the twist in the child's.
type Odometry struct {
	Header          Header
	ChildFrameID    string
	Position        Vector3
	Orientation     Quaternion
	PoseCovariance  [36]float64
	Twist           Twist
	TwistCovariance [36]float64
}
