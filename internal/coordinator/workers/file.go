package workers

import (
	"encoding/json"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
)

// ReadFile returns the definition in a *.system.py, .ts or .rs file, without
// running it. The error is a source.Problems.
func ReadFile(file string, catalog *codegen.Catalog) (Definition, error) {
	var d Definition
	name, err := codegen.SystemName(file)
	if err != nil {
		return d, err
	}
	settings, err := catalog.ReadSystem(file)
	if err != nil {
		return d, err
	}
	var problems source.Problems
	var own any
	for _, s := range settings {
		if s.Key == settingsKey {
			own = settingsOf(file, s.Tunables, &problems)
			continue
		}
		var value any = s.Number
		if s.Number == nil {
			names := []string{}
			for _, entry := range s.Entries {
				names = append(names, entry.Text)
			}
			value = names
		}
		object, err := json.Marshal(map[string]any{s.Key: value})
		if err == nil {
			err = d.Update(object)
		}
		if err != nil {
			problems.Add(file, s.Line, "%v", err)
		}
	}
	d.Name, d.settings = name, own
	if len(problems) > 0 {
		return Definition{}, problems
	}
	return d, nil
}
