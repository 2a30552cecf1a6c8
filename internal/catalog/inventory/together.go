package inventory

import (
	"slices"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/catalog"
)

// groupChecker is the settings of a kind whose sensors disturb each other.
type groupChecker interface {
	// CheckAmong reports what keeps this sensor from working beside those of its kind whose keys
	// come before its own. UserOf names the device of any other kind that has a place, if one does.
	CheckAmong(earlier []drivers.Member, userOf func(drivers.Claim) string, report func(key, problem string))
}

// checkSharers has each kind of sensor whose devices disturb each other judge them
// together. It returns the keys of those that were found fault with.
func (v Inventory) checkSharers(report func(key, problem string)) (refused []string) {
	earlier := map[string][]drivers.Member{}
	for _, d := range v.In(catalog.Sensors) {
		if d.Part.Name == "" {
			continue
		}
		settings, _ := d.Settings()
		sharer, shares := settings.(groupChecker)
		if !shares {
			continue
		}
		otherKinds := v.Where(func(other Device) bool { return other.Section != d.Section || other.Part.Name != d.Part.Name })
		sharer.CheckAmong(earlier[d.Part.Name], otherKinds.userOf, func(key, problem string) {
			refused = append(refused, d.Key)
			report(d.settingOf(drivers.Claim{Key: key}), problem)
		})
		earlier[d.Part.Name] = append(earlier[d.Part.Name], drivers.Member{Key: d.Key, Kind: d.Part.Kind, Settings: settings})
	}
	return refused
}

// userOf returns the path of the first device that takes a place, or nothing.
func (v Inventory) userOf(wanted drivers.Claim) string {
	wantedName, _ := place(wanted)
	for _, d := range v {
		if slices.ContainsFunc(d.Claims, func(c drivers.Claim) bool { name, _ := place(c); return name == wantedName }) {
			return d.Path()
		}
	}
	return ""
}
