package coordinator

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/workers"
)

const (
	maxRegistered = 128
	orderName     = "execution-order" // a route where a system's name would be
)

// Registry changes a running robot's systems, and keeps the changes.
type Registry struct {
	loop  Loop
	hub   *workers.Hub
	state atomic.Pointer[saved] // so that no reader waits for the disk

	changing sync.Mutex
	store    store
}

// between calls f between two ticks.
func between(ctx context.Context, loop Loop, f func(*engine.World) error) (err error) {
	if unavailable := loop.Do(ctx, func(w *engine.World) { err = f(w) }); unavailable != nil {
		return unavailable
	}
	return err
}

// findSystem looks up a full or short name in the world.
func findSystem(w *engine.World, name string) (engine.SystemInfo, error) {
	info, err := w.System(name)
	if problems, ok := errors.AsType[engine.Problems](err); ok && problems[0].Code == "ambiguous_name" {
		return info, refuse(http.StatusBadRequest, "ambiguous_name", "%v", err)
	} else if err != nil {
		return info, refuse(http.StatusNotFound, "system_not_found", "%.300s", err.Error())
	}
	return info, nil
}

func (r *Registry) find(ctx context.Context, name string) (info engine.SystemInfo, err error) {
	state := r.state.Load()
	err = between(ctx, r.loop, func(w *engine.World) (err error) {
		info, err = findSystem(w, name)
		if i := state.find(name); i >= 0 && info.Name != name {
			return refuse(http.StatusConflict, "system_not_loaded", "%s is stored but does not fit this robot: update or delete it\n%v", name, state.Systems[i].problems)
		}
		return err
	})
	return info, err
}

// findStored returns the place of a definition that the API may change.
func (r *Registry) findStored(ctx context.Context, name string) (int, error) {
	state := r.state.Load()
	if i := state.find(name); i >= 0 {
		return i, nil
	}
	info, err := r.find(ctx, name)
	if err != nil {
		return 0, err
	}
	if i := state.find(info.Name); i >= 0 {
		return i, nil
	}
	return 0, refuse(http.StatusConflict, "system_not_registered", "%s comes from the robot's program or config, not from this API: change it there, or disable it", info.Name)
}

// commit makes a change to the world and stores the state that goes with it.
func (r *Registry) commit(ctx context.Context, state saved, change func(*engine.World) error, then func()) error {
	return r.store.save(state, func() error {
		if err := between(ctx, r.loop, change); err != nil {
			return err
		}
		r.state.Store(&state)
		then()
		return nil
	})
}

func (r *Registry) register(ctx context.Context, d workers.Definition) error {
	r.changing.Lock()
	defer r.changing.Unlock()
	exists := refuse(http.StatusConflict, "system_exists", "there is already a system %s: update or delete it, or choose another name", d.Name)
	state := *r.state.Load()
	switch {
	case d.Name == "" || d.Name == orderName:
		return badRequest(`a system needs a name other than %q, such as "vision/detect"`, d.Name)
	case state.find(d.Name) >= 0:
		return exists
	case len(state.Systems) >= maxRegistered:
		return refuse(http.StatusConflict, "too_many_systems", "%d systems are registered, which is the limit: delete one", maxRegistered)
	}
	system, err := r.hub.System(d)
	if err != nil {
		return err
	}
	return r.commit(ctx, state.withSystem(d).withDisabled(d.Name, false), func(w *engine.World) error {
		if info, err := w.System(d.Name); err == nil && info.Name == d.Name {
			return exists
		}
		return w.Apply(engine.Change{Add: []engine.System{system}})
	}, func() { r.hub.Add(d) })
}

// update returns the system's full name.
func (r *Registry) update(ctx context.Context, name string, patch []byte) (string, error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	i, err := r.findStored(ctx, name)
	if err != nil {
		return "", err
	}
	state := *r.state.Load()
	old := state.Systems[i]
	d := old.definition
	if old.unread != nil {
		return "", refuse(http.StatusConflict, "system_not_loaded", "the stored definition of %s cannot be read (%v): correct it in %s, or delete it", d.Name, old.problems, storeFile)
	}
	if err := d.Update(patch); err != nil {
		return "", badRequest("%v", err)
	}
	if d.Name != old.definition.Name {
		return "", badRequest("a system cannot be renamed: register the new name, then delete %s", old.definition.Name)
	}
	system, err := r.hub.System(d)
	if err != nil {
		return "", err
	}
	change := engine.Change{Add: []engine.System{system}}
	if old.problems == nil {
		change.Remove = []string{d.Name}
	}
	return d.Name, r.commit(ctx, state.withSystem(d), func(w *engine.World) error {
		if err := w.Apply(change); err != nil || !slices.Contains(state.Disabled, d.Name) {
			return err
		}
		return w.SetDisabled(d.Name, true)
	}, func() { r.hub.Add(d) })
}

// remove returns the system's full name.
func (r *Registry) remove(ctx context.Context, name string) (string, error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	i, err := r.findStored(ctx, name)
	if err != nil {
		return "", err
	}
	state := *r.state.Load()
	old := state.Systems[i]
	name, state.Systems = old.definition.Name, slices.Delete(slices.Clone(state.Systems), i, i+1)
	if old.problems != nil { // the name may be another system's by now, which keeps its switch
		return name, r.commit(ctx, state, func(*engine.World) error { return nil }, func() {})
	}
	return name, r.commit(ctx, state.withDisabled(name, false), func(w *engine.World) error {
		return w.Apply(engine.Change{Remove: []string{name}})
	}, func() { r.hub.Remove(name) })
}

func (r *Registry) setPaused(ctx context.Context, name string, paused bool) error {
	return between(ctx, r.loop, func(w *engine.World) error { return w.SetPaused(name, paused) })
}

// setDisabled switches a system off before it saves that to disk, because disabling may be
// how somebody stops the robot.
func (r *Registry) setDisabled(ctx context.Context, name string, disabled bool) error {
	set := func(w *engine.World) error { return w.SetDisabled(name, disabled) }
	if !r.changing.TryLock() {
		if disabled { // the change that holds the lock may be waiting for the disk
			_ = between(ctx, r.loop, set) // it is done again below, and reported there
		}
		r.changing.Lock()
	}
	defer r.changing.Unlock()
	state := r.state.Load().withDisabled(name, disabled)
	if !disabled {
		return r.commit(ctx, state, set, func() {})
	}
	if err := between(ctx, r.loop, set); err != nil {
		return err
	}
	r.state.Store(&state)
	if err := r.store.save(state, func() error { return nil }); err != nil {
		return notDurable(err)
	}
	return nil
}
