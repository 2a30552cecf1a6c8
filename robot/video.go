package robot

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/tracker"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	cameraSense  = "camera/sense"
	cameraEncode = "camera/encode"
)

// videoPart tells the cameras what is wanted of their frames: JPEGs for the
// recording, and pixels only while somebody reads them.
type videoPart struct {
	basePart
	robot    *Robot
	cameras  camera.Sense
	callsRun uint64 // when the readers were last looked at
	spare    bool   // no program reads frames through Robot.Do
}

// SparePixels promises, before Start, that the program reads no frame through Do. The colour
// tracker then has JPEGs decoded only at the size that it looks at. It is for cognet's own use.
func (r *Robot) SparePixels() { partOf[*videoPart](r).spare = true }

// takeCameras is for a robot that has cameras, before any system of the user's is added.
func (a *assembly) takeCameras(sense camera.Sense) {
	a.cameras = sense
	a.declareLater(vision.Detections{}, true)
}

// addTracker adds the colour tracker, if the robot has a use for it.
func (a *assembly) addTracker() {
	if a.config.tracks() {
		a.add(tracker.NewDecoding(tracker.Config(a.config.Tracker), a.cameras.DecodeSmall))
	}
}

func (c *Config) tracks() bool {
	return len(c.Cameras) > 0 && (c.Tracker.Enabled == nil || *c.Tracker.Enabled)
}

func (p *videoPart) declare(a *assembly) {
	p.cameras = a.cameras
	keys := sortedKeys(a.config.Cameras)
	for i, key := range a.config.Record.Video {
		switch at := fmt.Sprintf("record.video[%d]", i); {
		case a.replay:
		case len(keys) == 0:
			a.report(at, fmt.Sprintf("this robot has no cameras: add %q under cameras, or remove it here", key))
		case !slices.Contains(keys, key):
			a.report(at, fmt.Sprintf("%q is not a key under cameras: %s", key, suggest.ClosestOrList(key, keys)))
		case a.config.Record.Enabled || a.options.Capture:
			p.cameras.KeepVideo(key)
		}
	}
}

func (p *videoPart) start(r *Robot) error {
	if len(r.config.Cameras) > 0 {
		p.robot = r
		p.lookForReaders()
	}
	return nil
}

func (p *videoPart) beforeTick() {
	if p.robot != nil && p.robot.loop.callsRun != p.callsRun {
		p.lookForReaders()
	}
}

func (p *videoPart) lookForReaders() {
	p.callsRun = p.robot.loop.callsRun
	if p.cameras.NeedPixels(p.pixelsAreRead()) {
		// So that the frame goes even if the system is paused, or the ticks are stopped.
		_ = p.robot.world.Force(cameraSense, nil) // it fails only if no camera writes frames any more
	}
}

// pixelsAreRead reports whether anything that needs all of a frame's pixels can get at them.
func (p *videoPart) pixelsAreRead() bool {
	world, c := p.robot.world, p.robot.config
	components := world.Components()
	frames := components[slices.IndexFunc(components, func(c engine.ComponentInfo) bool { return c.Type == reflect.TypeFor[vision.Frame]() })]
	isFrames := func(name string) bool {
		table, err := world.Table(name)
		return err == nil && table.Component().Type == frames.Type
	}
	needsAll := func(system string) bool {
		return system != cameraEncode && (system != tracker.Name || !p.spare || !c.tracks())
	}
	return p.robot.options.AfterTick != nil || slices.ContainsFunc(frames.ReadBy, needsAll) ||
		slices.ContainsFunc(slices.Concat(c.API.Full, c.Record.Full, slices.Collect(maps.Keys(c.MQTT.Export))), isFrames)
}
