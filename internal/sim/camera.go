package sim

import (
	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/scenery/simcam"
	"github.com/cognet-robot/cognet/types/body"
)

func (r *Rig) addCameras() {
	for key, config := range r.hardware.Cameras {
		if config.IsFile() || r.IsReal(key) {
			r.realFor[key] = key
			continue
		}
		c := simcam.New(r.pose, r.balls)
		c.ShowTags(r.tags())
		if len(r.settings.Walls)+len(r.settings.Obstacles) > 0 {
			c.ShowObstacles(r.rangeInView)
		}
		r.cameras[key] = c
		r.offer(key, map[string]Switch{"stall": Toggle(c.Stall), "unplug": between(c.Unplug, c.Replug)})
	}
}

// rangeInView leaves out what the robot carries, which its camera is mounted to look past.
func (r *Rig) rangeInView(from body.Pose, angle, spread float64) float64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.scene.solid.Range(complex(from.X, from.Y), from.Heading+angle, spread)
}

func (r *Rig) balls() (balls []simcam.Ball) {
	seconds := (r.options.Clock.Now() - r.began).Seconds()
	for _, key := range sorted(r.settings.Balls) {
		balls = append(balls, r.settings.Balls[key].at(seconds))
	}
	return balls
}

// OpenCamera is a camera.Opener. A camera that is real, or whose source is a
// video file, is left to the real opener.
func (r *Rig) OpenCamera(clock drivers.Clock, key string, config camera.Config) (camera.Source, error) {
	if c := r.cameras[key]; c != nil {
		config.Lens = r.hardware.Cameras[key].Lens // a saved calibration is what the robot believes, and may be wrong
		return c.Open(clock, key, config)
	}
	return r.options.Cameras(clock, key, config)
}

// NeedsOpenCV reports whether any camera that is left to the real opener needs OpenCV.
func (r *Rig) NeedsOpenCV() bool {
	for key, config := range r.hardware.Cameras {
		if r.cameras[key] == nil && config.NeedsOpenCV() {
			return true
		}
	}
	return false
}
