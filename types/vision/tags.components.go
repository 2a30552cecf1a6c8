package vision

import (
	"time"

	"github.com/cognet-robot/cognet/types/body"
)

// Tags is the AprilTags in one frame. A camera that has stopped has none of it.
type Tags struct {
	Frame   uint64        `json:"frame"`          // that frame's Sequence
	Time    time.Duration `json:"time" unit:"ns"` // when it was captured, on the tick's clock
	Width   int           `json:"width"`          // of the frame, in pixels
	Height  int           `json:"height"`
	Tags    []Tag         `json:"tags"`    // largest in the picture first
	Problem string        `json:"problem"` // why this camera can give no poses, or empty
}

// Tag is one AprilTag, as one camera saw it. A tag that the config names is also a
// component by itself, on the entity of that name, while it is in sight.
type Tag struct {
	ID   int           `json:"id"`
	Time time.Duration `json:"time" unit:"ns"` // when it was seen, on the tick's clock
	// Corners are the bottom left, bottom right, top right and top left of the tag as it is printed.
	Corners [4]Corner `json:"corners"`

	// HasPose says whether the fields below are known. If not, they are NaN.
	HasPose  bool      `json:"has_pose"`
	Position body.Vec3 `json:"position" unit:"m"` // of its centre, in the body's frame
	// Orientation turns the tag's axes into the body's. Its x points out of its face, and its z to its top.
	Orientation body.Quaternion `json:"orientation"`
	Distance    float64         `json:"distance" unit:"m"`  // from the body's origin, over the floor
	Bearing     float64         `json:"bearing" unit:"rad"` // of Position, to the left
	// Heading is how far the body must turn to the left to be square to a tag on a wall.
	Heading float64 `json:"heading" unit:"rad"`
	// AngleError is how wrong Orientation and Heading may be. It is large for a small tag seen nearly head on.
	AngleError float64 `json:"angle_error" unit:"rad"`
}

// Corner is a place in a frame, in pixels from its left and top edges.
type Corner struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}
