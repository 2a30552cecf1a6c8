package record

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// gapShownFor is how long a gap stays in the recorder's health after it ends.
const gapShownFor = 3 * time.Second

var errBehind = errors.New("the disk is over a second behind, so a power cut now would lose more than that")

// health calls Options.Health whenever the recorder's problem changes.
type health struct {
	report       func(problem error)
	firstDropped atomic.Uint64 // while the tick is dropping ticks, the first of them; or else 0

	mu    sync.Mutex // locked during report, so that the calls come in order
	told  bool
	shown string
}

// show reports the encoder's problem, or nil for none. Dropped ticks are a
// problem even before the encoder has come to them.
func (h *health) show(problem error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if problem == nil {
		problem = h.dropping()
	}
	h.tell(problem)
}

// showDrop reports that ticks are being dropped, if they still are.
func (h *health) showDrop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if problem := h.dropping(); problem != nil {
		h.tell(problem)
	}
}

func (h *health) dropping() error {
	if first := h.firstDropped.Load(); first != 0 {
		return lostAfter(first-1, errSlowEncoder)
	}
	return nil
}

func (h *health) tell(problem error) {
	text := ""
	if problem != nil {
		text = problem.Error()
	}
	if h.report != nil && (!h.told || text != h.shown) {
		h.told, h.shown = true, text
		h.report(problem)
	}
}

func lostAfter(tick uint64, cause error) error {
	return fmt.Errorf("nothing is recorded after tick %d: %w", tick, cause)
}
