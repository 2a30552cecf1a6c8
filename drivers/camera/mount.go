package camera

// Mount is a camera's place in the body's frame. The zero value looks straight ahead
// from the body's origin. It is for cognet's own use.
type Mount struct {
	X     float64 `yaml:"x" doc:"Metres ahead of the body's origin."`
	Y     float64 `yaml:"y" doc:"Metres to the left of it."`
	Z     float64 `yaml:"z" doc:"Metres above it."`
	Roll  float64 `yaml:"roll" doc:"Radians about the line of sight; π is upside down."`
	Pitch float64 `yaml:"pitch" doc:"Radians by which it looks down."`
	Yaw   float64 `yaml:"yaw" doc:"Radians by which it looks to the left."`
}
