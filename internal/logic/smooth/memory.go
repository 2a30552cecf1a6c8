package smooth

import "time"

// Course is what control/joints remembers of one arm joint.
type Course struct {
	Rank  int    `json:"rank"`  // of the source in charge, from 1; zero for none
	Since uint64 `json:"since"` // the tick on which it was last handed back; older commands do not count

	Aimed    bool          `json:"aimed"` // that source has given it a goal
	Goal     float64       `json:"goal" unit:"rad"`
	Duration float64       `json:"duration" unit:"s"`
	Given    time.Duration `json:"given"` // when, if it has a duration

	// CatchesUp says that it has changed hands, and has yet to reach its new source, which lies on the side Behind.
	CatchesUp bool    `json:"catches_up"`
	Behind    float64 `json:"behind"`

	Steered  bool     `json:"steered"` // by the Follower; if not, the servo is simply sent the goal
	Follower Follower `json:"follower"`
	Move     Move     `json:"move"`
}

// Playhead is what control/joints remembers of the trajectory, beside its joint/progress.
type Playhead struct {
	Written  uint64        `json:"written"` // the tick of the last write that it has seen
	Digest   uint64        `json:"digest"`
	Planned  bool          `json:"planned"`  // the way to the first point
	Approach Move          `json:"approach"` // that way, for the first joint; all take as long
	Ended    time.Duration `json:"ended"`
}
