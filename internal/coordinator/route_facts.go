package coordinator

// Routing is what the dashboard needs to know to give the robot a route.
type Routing struct {
	Component string `json:"component"` // drive/route, unless the program has that name for one of its own
	Progress  string `json:"progress"`  // likewise drive/progress

	// Auto lets these move the robot too, so the page does not turn it on for a route's sake.
	OtherSources []string `json:"other_sources"` // components, which count if they have a writer
	Followers    []string `json:"followers"`     // joints that follow a leader
}
