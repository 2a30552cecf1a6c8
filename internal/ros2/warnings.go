package ros2

import (
	"log/slog"
	"sync"
	"time"
)

const repeatAfter = 10 * time.Second

// warnings logs each kind of trouble at once, and then only now and then while it lasts.
type warnings struct {
	log *slog.Logger

	mu     sync.Mutex
	logged map[string]time.Time
}

func (w *warnings) warn(kind string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if last, ok := w.logged[kind]; ok && time.Since(last) < repeatAfter {
		return
	}
	if w.logged == nil {
		w.logged = map[string]time.Time{}
	}
	w.logged[kind] = time.Now()
	w.log.Warn(kind, "error", err)
}

func (w *warnings) forget() {
	w.mu.Lock()
	defer w.mu.Unlock()
	clear(w.logged)
}
