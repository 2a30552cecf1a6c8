package inventory

import (
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

func sensor(key string, node *yamlfile.Node, parts catalog.Catalog) Device {
	d := Device{Section: catalog.Sensors, Key: key, node: node}
	kind := node.Get("kind")
	if kind == nil {
		return d
	}
	var known bool
	d.Part, known = parts.Find(d.Section, kind.Text)
	if !known {
		return d
	}
	d.System = d.Part.Kind.SystemName()
	d.Vital, _ = d.markedVital()
	settings, _ := d.Settings()
	if claimer, ok := settings.(drivers.Claimer); ok {
		d.Claims = claimer.Claims()
	}
	return d
}

// Settings decodes a sensor of a known kind afresh. With any problem they are
// nil, so that a driver is never given settings that failed their check.
func (d Device) Settings() (any, yamlfile.Problems) {
	settings := d.Part.Kind.NewSettings()
	_, problems := d.markedVital()
	problems = append(problems, d.DecodeSettings(settings)...)
	if len(problems) > 0 {
		return nil, problems
	}
	return settings, nil
}

// DecodeSettings decodes a sensor's entry, less the keys that cognet reads itself.
func (d Device) DecodeSettings(into any) yamlfile.Problems {
	rest := *d.node // shares its values, so that secrets among them get marked
	rest.Keys, rest.Values = slices.Clone(rest.Keys), slices.Clone(rest.Values)
	rest.Delete("kind")
	if !HasSetting(into, "vital") {
		rest.Delete("vital")
	}
	return yamlfile.Decode(&rest, into)
}

// markedVital reads "vital", unless the kind has a setting of its own by that name.
func (d Device) markedVital() (vital bool, problems yamlfile.Problems) {
	if given := d.node.Get("vital"); given != nil && !HasSetting(d.Part.Kind.NewSettings(), "vital") {
		problems = yamlfile.Decode(given, &vital)
	}
	return vital, problems
}

// HasSetting reports whether what settings points to takes a key. A map takes every key.
func HasSetting(settings any, key string) bool {
	t := reflect.TypeOf(settings)
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() != reflect.Struct || slices.ContainsFunc(yamlfile.Fields(t), func(f yamlfile.Field) bool { return f.Key == key })
}
