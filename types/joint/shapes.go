package joint

// Point is where the joints of a Trajectory are at one time.
type Point struct {
	Time      float64   `json:"time" unit:"s" required:"true"` // since the trajectory began
	Positions []float64 `json:"positions" unit:"rad"`          // one for each joint, in their order
}
