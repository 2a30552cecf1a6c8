package foxglove

import (
	"maps"
	"time"
)

// A client is told of at most maxStatuses refusals in each statusInterval, and of each reason once.
const (
	statusInterval = time.Second
	maxStatuses    = 8
)

// refusals holds the reasons that a client is to be told.
type refusals struct {
	waiting chan error
	told    map[string]time.Duration // when; it belongs to take
}

func newRefusals() *refusals {
	return &refusals{waiting: make(chan error, 4*maxStatuses), told: map[string]time.Duration{}}
}

// add ignores nil. It never blocks, so the loop may call it too.
func (r *refusals) add(err error) {
	if err == nil {
		return
	}
	select {
	case r.waiting <- err:
	default:
	}
}

// take returns what to tell now, and drops the rest.
func (r *refusals) take(now time.Duration) (texts []string) {
	maps.DeleteFunc(r.told, func(_ string, at time.Duration) bool { return now-at >= statusInterval })
	for range len(r.waiting) {
		text := (<-r.waiting).Error()
		if _, isRepeat := r.told[text]; !isRepeat && len(r.told) < maxStatuses {
			r.told[text] = now
			texts = append(texts, text)
		}
	}
	return texts
}
