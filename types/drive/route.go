package drive

// Waypoint is a place on the floor, in the odometry frame: x is ahead of where
// the robot started, and y to the left.
type Waypoint struct {
	X float64 `json:"x" unit:"m"`
	Y float64 `json:"y" unit:"m"`
}
