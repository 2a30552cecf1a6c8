package sim

import (
	"cmp"
	"fmt"
	"math"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/scenery/simcam"
)

const maxTags = 64

// Tag is an AprilTag of the family 36h11, which only cameras see.
type Tag struct {
	ID    int     `yaml:"id" doc:"Its number in the family tag36h11, 0 to 586."`
	Size  float64 `yaml:"size" min:"0.005" max:"2" doc:"The side of its black square, in metres."`
	X     float64 `yaml:"x" min:"-1000" max:"1000" doc:"Metres from where the robot starts to its centre, ahead."`
	Y     float64 `yaml:"y" min:"-1000" max:"1000" doc:"Metres to the left."`
	Z     float64 `yaml:"z" min:"-10" max:"100" doc:"Metres above the body's origin."`
	Yaw   float64 `yaml:"yaw" min:"-6.3" max:"6.3" doc:"The way that it faces, in radians; π faces a robot that drives along x."`
	Pitch float64 `yaml:"pitch" min:"-6.3" max:"6.3" doc:"Radians by which it faces down."`
	Roll  float64 `yaml:"roll" min:"-6.3" max:"6.3" doc:"Radians by which it is turned anticlockwise, as seen from in front."`
}

// SetDefaults implements the hook of yamlfile.
func (t *Tag) SetDefaults() { *t = Tag{Size: 0.1, X: 1, Z: 0.1, Yaw: math.Pi} }

// Check implements the hook of yamlfile.
func (t *Tag) Check(report func(key, problem string)) {
	if t.ID < 0 || t.ID >= simcam.TagIDs {
		report("id", fmt.Sprintf("the family tag36h11 has no tag %d: give 0 to %d", t.ID, simcam.TagIDs-1))
	}
}

func (r *Rig) tags() (tags []simcam.Tag) {
	for _, key := range sorted(r.settings.Tags) {
		t := r.settings.Tags[key]
		tags = append(tags, simcam.Tag{ID: t.ID, Size: t.Size, X: t.X, Y: t.Y, Z: t.Z, Roll: t.Roll, Pitch: t.Pitch, Yaw: t.Yaw})
	}
	return tags
}

// Lenses returns the true lens of each emulated camera, for robot.Options.
func (r *Rig) Lenses() map[string]camera.Lens {
	lenses := map[string]camera.Lens{}
	for key := range r.cameras {
		config := r.hardware.Cameras[key]
		config.SetDefaults()
		lenses[key] = *cmp.Or(config.Lens, new(simcam.DefaultLens(config.Width, config.Height)))
	}
	return lenses
}
