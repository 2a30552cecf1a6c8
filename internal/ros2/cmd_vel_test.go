package ros2

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/internal/ros2/msg"
	"github.com/cognet-robot/cognet/types/drive"
)

const ms = time.Millisecond

var (
	noon  = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	twist = msg.Twist{Linear: msg.Vector3{X: 0.1, Y: 0.2, Z: 9}, Angular: msg.Vector3{X: 9, Y: 9, Z: 0.3}}
)

func TestACommandIsAsOldAsItsOldestDate(t *testing.T) {
	const refused, unstamped = time.Hour, time.Hour
	for name, c := range map[string]struct{ published, stamped, want time.Duration }{
		"new":                      {0, unstamped, 0},
		"a little old":             {-200 * ms, unstamped, -200 * ms},
		"old":                      {-251 * ms, unstamped, refused},
		"from a clock just ahead":  {100 * ms, 100 * ms, 0},
		"from a clock far ahead":   {251 * ms, unstamped, refused},
		"stamped before it's sent": {-10 * ms, -100 * ms, -100 * ms},
		"old, and relayed anew":    {0, -time.Second, refused},
	} {
		message := msg.TwistStamped{Twist: twist}
		if c.stamped != unstamped {
			message.Header = msg.NewHeader(noon.Add(c.stamped), "base_link")
		}
		motion, made, err := new(commandGate).admit(msg.TwistStampedType, msg.Encode(message), noon.Add(c.published), noon)
		switch {
		case c.want == refused:
			if err == nil || !strings.Contains(err.Error(), "NTP") {
				t.Errorf("%s: %v", name, err)
			}
		case err != nil || made.Sub(noon) != c.want || motion != drive.Auto{Linear: 0.1, Lateral: 0.2, Angular: 0.3}:
			t.Errorf("%s: %+v, made at %v, %v", name, motion, made.Sub(noon), err)
		}
	}
}

// The command before it would otherwise last for all of the drive's timeout, which may be 5 s.
func TestAZeroIsPassedOnHoweverLate(t *testing.T) {
	var gate commandGate
	gate.beat(noon.Add(-time.Minute))
	zero := msg.TwistStamped{Header: msg.NewHeader(noon.Add(-time.Minute), "base_link")}
	motion, made, err := gate.admit(msg.TwistStampedType, msg.Encode(zero), noon.Add(-time.Minute), noon)
	if err != nil || motion != (drive.Auto{}) || !made.Equal(noon) {
		t.Errorf("%+v, made at %v, %v", motion, made, err)
	}
}

func TestACommandThatIsNotFiniteIsRefused(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		for field := range 6 {
			var numbers [6]float64
			numbers[field] = bad
			if _, _, err := new(commandGate).admit(msg.TwistType, msg.Encode(numbers), noon, noon); !errors.Is(err, errNotFinite) {
				t.Errorf("%v: %v", numbers, err)
			}
		}
	}
}

// What a publisher whose clock is 5 s ahead sent as a freeze of 5 s began bears the date of the thaw.
func TestNothingIsObeyedJustAfterAFreezeWhateverItsDate(t *testing.T) {
	var gate commandGate
	gate.beat(noon)
	thaw := noon.Add(5 * time.Second)
	for since := time.Duration(0); since < 400*ms; since += 50 * ms {
		now := thaw.Add(since)
		_, _, err := gate.admit(msg.TwistType, msg.Encode(twist), now, now)
		if shut := since < telemetry.Freshness; shut && !errors.Is(err, errHeldUp) || !shut && err != nil {
			t.Errorf("%v after the thaw: %v", since, err)
		}
	}
}
