package robot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/host/devname"
	"github.com/cognet-robot/cognet/internal/service/tags"
	"github.com/cognet-robot/cognet/internal/service/tags/apriltag"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/types/vision"
)

const tagFinder = "perceive/tags"

// checkTags reports what the tags section gets wrong about the rest of the config.
func (c *Config) checkTags(report func(key, problem string)) {
	if c.Tags == nil {
		return
	}
	cameras := sortedKeys(c.Cameras)
	if len(cameras) == 0 {
		report("tags", "there is no camera to find tags with: add one under cameras, or remove this section")
	}
	for _, key := range c.Tags.Cameras {
		if !slices.Contains(cameras, key) {
			report("tags.cameras", fmt.Sprintf("there is no camera %q under cameras%s", key, suggest.Hint(key, cameras)))
		}
	}
	for _, key := range cameras {
		cam := c.Cameras[key]
		// A file or a stream has a size of its own, so its lens is judged frame by frame.
		takesSize := devname.Video(cam.Source) != "" || strings.HasPrefix(cam.Source, "csi:")
		if !c.Tags.Uses(key) || cam.Lens == nil || !takesSize {
			continue
		}
		if err := tags.LensProblem(cam.Lens, cam.Width, cam.Height); err != nil {
			report("cameras."+key+".lens", err.Error())
		}
	}
}

// addTags adds the tag finder, if the config asks for it.
func (a *assembly) addTags() {
	c := a.config
	if c.Tags == nil {
		return
	}
	a.declareLater(vision.Tags{}, true)
	a.declareLater(vision.Tag{}, true)
	a.addLater(tagFinder, tags.New(*c.Tags, c.Cameras, a.log))
	if a.replay {
		return
	}
	if err := apriltag.Load(); err != nil && (a.options.Buses != nil || a.options.Cameras != nil) {
		a.report("tags", err.Error())
	} else if err != nil { // only a check, perhaps of a config for another machine
		a.warn("tags", err.Error())
	}
	for _, key := range sortedKeys(c.Cameras) {
		if c.Tags.Uses(key) && c.Cameras[key].Lens == nil {
			a.warn("cameras."+key, "its lens is not known, so except in the simulator its tags have no pose: run cognet calibrate camera")
		}
	}
	if c.Tags.Size == 0 && len(c.Tags.Named) == 0 {
		a.warn("tags", "the tags' size is not known, so they have no pose: give the side of the black square in metres, as in size: 0.1")
	}
	for _, name := range c.Tags.Names() {
		if c.Tags.Size == 0 && c.Tags.Named[name].Size == 0 {
			a.warn("tags.named."+name, "its size is not known, so it has no pose: give the side of its black square in metres, as in size: 0.1")
		}
	}
}

// takeEmulatedLenses gives an emulated camera's true lens to a tag finder that knows none. It goes
// into the config's text, which the recording keeps, so that a replay places the tags as the run did.
func (r *Robot) takeEmulatedLenses() error {
	c := r.config
	for _, key := range sortedKeys(r.options.Lenses) {
		if cam, exists := c.Cameras[key]; !exists || cam.Lens != nil || !c.Tags.Uses(key) {
			continue
		}
		if c == r.config {
			copied := *c // many robots may be made from one config
			copied.root, copied.Cameras = c.root.Clone(), maps.Clone(c.Cameras)
			c = &copied
		}
		l, cam := r.options.Lenses[key], c.Cameras[key]
		cam.Lens = &l
		c.Cameras[key] = cam
		d := l.Distortion
		text := fmt.Sprintf("{width: %d, height: %d, fx: %v, fy: %v, cx: %v, cy: %v, distortion: [%v, %v, %v, %v, %v]}",
			l.Width, l.Height, l.FX, l.FY, l.CX, l.CY, d[0], d[1], d[2], d[3], d[4])
		if err := c.root.Set("cameras."+key+".lens", text).Err(); err != nil {
			return err
		}
	}
	r.config = c
	return nil
}
