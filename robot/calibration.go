package robot

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/service/overlay"
)

// calibrate gives the robot a config that holds its saved calibration wherever
// the file gives no value, or a limit that a joint cannot reach. The recording
// keeps that config, so it replays alone.
func (r *Robot) calibrate() error {
	c := r.config
	if len(c.IMUs)+len(c.Motors)+len(c.Cameras) == 0 {
		return nil
	}
	path := calibration.Path(r.stateDir(), r.options.Sim)
	saved, err := calibration.Load(path)
	if errors.Is(err, fs.ErrPermission) && r.options.Buses == nil { // only a check, perhaps of a service's config
		r.warn("state_dir", err.Error())
		return nil
	} else if err != nil || len(saved.IMUs)+len(saved.Joints)+len(saved.Cameras) == 0 {
		return err
	}
	root, problems := overlay.Apply(overlay.Config{Root: c.root, IMUs: c.IMUs, Motors: c.Motors, Cameras: c.Cameras, Report: r.report, Warn: r.warn}, saved, path)
	r.problems = append(r.problems, problems...)
	calibrated, problems := decodeConfig(c.file, root, c.extensions)
	for _, p := range problems {
		p.Message += fmt.Sprintf(" (with the calibration in %s applied)", path)
		r.problems.Add(p)
	}
	calibrated.layers = c.layers
	r.config = calibrated
	r.log.Info("applying the saved calibration", "file", path)
	return r.problems.Err()
}
