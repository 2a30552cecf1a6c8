package route

import (
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/safety"
)

func TestARequestCannotPassForTheWaitAtStartUp(t *testing.T) {
	for reason, discards := range map[string]bool{"base is starting": false, "door/request: the lift is starting": true} {
		if got := stoppedSince(engine.Stamp{Tick: 1}, safety.Status{Since: 9, LastStop: reason}); got != discards {
			t.Errorf("after %q, the route is discarded: %v", reason, got)
		}
	}
}
