package broker

import (
	"log/slog"
	"sync"
	"time"
)

// warnings logs each kind of trouble now and then, and never waits for the log.
type warnings struct {
	log *slog.Logger

	mu    sync.Mutex
	quiet map[string]bool // the kinds that have just been logged
}

func newWarnings(log *slog.Logger) *warnings {
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	return &warnings{log: log, quiet: map[string]bool{}}
}

// add takes a constant text, which is the kind, and attributes as slog does.
func (w *warnings) add(text string, attributes ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.quiet[text] {
		return
	}
	w.quiet[text] = true
	go func() {
		w.log.Warn("the embedded broker "+text, attributes...)
		time.AfterFunc(warningPause, func() {
			w.mu.Lock()
			defer w.mu.Unlock()
			delete(w.quiet, text)
		})
	}()
}
