package tuning

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// maxKeys bounds the keys of one change.
const maxKeys = 256

// Change sets some settings and leaves the others. It applies whole or not at all.
type Change struct {
	// Set has values by key. An object stands for the keys inside it.
	Set map[string]json.RawMessage `json:"set,omitempty"`
	// Reset lists keys that go back to the config's value, and ResetAll stands for all that Set lacks.
	Reset    []string `json:"reset,omitempty"`
	ResetAll bool     `json:"reset_all,omitempty"`
	// Save keeps the values of those keys for the next start or, if it names none, of all.
	Save bool `json:"save,omitempty"`
}

// Result is what a change did.
type Result struct {
	Tick     uint64    `json:"tick"`     // the first that has the new values
	Settings []Setting `json:"settings"` // those that it named, or changed
	// Forgotten lists the keys that were reset and saved though the robot no longer has them.
	Forgotten []string `json:"forgotten,omitempty"`

	resetAll bool // so saving it also forgets the keys that this robot lacks
}

// Apply checks a change and makes it, but saves nothing: see Save. The error is
// an engine.Problems, and then nothing has changed.
func (t *Tuner) Apply(w *engine.World, change Change, origin string) (Result, error) {
	p := &plan{tuner: t, next: maps.Clone(t.tuned)}
	p.read(change)
	var tunings []engine.Tuning
	for _, system := range slices.Sorted(maps.Keys(t.sections)) {
		if before := nest(t.tuned.of(system)); nest(p.next.of(system)) != before && p.check(w, system) {
			if after := nest(p.next.of(system)); after != before {
				tunings = append(tunings, engine.Tuning{System: system, Values: after, Origin: origin})
			}
		}
	}
	if len(p.problems) == 0 {
		if err := w.Tune(tunings...); err != nil {
			p.refuse("", err)
		}
	}
	if len(p.problems) > 0 {
		return Result{}, p.problems
	}
	result := Result{Tick: w.Now().Tick + 1, Settings: []Setting{}, Forgotten: p.orphans, resetAll: change.ResetAll}
	before, everything := t.tuned, change.ResetAll || len(p.named)+len(p.orphans) == 0
	t.tuned = p.next
	for i, now := range t.List() {
		s := t.settings[i]
		if slices.Contains(p.named, s) || everything && (before[s] != nil || t.tuned[s] != nil || change.Save && now.Saved != nil) {
			result.Settings = append(result.Settings, now)
		}
	}
	return result, nil
}

// plan is a change that is being checked.
type plan struct {
	tuner    *Tuner
	next     values
	named    []*Setting
	orphans  []string
	keys     int
	problems engine.Problems
}

func (p *plan) refuse(key string, err error) {
	p.problems = append(p.problems, engine.Problem{Code: "bad_setting", Message: yamlfile.Problem{Key: fmt.Sprintf("%.200s", key), Message: err.Error()}.Error()})
}

func (p *plan) read(change Change) {
	if change.ResetAll {
		clear(p.next)
	}
	for _, key := range change.Reset {
		if change.Save && p.tuner.isOrphan(key) {
			p.orphans = append(p.orphans, key)
		} else {
			delete(p.next, p.name(key))
		}
	}
	p.set("", change.Set)
}

// name returns the setting of a key that the change gives, or nil.
func (p *plan) name(key string) *Setting {
	if p.keys++; p.keys > maxKeys {
		if p.keys == maxKeys+1 {
			p.refuse("", fmt.Errorf("a change may have %d keys: split it", maxKeys))
		}
		return nil
	}
	s, err := p.tuner.find(key)
	if err == nil && slices.Contains(p.named, s) {
		err = errors.New("it is given twice: keep one")
	}
	if err != nil {
		p.refuse(key, err)
		return nil
	}
	p.named = append(p.named, s)
	return s
}

func (p *plan) set(prefix string, given map[string]json.RawMessage) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		key, value := prefix+name, bytes.TrimSpace(given[name])
		var inside map[string]json.RawMessage
		if p.tuner.byKey[key] == nil && strings.Count(key, ".") <= maxDepth && json.Unmarshal(value, &inside) == nil && len(inside) > 0 {
			p.set(key+".", inside)
			continue
		}
		switch s := p.name(key); {
		case s == nil:
		case len(value) > maxValue:
			p.refuse(key, fmt.Errorf("the value is over %d KiB: put it in the config", maxValue>>10))
		case string(value) == "null" || !json.Valid(value):
			p.refuse(key, errors.New("the value is missing: give one, or reset the key"))
		default:
			p.next[s] = value
		}
	}
}

// check tries a system's values on a copy of its settings, and replaces each by
// the form that it has there. One that is the config's is then no longer tuned.
func (p *plan) check(w *engine.World, system string) (ok bool) {
	section, own, trial := p.tuner.sections[system], p.next.of(system), w.FirstSettings(system)
	known := len(p.problems)
	defer func() { // the system's own methods are called
		if r := recover(); r != nil {
			p.refuse(section, fmt.Errorf("%s panics with these settings: %v", system, r))
		}
		ok = len(p.problems) == known
	}()
	if len(own) == 0 {
		return
	}
	if err := Retune(nest(own), trial); err != nil {
		problems, _ := errors.AsType[yamlfile.Problems](err)
		for _, problem := range problems {
			p.refuse(strings.TrimSuffix(section+"."+problem.Key, "."), errors.New(problem.Message))
		}
		return
	}
	for _, s := range p.tuner.settings {
		if own[s] != nil {
			p.take(s, trial)
		}
	}
	if len(p.problems) == known {
		p.checkSettled(system, trial)
	}
	return
}

// checkSettled refuses a system whose Check converts a setting in place, as from degrees to
// radians. The config's value has been through that once, and every tune would do it again.
func (p *plan) checkSettled(system string, trial any) {
	own, before := p.next.of(system), settingsIn(trial)
	if len(own) == 0 || Retune(nest(own), trial) != nil { // the engine reports it
		return
	}
	for _, s := range before {
		if after, _ := valueAt(trial, s.path); !bytes.Equal(after, s.Config) {
			p.refuse(p.tuner.sections[system]+"."+strings.Join(s.path, "."),
				fmt.Errorf("the Check of %s changes this setting each time it is called: have it keep the result in an unexported field", system))
		}
	}
}

func (p *plan) take(s *Setting, trial any) {
	switch value, ok := valueAt(trial, s.path); {
	case !ok:
		p.refuse(s.Key, errors.New("this value cannot be recorded: put it in the config"))
	case bytes.Equal(value, s.Config):
		delete(p.next, s)
	case s.Limit && !isBelow(value, s.Config):
		p.refuse(s.Key, fmt.Errorf("%s is above the %s that the robot started with, and a limit can only be tuned down from there: raise it in the config and restart", value, s.Config))
	default:
		p.next[s] = value
	}
}

func isBelow(value, ceiling json.RawMessage) bool {
	v, valueErr := strconv.ParseFloat(string(value), 64)
	most, ceilingErr := strconv.ParseFloat(string(ceiling), 64)
	return valueErr == nil && ceilingErr == nil && v < most
}
