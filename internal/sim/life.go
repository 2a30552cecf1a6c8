package sim

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"
)

// life lasts from a process's start until it is killed.
type life struct {
	ended atomic.Bool

	mu   sync.Mutex
	pins []*io.Closer // those that are open
}

// own has open pins closed at the end of the life, as the kernel would, so that
// the guardian can take them. It returns the function that closes them sooner.
func (l *life) own(pins io.Closer) (closeSooner func() error) {
	l.mu.Lock()
	l.pins = append(l.pins, &pins)
	l.mu.Unlock()
	if l.ended.Load() { // it was killed while it opened them
		l.end()
	}
	return func() error {
		l.mu.Lock()
		defer l.mu.Unlock()
		i := slices.Index(l.pins, &pins)
		if i < 0 {
			return nil
		}
		l.pins = slices.Delete(l.pins, i, i+1)
		return pins.Close()
	}
}

func (l *life) end() {
	l.ended.Store(true)
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, pins := range l.pins {
		_ = (*pins).Close() // a killed process hears of no error
	}
	l.pins = nil
}
