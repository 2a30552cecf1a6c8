// Package joint holds the components of wheels and arm joints. The entity is
// the joint's key in the config.
package joint

// Exports lists the components that leave the robot by default.
var Exports = []any{State{}, Goal{}, Auto{}, Command{}}

// State is what a joint's controller last reported. A quantity that the device
// does not measure is zero.
type State struct {
	Position    float64 `json:"position" unit:"rad"`
	Velocity    float64 `json:"velocity" unit:"rad/s"`
	Current     float64 `json:"current" unit:"A"`
	Voltage     float64 `json:"voltage" unit:"V"`
	Temperature float64 `json:"temperature" unit:"°C"`
	Fault       string  `json:"fault"` // the device's fault flags in words; empty when there is none
	// TopSpeed is the most that a velocity wheel's controller is set up to drive it at.
	TopSpeed float64 `json:"top_speed" unit:"rad/s" added:"true"`
}

// Goal is where a person or another machine wants a joint. It lasts until it
// is replaced or handed back, or the robot stops.
type Goal struct {
	Position float64 `json:"position" unit:"rad"`
	// Duration is how long the move takes; zero is as soon as the limits allow.
	Duration float64 `json:"duration" unit:"s" min:"0" max:"3600" added:"true"`
}

// Auto is where the robot's own logic wants a joint. A Goal overrides it.
type Auto struct {
	Position float64 `json:"position" unit:"rad"`
	// Duration is how long the move takes; zero is as soon as the limits allow.
	Duration float64 `json:"duration" unit:"s" min:"0" max:"3600" added:"true"`
}

// Command is what a motor is told to do, after all limits. Its zero value
// stops the joint: a wheel stands still and an arm joint holds its position.
type Command struct {
	Move     bool    `json:"move"`
	Velocity float64 `json:"velocity" unit:"rad/s"` // a wheel's speed, or the top speed on the way to Position
	Position float64 `json:"position" unit:"rad"`   // position mode only
}
