package drive

// Route is a list of places to drive through, facing along the way. It is followed
// while safety/auto is enabled. Unless the config gives it, a stop discards it.
type Route struct {
	Points []Waypoint `json:"points"`                   // in order, and 1,000 at most; with none the robot stands
	Speed  float64    `json:"speed" unit:"m/s" min:"0"` // the highest; 0 is half of the drive's max_speed
	Loop   bool       `json:"loop"`                     // after the last point comes the first again
}

// Progress is how far the robot has got along its Route. It is absent until there has been one.
type Progress struct {
	State    string  `json:"state" enum:"idle,waiting,following,done,refused"`
	Reason   string  `json:"reason"`            // why it is waiting, or why the route is refused
	Next     int     `json:"next"`              // the point that it is heading for, counted from 0; the last once it is done
	Distance float64 `json:"distance" unit:"m"` // to that point, in a straight line
	Reached  int     `json:"reached"`           // how many points it has reached, over all laps
	Laps     int     `json:"laps"`              // how often it has reached the last point
}
