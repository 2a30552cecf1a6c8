package joint

// Source says who is in charge of an arm joint.
type Source struct {
	// Name is that of a component, such as joint/goal, or "leader". It is empty while the joint is only held.
	Name string `json:"name"`
}

// Trajectory is a timed motion of several joints, on the entity "self". It is
// played once, while safety/auto is enabled. One without points cancels it.
type Trajectory struct {
	Joints []string `json:"joints"` // their keys in the config
	Points []Point  `json:"points"` // at most 10,000, in order of time
}

// Progress says how far the arm has got with its Trajectory, on the entity "self".
type Progress struct {
	State    string  `json:"state" enum:"idle,waiting,approaching,playing,done,interrupted,refused"`
	Time     float64 `json:"time" unit:"s"`     // on the trajectory's own clock, which slows where a limit requires it
	Duration float64 `json:"duration" unit:"s"` // the time of its last point
	Reason   string  `json:"reason"`            // why it waits, or was interrupted or refused
	Sent     uint64  `json:"sent"`              // the tick on which this trajectory arrived
}
