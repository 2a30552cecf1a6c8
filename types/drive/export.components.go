// Package drive holds the components that steer a wheeled base. The entity is
// "self". Linear is ahead, Angular is anticlockwise and Lateral is to the left.
// A base that cannot move sideways ignores Lateral.
package drive

// Exports lists the components that leave the robot by default.
var Exports = []any{Teleop{}, Auto{}, Twist{}}

// Teleop is the motion that a person asks for. It counts as zero once it is
// older than the drive's timeout, or than Duration if that is given.
type Teleop struct {
	Linear   float64 `json:"linear" unit:"m/s"`
	Angular  float64 `json:"angular" unit:"rad/s"`
	Duration float64 `json:"duration" unit:"s" min:"0"`
	Lateral  float64 `json:"lateral" unit:"m/s" added:"true"`
}

// Auto is the motion that the robot's own logic asks for. It is obeyed while
// safety/auto is enabled and no Teleop is current, and must be written again
// within the drive's timeout.
type Auto struct {
	Linear  float64 `json:"linear" unit:"m/s"`
	Angular float64 `json:"angular" unit:"rad/s"`
	Lateral float64 `json:"lateral" unit:"m/s" added:"true"`
}

// Twist is the motion that the base is told to make.
type Twist struct {
	Linear  float64 `json:"linear" unit:"m/s"`
	Angular float64 `json:"angular" unit:"rad/s"`
	Lateral float64 `json:"lateral" unit:"m/s" added:"true"`
}
