// Package target holds the components about the ball that the Go system uses.
package target

// Exports lists the components that leave the robot by default.
var Exports = []any{Ball{}, Arrival{}}

// Ball is where the rover believes the ball to be, on the entity "self".
type Ball struct {
	Frame    uint64  `json:"frame"`              // the last frame that was looked at, so that each one is a change
	Known    bool    `json:"known"`              // it was seen lately; if not, the fields below are zero
	SeenAt   float64 `json:"seen_at" unit:"s"`   // on the tick's clock
	X        float64 `json:"x" unit:"m"`         // in the odometry frame
	Y        float64 `json:"y" unit:"m"`         // in the odometry frame
	Bearing  float64 `json:"bearing" unit:"rad"` // to the left of straight ahead
	Distance float64 `json:"distance" unit:"m"`
}

// Arrival says whether the rover is at the ball, on the entity "self".
type Arrival struct {
	Arrived bool   `json:"arrived"`
	Visits  uint32 `json:"visits"` // how often it has arrived
}
