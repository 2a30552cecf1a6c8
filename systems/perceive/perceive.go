// Package perceive finds things in camera frames, in the system perceive/blobs.
package perceive

import (
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/tracker"
)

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

// SetDefaults tracks orange things.
func (c *TrackerConfig) SetDefaults() { (*tracker.Config)(c).SetDefaults() }

// Check reports the section's problems.
func (c *TrackerConfig) Check(report func(key, problem string)) { (*tracker.Config)(c).Check(report) }

// New returns perceive/blobs, which tracks a colour in every camera's frames.
// It is async, so a large frame never delays a tick.
func New(config TrackerConfig) engine.System { return tracker.New(tracker.Config(config)) }
