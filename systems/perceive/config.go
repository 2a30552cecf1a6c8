package perceive

import "fmt"

// TrackerConfig is the config's tracker section.
type TrackerConfig struct {
	Color         string   `yaml:"color" enum:"red,orange,yellow,green,cyan,blue,purple,magenta" doc:"The colour to track."`
	Hue           *float64 `yaml:"hue" doc:"The hue to track in degrees (red is 0, green 120, blue 240), in place of color."`
	HueRange      float64  `yaml:"hue_range" doc:"How many degrees a pixel's hue may be to either side."`
	MinSaturation float64  `yaml:"min_saturation" doc:"How vivid a pixel must be, from 0 to 1."`
	MinValue      float64  `yaml:"min_value" doc:"How bright a pixel must be, from 0 to 1."`
	MinArea       float64  `yaml:"min_area" doc:"The smallest blob, as a fraction of the image."`
	MaxBlobs      int      `yaml:"max_blobs" doc:"How many of the largest blobs are listed, 1 to 64."`
	Enabled       *bool    `yaml:"enabled" doc:"False turns the tracker off, so that a camera's JPEGs need not be decoded."`
}

var hues = map[string]float64{"red": 0, "orange": 30, "yellow": 60, "green": 120, "cyan": 180, "blue": 225, "purple": 275, "magenta": 310}

// SetDefaults tracks orange things.
func (c *TrackerConfig) SetDefaults() {
	*c = TrackerConfig{Color: "orange", HueRange: 20, MinSaturation: 0.45, MinValue: 0.2, MinArea: 0.0005, MaxBlobs: 8}
}

// Check reports the section's problems.
func (c *TrackerConfig) Check(report func(key, problem string)) {
	number := func(key string, value, least, most float64) {
		if inRange := value >= least && value <= most; !inRange {
			report(key, fmt.Sprintf("%g is out of range: give %g to %g", value, least, most))
		}
	}
	number("hue", c.hue(), 0, 360)
	number("hue_range", c.HueRange, 1, 180)
	number("min_saturation", c.MinSaturation, 0, 1)
	number("min_value", c.MinValue, 0, 1)
	number("min_area", c.MinArea, 0, 1)
	number("max_blobs", float64(c.MaxBlobs), 1, 64)
}

func (c *TrackerConfig) hue() float64 {
	if c.Hue != nil {
		return *c.Hue
	}
	return hues[c.Color]
}
