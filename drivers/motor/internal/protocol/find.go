package protocol

import (
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// Released is the protocols that are known without being asked for. Package
// motor sets it: their folders import this package, so it cannot import them.
var Released []Protocol

// WithReleased returns a user's protocols and then the released ones, as drivers.
func WithReleased(own []Protocol) (all []Driver) {
	for _, p := range slices.Concat(own, Released) {
		all = append(all, Serial{p})
	}
	return all
}

// Find returns the first driver with the name.
func Find(all []Driver, name string) (Driver, error) {
	var names []string
	for _, d := range all {
		spec := d.Spec()
		switch {
		case spec.Name != name:
			if !slices.Contains(names, spec.Name) {
				names = append(names, spec.Name)
			}
		case len(spec.Modes) == 0:
			return nil, fmt.Errorf("the Spec of %s lacks Modes: list at least one", name)
		case len(spec.Bauds) == 0 && OnSerial(spec):
			return nil, fmt.Errorf("the Spec of %s lacks Bauds: list at least one, or set Bus if it is not on a serial port", name)
		default:
			return d, nil
		}
	}
	if name == "" {
		return nil, fmt.Errorf("no protocol is given: use one of %s", list(names))
	}
	return nil, fmt.Errorf("there is no protocol %q: use one of %s%s", name, list(names), suggest.Hint(name, names))
}
