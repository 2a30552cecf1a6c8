package inquiry

import (
	"maps"
	"slices"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/text/shortname"
)

// Failure is a failed run, with the values that it was given.
type Failure struct {
	*recording.Failure
	Seconds float64 `json:"time"` // when it failed, on the tick's clock
}

// Failures passes on the failed runs of one system, or of all if it is empty.
func Failures(path, system string, each func(Failure) error) (Notes, error) {
	s, err := openScanner(path)
	if err != nil {
		return Notes{}, err
	}
	defer s.Close()
	systems := map[string]bool{}
	for e := range s.Events() {
		s.writes(e, func(*Write) {})
		for _, d := range definitionsIn(e) {
			systems[d.Name] = true
		}
		if e.Kind != recording.Failed {
			continue
		}
		if system == "" || means(system, e.Failure.System, systems) {
			if err := each(Failure{e.Failure, float64(e.Tick.Time) / 1e9}); err != nil {
				return s.notes, err
			}
		}
	}
	if system != "" {
		_, err = resolve("system", system, systems)
	}
	return s.finish(), err
}

// means reports whether a full or short name means the given one of the systems, and no other.
func means(name, system string, systems map[string]bool) bool {
	names := slices.Collect(maps.Keys(systems))
	i := shortname.Index(names, name)
	return i >= 0 && names[i] == system
}
