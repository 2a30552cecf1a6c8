package emulate

// BaseEmulator makes the chassis of one kind of base. Write it from the
// mechanics, and share no code with the base.Base, or both can be wrong together.
type BaseEmulator struct {
	Kind string // as written after "kind:" under "drive"
	New  func(Drive) Chassis
}

// Drive is the geometry in a config's drive section.
type Drive struct {
	Kind               string
	Left, Right        []string // the wheels
	WheelRadius, Track float64  // m

	Wheels                []string  // of a base that has no sides
	Steering              string    // the joint that points the front wheels
	Wheelbase, BaseRadius float64   // m
	Angles                []float64 // rad, where each of Wheels is
}

// Chassis is how a base's joints move its body.
type Chassis struct {
	Wheels   []string // the joints that roll
	Steering []string // the joints that point the wheels, if any
	// Move takes the metres that each wheel has rolled in a few milliseconds, and
	// each steering joint's angle. It returns the body's travel ahead and to the
	// left in metres, and its turn in radians.
	Move func(rolled, angles []float64) (ahead, left, turn float64)
}
