package tags

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cognet-robot/cognet/internal/service/tags/apriltag"
)

// maxTags is the most that are listed for one frame, and the most that a config may name.
const maxTags = 128

// Config is the config's tags section.
type Config struct {
	Size     float64          `yaml:"size" min:"0.005" max:"2" doc:"The side of a tag's black square, in metres. Without it, a tag has no pose."`
	Family   string           `yaml:"family" enum:"tag36h11,tag25h9,tag16h5,tagStandard41h12" doc:"The family of the tags."`
	Cameras  []string         `yaml:"cameras" doc:"The cameras to look through; by default all."`
	Decimate int              `yaml:"decimate" min:"1" max:"8" doc:"Looks for outlines in a picture this many times smaller, which is quicker and misses small tags."`
	Named    map[string]Named `yaml:"named" doc:"Tags to steer by; each key is an entity, which has vision/tag while that tag is in sight."`
}

// Named is a tag that has an entity of its own.
type Named struct {
	ID   *int    `yaml:"id" doc:"Its number in the family."`
	Size float64 `yaml:"size" min:"0.005" max:"2" doc:"Its own size in metres, in place of tags.size."`
}

// SetDefaults implements the hook of yamlfile.
func (c *Config) SetDefaults() { c.Family, c.Decimate = "tag36h11", 1 }

// Check implements the hook of yamlfile.
func (c *Config) Check(report func(key, problem string)) {
	if len(c.Named) > maxTags {
		report("named", fmt.Sprintf("there may be %d named tags at most", maxTags))
	}
	family, known := apriltag.Families[c.Family]
	names := map[int]string{}
	for _, name := range c.Names() {
		switch id, key := c.Named[name].ID, "named."+name+".id"; {
		case id == nil:
			report(key, "say which tag this is, as in {id: 0}")
		case known && (*id < 0 || *id >= family.Count):
			report(key, fmt.Sprintf("the family %s has no tag %d: give 0 to %d, or change tags.family", c.Family, *id, family.Count-1))
		case names[*id] != "":
			report(key, fmt.Sprintf("tag %d is already called %s: give each tag one name", *id, names[*id]))
		default:
			names[*id] = name
		}
	}
}

// Names lists the named tags, in order. A nil config has none.
func (c *Config) Names() []string {
	if c == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(c.Named))
}

// Uses reports whether tags are looked for through a camera.
func (c *Config) Uses(camera string) bool {
	return c != nil && (len(c.Cameras) == 0 || slices.Contains(c.Cameras, camera))
}

func (n Named) is(id int) bool { return n.ID != nil && *n.ID == id }

// sizeOf is zero for a tag whose size is not known.
func (c *Config) sizeOf(id int) float64 {
	for _, named := range c.Named {
		if named.is(id) {
			return cmp.Or(named.Size, c.Size)
		}
	}
	return c.Size
}
