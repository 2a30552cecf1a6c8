package tuning

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/cognet-robot/cognet/engine"
)

// Restore tunes a world that has not ticked yet as its file says. It returns a
// line for each saved value, which tells whether it applies, since the config
// alone no longer says what the robot does.
func (t *Tuner) Restore(w *engine.World) (notes []string, err error) {
	if t.saved, err = t.store.load(); err != nil {
		return nil, err
	}
	note := func(key, format string, args ...any) {
		notes = append(notes, fmt.Sprintf("%s: %s: %s", t.store.path, key, fmt.Sprintf(format, args...)))
	}
	bySystem := map[string]map[string]json.RawMessage{}
	for _, key := range slices.Sorted(maps.Keys(t.saved)) {
		saved := t.saved[key]
		switch s, err := t.find(key); {
		case err != nil:
			note(key, "this robot has no such setting to tune, so the saved value is not used: correct the line, or forget it with cognet tune --reset --save %s", key)
		case saved.yieldsTo(s):
			note(key, "the config has changed to %s since %s was saved, so the config wins: forget it with cognet tune --reset --save %s", s.Config, saved.value, key)
		case bySystem[s.System] == nil:
			bySystem[s.System] = map[string]json.RawMessage{key: saved.value}
		default:
			bySystem[s.System][key] = saved.value
		}
	}
	const origin = "the saved tuning"
	for _, system := range slices.Sorted(maps.Keys(bySystem)) {
		set := bySystem[system]
		if _, err := t.Apply(w, Change{Set: set}, origin); err == nil {
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(set)) { // so that one that no longer fits does not take the others with it
			_, err := t.Apply(w, Change{Set: map[string]json.RawMessage{key: set[key]}}, origin)
			if s, _ := t.find(key); err != nil && s.Limit { // without it the robot would be faster than somebody meant
				return nil, fmt.Errorf("%s: %w", t.store.path, err)
			} else if err != nil {
				note(key, "the saved value is not used: %v", err)
			}
		}
	}
	for _, s := range t.settings {
		if value, tuned := t.tuned[s]; tuned {
			note(s.Key, "the saved %s is used in place of the config's %s: undo that with cognet tune --reset --save %s", value, s.Config, s.Key)
		}
	}
	return notes, nil
}

// yieldsTo reports whether the config's value holds in place of this one.
func (v savedValue) yieldsTo(s *Setting) bool {
	if s.Limit {
		return isBelow(s.Config, bytes.Trim(v.value, `"`)) // a person's .5 is kept as text
	}
	return v.config != nil && !sameText(v.config, s.Config)
}

// savedFor returns the saved value of a setting, unless it yields to the config. The caller holds mu.
func (t *Tuner) savedFor(s *Setting) json.RawMessage {
	if v := t.saved[s.Key]; !v.yieldsTo(s) {
		return v.value
	}
	return nil
}

// isOrphan reports whether a key is saved though the robot has no such setting.
func (t *Tuner) isOrphan(key string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, saved := t.saved[key]
	return saved && t.byKey[key] == nil
}

// sameText compares two values whatever is quoted in them.
func sameText(a, b json.RawMessage) bool {
	first, _ := parse(a) // both are JSON
	second, _ := parse(b)
	return bytes.Equal(JSON(first), JSON(second))
}

// Save keeps the values in a result for the next start, and fills in their Saved.
// It waits for the disk, so it is not called between ticks. One call ends before the next begins.
func (t *Tuner) Save(result Result) error {
	saved := map[string]savedValue{}
	if !result.resetAll {
		onDisk, err := t.store.load() // a person may have changed it
		if err != nil {
			return err
		}
		maps.Copy(saved, onDisk)
	}
	for _, key := range result.Forgotten {
		delete(saved, key)
	}
	for _, s := range result.Settings {
		maps.DeleteFunc(saved, func(key string, _ savedValue) bool {
			known, err := t.find(key)
			return err == nil && known.Key == s.Key
		})
		if !bytes.Equal(s.Value, s.Config) {
			saved[s.Key] = savedValue{s.Value, s.Config}
		}
	}
	if err := t.store.save(saved); err != nil {
		return err
	}
	for i, s := range result.Settings {
		result.Settings[i].Saved = saved[s.Key].value
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.saved = saved
	return nil
}
