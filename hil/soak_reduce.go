package hil

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/hil/internal/scenario"
)

// maxAttempts bounds the runs spent on reducing one scenario.
const maxAttempts = 400

// reduce takes steps out of a scenario and shortens the rest, for as long as it still fails.
func reduce(s *scenario.Scenario, fails func(*scenario.Scenario) bool) *scenario.Scenario {
	attempts := 0
	try := func(steps []scenario.Step) bool {
		candidate := *s
		candidate.Steps = steps
		attempts++
		if attempts > maxAttempts || !fails(&candidate) {
			return false
		}
		s = &candidate
		return true
	}
	for before := -1; before != len(s.Steps); {
		before = len(s.Steps)
		for size := len(s.Steps); size >= 1; size /= 2 {
			for end := len(s.Steps); end >= size; {
				if try(slices.Concat(s.Steps[:end-size], s.Steps[end:])) {
					end -= size
				} else {
					end -= max(size/2, 1)
				}
			}
		}
		for i := len(s.Steps) - 1; i > 0; i-- {
			if a, b := s.Steps[i-1], s.Steps[i]; a.Verb == scenario.Wait && b.Verb == scenario.Wait {
				a.For += b.For
				try(slices.Replace(slices.Clone(s.Steps), i-1, i+1, a))
			}
		}
	}
	for i := range s.Steps {
		for shorter := true; shorter && s.Steps[i].For > 10*time.Millisecond; {
			steps := slices.Clone(s.Steps)
			steps[i].For = (steps[i].For / 2).Round(10 * time.Millisecond)
			shorter = try(steps)
		}
	}
	return s
}
