package telemetry

import (
	"math/rand/v2"
	"testing"
	"time"
)

const ms = time.Millisecond

var boot = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func TestTheClockFollowsADriftAndNeverMakesACommandYounger(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	delay := func() time.Duration { return 2*ms + time.Duration(random.ExpFloat64()*float64(10*ms)) }
	for _, rate := range []float64{0.9995, 1, 1.0005} {
		var c Clock
		for now := time.Second; now < time.Minute; now += 20 * ms {
			reading := time.Duration(float64(now) * rate)
			c.learn(reading, boot.Add(now-delay()), boot.Add(now+delay()))
			if early := reading - c.onTick(boot.Add(now)); early < 0 || now > 2*time.Second && early > 10*ms {
				t.Fatalf("at a rate of %v, it is %v early after %v", rate, early, now)
			}
		}
	}
}

func TestAFrameThatWasHeldUpKeepsItsDate(t *testing.T) {
	var c Clock
	c.learn(time.Second, boot.Add(time.Second), boot.Add(time.Second))
	c.learn(2*time.Second, boot.Add(time.Second), boot.Add(9*time.Second))
	if off := c.Date(2 * time.Second).Sub(boot.Add(2 * time.Second)); off < 0 || off > 10*ms {
		t.Errorf("it is dated %v late", off)
	}
}

func TestTheClockFollowsADateThatIsSet(t *testing.T) {
	for _, step := range []time.Duration{time.Hour, -time.Hour} {
		var c Clock
		c.learn(time.Second, boot.Add(time.Second), boot.Add(time.Second))
		now := boot.Add(2*time.Second + step)
		c.learn(2*time.Second, now.Add(-60*ms), now)
		if got := c.Date(2 * time.Second); !got.Equal(now) {
			t.Errorf("after a step of %v: %v", step, got)
		}
	}
}
