package bridge

import (
	"sync"
	"time"
)

const troubleShown = 5 * time.Second

// trouble is a problem that loses single messages but not the link. It shows in the link's
// health for a while, and further ones are not shown meanwhile.
type trouble struct {
	mu    sync.Mutex
	err   error
	until time.Time
}

func (t *trouble) note(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.err == nil || time.Now().After(t.until) || t.err.Error() == err.Error() {
		t.err, t.until = err, time.Now().Add(troubleShown)
	}
}

func (t *trouble) current() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Now().After(t.until) {
		return nil
	}
	return t.err
}
