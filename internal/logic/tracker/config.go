package tracker

import "fmt"

// Config has the fields of perceive.TrackerConfig, which documents them and converts to it.
type Config struct {
	Color         string
	Hue           *float64
	HueRange      float64
	MinSaturation float64
	MinValue      float64
	MinArea       float64
	MaxBlobs      int
	Enabled       *bool
}

var hues = map[string]float64{"red": 0, "orange": 30, "yellow": 60, "green": 120, "cyan": 180, "blue": 225, "purple": 275, "magenta": 310}

// SetDefaults tracks orange things.
func (c *Config) SetDefaults() {
	*c = Config{Color: "orange", HueRange: 20, MinSaturation: 0.45, MinValue: 0.2, MinArea: 0.0005, MaxBlobs: 8}
}

// Check reports the section's problems.
func (c *Config) Check(report func(key, problem string)) {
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

func (c *Config) hue() float64 {
	if c.Hue != nil {
		return *c.Hue
	}
	return hues[c.Color]
}
