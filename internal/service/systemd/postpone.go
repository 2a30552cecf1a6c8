package systemd

import (
	"fmt"
	"os"
	"time"
)

const (
	postponeEvery = 5 * time.Second
	postponeBy    = 90 * time.Second // systemd's own default for a start
)

// Postpone keeps the service's start from timing out, until the function that it returns is
// called. It is for work before the first tick that may rightly take minutes, such as a build.
// Work that ends quickly sends nothing.
func Postpone() (done func()) { return postpone(postponeEvery) }

func postpone(interval time.Duration) (done func()) {
	socket := os.Getenv("NOTIFY_SOCKET")
	if socket == "" {
		return func() {}
	}
	ticker, quit, ended := time.NewTicker(interval), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for {
			select {
			case <-quit:
				return
			case <-ticker.C: // if this is lost, systemd starts the service again
				_ = notify(socket, fmt.Sprintf("EXTEND_TIMEOUT_USEC=%d\nSTATUS=building its systems", postponeBy.Microseconds()))
			}
		}
	}()
	return func() {
		ticker.Stop()
		close(quit)
		<-ended
	}
}
