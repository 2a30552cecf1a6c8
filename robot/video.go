package robot

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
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
}

// takeCameras is for a robot that has cameras, before any system of the user's is added.
func (a *assembly) takeCameras(sense camera.Sense) {
	a.cameras = sense
	a.declareLater(vision.Detections{}, true)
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

// pixelsAreRead reports whether anything but the preview can get at a frame's pixels.
func (p *videoPart) pixelsAreRead() bool {
	world, c := p.robot.world, p.robot.config
	components := world.Components()
	frames := components[slices.IndexFunc(components, func(c engine.ComponentInfo) bool { return c.Type == reflect.TypeFor[vision.Frame]() })]
	isFrames := func(name string) bool {
		table, err := world.Table(name)
		return err == nil && table.Component().Type == frames.Type
	}
	return p.robot.options.AfterTick != nil ||
		slices.ContainsFunc(frames.ReadBy, func(system string) bool { return system != cameraEncode }) ||
		slices.ContainsFunc(slices.Concat(c.API.Full, c.Record.Full, slices.Collect(maps.Keys(c.MQTT.Export))), isFrames)
}
