package input_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/input"
)

func TestDriversAreThoseWhoseCommandsWereLatelyObeyed(t *testing.T) {
	r := newRig(t)
	from := func(origin string, at time.Duration, request input.Request, source input.Source) {
		request.Origin = origin
		_ = r.arrive(at, request, source) // one is refused
	}
	expect := func(want ...string) {
		t.Helper()
		if got := slices.Sorted(slices.Values(r.Drivers())); !slices.Equal(got, want) {
			t.Errorf("at %v, got %q, want %q", r.now, got, want)
		}
	}
	from("a", 0, teleop, input.Source{})
	from("a", ms, teleop, input.Source{})
	from("b", time.Second, request("elbow", "goal", `{"position":1}`), input.Source{})
	from("late", time.Second, teleop, input.Source{Late: true})
	from("no driver", time.Second, autoOff, input.Source{})
	expect("a", "b")
	r.now = 2500 * ms
	expect("b")
	for i := range 10 {
		from(fmt.Sprint(i), 2500*ms+time.Duration(i)*ms, teleop, input.Source{})
	}
	expect("2", "3", "4", "5", "6", "7", "8", "9")
}
