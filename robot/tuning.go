package robot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/tuning"
)

// driveLimits are the only keys of the stock robot that can be tuned.
var driveLimits = tuning.Target{System: "control/drive", Section: "drive", Limits: []string{"max_speed", "max_turn", "max_accel"}}

// tuningPart lets settings change while the robot runs.
type tuningPart struct {
	basePart
	tuner *tuning.Tuner
}

func (p *tuningPart) declare(a *assembly) { a.engine.Retune = tuning.Retune }

func (p *tuningPart) bind(r *Robot) {
	var targets []tuning.Target
	if r.config.Drive != nil {
		targets = append(targets, driveLimits)
	}
	for _, name := range r.config.ownSystemNames() {
		targets = append(targets, tuning.Target{System: name})
	}
	p.tuner = tuning.New(r.world, targets, tuning.FileIn(r.savedDir(), r.config.Name))
}

// restoreTuning applies the saved values as a tune before the first tick, and not as part
// of the config. So a saved limit can go back up, and the recording tells of it. A file
// that cannot be read may hold a limit, so the robot does not start without it.
func (r *Robot) restoreTuning() error {
	notes, err := partOf[*tuningPart](r).tuner.Restore(r.world)
	if errors.Is(err, fs.ErrPermission) && r.options.Buses == nil { // only a check, perhaps of a service's config
		r.warn("state_dir", err.Error())
	} else if err != nil {
		return fmt.Errorf("the saved tuning cannot be read, so correct or delete it: %w", err)
	}
	r.warnings = append(r.warnings, notes...)
	return nil
}

// Tune changes settings between two ticks, and saves nothing. It is for cognet's own use.
func (r *Robot) Tune(ctx context.Context, change tuning.Change, origin string) (refused error) {
	err := r.Do(ctx, func(w *engine.World) { _, refused = partOf[*tuningPart](r).tuner.Apply(w, change, origin) })
	return errors.Join(err, refused)
}
