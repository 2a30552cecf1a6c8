package overlay

import (
	"github.com/cognet-robot/cognet/internal/board/calibration"
)

// camera applies a lens whole or not at all, since its numbers were fitted together.
func (o *overlay) camera(key string, saved calibration.Camera) {
	config, ok := o.config.Cameras[key]
	if !ok {
		o.unused("the camera", key)
		return
	}
	at := "cameras." + key + ".lens"
	if config.Lens != nil {
		o.config.Warn(at, "this is used in place of the calibration in "+o.path+": remove it to use that")
		return
	}
	o.set(at+".width", float64(saved.Width))
	o.set(at+".height", float64(saved.Height))
	o.set(at+".fx", saved.FX)
	o.set(at+".fy", saved.FY)
	o.set(at+".cx", saved.CX)
	o.set(at+".cy", saved.CY)
	o.set(at+".distortion", saved.Distortion...)
}
