package robot

import (
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// addOwnSystems adds systems of the user's, in any language, with their settings from the config.
func (a *assembly) addOwnSystems(systems []engine.System) {
	for _, s := range systems {
		a.add(engine.Configure(s, a.configure))
	}
}

func (a *assembly) configure(name string, settings any) {
	key := name
	if _, given := a.config.Systems[key]; !given {
		key = shortname.Of(name)
	}
	node, given := a.config.Systems[key]
	if other, taken := a.configured[key]; taken && given {
		a.report("systems."+key, shortname.Ambiguous(key, other, name).Error())
	}
	a.configured[key] = name
	for _, p := range yamlfile.Decode(node, settings) {
		if !given {
			p = a.config.problem(strings.TrimSuffix("systems."+name+"."+p.Key, "."), p.Message)
		}
		a.problems.Add(p)
	}
}

// reportUnusedSettings is called once all systems have been added.
func (a *assembly) reportUnusedSettings() {
	for _, key := range sortedKeys(a.config.Systems) {
		if a.configured[key] != "" || a.replay {
			continue
		}
		names := a.config.ownSystemNames()
		problem := "this program has no such system: run the one whose main adds it, or remove these settings" + suggest.Hint(key, names)
		if i := slices.IndexFunc(names, func(name string) bool { return shortname.Fits(key, name) }); i >= 0 && a.config.Systems[names[i]] != nil && key != names[i] {
			problem = "systems." + names[i] + " is the same system: keep one of them"
		} else if i >= 0 {
			problem = "no settings were read from the file of " + names[i] + ": declare them there, or remove these"
		}
		a.report("systems."+key, problem)
	}
}
