package coordinator

// Robot is what the dashboard needs to know of the config.
type Robot struct {
	Name      string  `json:"name"`
	Version   string  `json:"version"`
	Simulated bool    `json:"simulated"`
	Drive     *Drive  `json:"drive"`  // nil without wheels
	Joints    []Joint `json:"joints"` // those that take goals

	AllJoints []ListedJoint `json:"all_joints"` // in the config's order

	Surroundings *Surroundings `json:"surroundings"` // nil if the robot measures no range and avoids nothing
	Routing      *Routing      `json:"routing"`      // nil without wheels
	Run          string        `json:"run"`          // differs after each restart

	// StockNames gives, by their usual names, the stock components that have another here,
	// as when the program has the usual one for a component of its own.
	StockNames map[string]string `json:"stock_names"`
}

// Surroundings says how to draw the robot and what it sees, in metres in the body's frame.
type Surroundings struct {
	Lidars  []Lidar     `json:"lidars"`
	Avoids  bool        `json:"avoids"`
	Radius  float64     `json:"radius"` // of the outline, unless that is a polygon
	Polygon [][]float64 `json:"polygon"`

	RangeSensors []Lidar `json:"range_sensors"`
}

// Lidar is a sensor's key and its mount.
type Lidar struct {
	Name string  `json:"name"`
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	Yaw  float64 `json:"yaw"`
}

// Drive is the range of the joystick.
type Drive struct {
	MaxSpeed  float64 `json:"max_speed"`
	MaxTurn   float64 `json:"max_turn"`
	TimeoutMS int64   `json:"timeout_ms"`

	Sideways      bool    `json:"sideways"`
	TurningRadius float64 `json:"turning_radius"` // m; zero for a base that turns on the spot
}

// Joint is the range of a slider. A limit is nil where the config gives none.
type Joint struct {
	Name string   `json:"name"`
	Min  *float64 `json:"min"`
	Max  *float64 `json:"max"`
}

// ListedJoint is a row of the dashboard's list of joints.
type ListedJoint struct {
	Name      string `json:"name"`
	NoEncoder bool   `json:"no_encoder"` // its position and velocity are zero because they are unknown
}

// Routing is what the dashboard needs to know to give the robot a route.
type Routing struct {
	// Auto lets these move the robot too, so the page does not turn it on for a route's sake.
	OtherSources []string `json:"other_sources"` // components, which count if they have a writer
	Followers    []string `json:"followers"`     // joints that follow a leader
}
