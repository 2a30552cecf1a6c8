package camera

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	// withdrawAfter is how long a frame stays in the world with none to follow it.
	withdrawAfter = 1500 * time.Millisecond
	// videoQueue is how many frames of a recorded camera may wait for a late tick.
	videoQueue = 16
)

// Sense writes each camera's newest frame on the entity of its key. It removes
// the frame of a camera that has stopped, so that nothing steers by an old picture.
type Sense struct {
	Frame engine.Writes[vision.Frame]

	devices []*device
}

// New checks the configs, puts their cameras under supervision and returns
// their systems. It opens nothing. A nil opener is OpenCV.
func New(env drivers.Env, supervisor *drivers.Supervisor, configs map[string]Config, open Opener) (Sense, Encode, error) {
	var sense Sense
	var encode Encode
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(configs)) {
		config := configs[key]
		config.SetDefaults()
		config.Check(func(field, problem string) {
			problems = append(problems, fmt.Errorf("cameras.%s.%s: %s", key, field, problem))
		})
		d := &device{key: key, config: config, env: env, open: open, newest: drivers.NewMailbox[vision.Frame](1)}
		sense.devices = append(sense.devices, d)
		encode.previews = append(encode.previews, preview{engine.Entity(key), d.imageAtLeast, config.PreviewWidth, config.PreviewFPS})
		encode.beat = max(encode.beat, config.PreviewFPS)
	}
	if problems != nil {
		return Sense{}, Encode{}, errors.Join(problems...)
	}
	for _, d := range sense.devices {
		d.unit = supervisor.Add(d.key, d)
	}
	return sense, encode, nil
}

// KeepVideo gives every frame of a camera a JPEG that decodes to exactly its pixels, and has
// the tick skip none. Call it before the supervisor starts. It is for cognet's own use.
func (s Sense) KeepVideo(key string) {
	for _, d := range s.devices {
		if d.key == key {
			d.video, d.newest = true, drivers.NewMailbox[vision.Frame](videoQueue)
		}
	}
}

// NeedPixels says, between ticks, whether JPEGs are to be decoded, as they are at first. It reports whether
// the world has a frame without the pixels now needed, which the next run removes. It is for cognet's own use.
func (s Sense) NeedPixels(needed bool) (lacking bool) {
	for _, d := range s.devices {
		d.unread.Store(!needed)
		lacking = lacking || needed && d.undecoded
	}
	return lacking
}

// Schedule implements engine.System.
func (Sense) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Edge: engine.Sensor}
}

// Run implements engine.System.
func (s Sense) Run(t engine.Tick) error {
	for _, d := range s.devices {
		needed := !d.unread.Load()
		for range videoQueue {
			frame, ok := d.newest.Take()
			if !ok {
				break
			}
			if needed && onlyJPEG(frame) {
				continue // it was read just before a system that needs pixels was added
			}
			s.Frame.Set(engine.Entity(d.key), frame)
			d.withdrawAt, d.undecoded = t.Now()+withdrawAfter, onlyJPEG(frame)
		}
		if d.withdrawAt != 0 && t.Now() >= d.withdrawAt || needed && d.undecoded {
			s.Frame.Remove(engine.Entity(d.key))
			d.withdrawAt, d.undecoded = 0, false
		}
	}
	return nil
}
