package guardian

import (
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/host/clock"
)

// puppet is a guardian that the test works by hand.
type puppet struct {
	pipe
	answers bool
	ended   bool
	heard   string // the last message
}

func (p *puppet) send(message []byte) {
	if p.heard = string(message); p.heard == string(takeOver) {
		p.in.close()
	} else if p.answers {
		p.in.put([]byte{answer})
	}
}

func (p *puppet) end() { p.ended = true }

type kept struct {
	*Keeper
	clock   *clock.Virtual
	pulse   Pulse
	started []*puppet
	refusal error
}

func newKept(t *testing.T) *kept {
	k := &kept{clock: clock.NewVirtual()}
	t.Cleanup(k.clock.Close)
	k.Keeper = Keep(k.clock, slog.New(slog.DiscardHandler), []*Pulse{&k.pulse}, func() (Guardian, error) {
		if k.refusal != nil {
			return nil, k.refusal
		}
		k.started = append(k.started, &puppet{pipe: pipe{in: newQueue(k.clock)}, answers: len(k.started) > 0})
		return k.started[len(k.started)-1], nil
	})
	k.after(t, 5*time.Second, "the guardian is starting")
	k.started[0].answers = true
	k.after(t, 3*beatEvery, "")
	return k
}

func (k *kept) after(t *testing.T, d time.Duration, absence string) {
	t.Helper()
	k.clock.Sleep(d)
	if got := k.Absence(); got != absence {
		t.Fatalf("got %q, want %q", got, absence)
	}
}

func TestALostGuardianStopsTheRobotUntilAnotherAnswers(t *testing.T) {
	k := newKept(t)
	k.refusal = errors.New("no memory")
	k.started[0].in.close()
	k.after(t, 2*beatEvery, "the guardian is lost")
	k.after(t, time.Minute, "the guardian is lost")
	k.refusal = nil
	k.clock.Sleep(2 * maxBackoff)
	k.Absence()
	k.after(t, 0, "")
}

func TestASilentGuardianIsReplacedAndEvenAShortLossIsSeen(t *testing.T) {
	k := newKept(t)
	k.started[0].answers = false
	k.after(t, answerWithin/2, "")
	k.after(t, answerWithin, "the guardian is lost")
	k.after(t, 0, "")
	if len(k.started) != 2 || !k.started[0].ended {
		t.Errorf("%d were started, and the first ended: %v", len(k.started), k.started[0].ended)
	}
}

func TestTheHeartbeatVouchesOnlyForADriverThatIsNotOverdue(t *testing.T) {
	k := newKept(t)
	for _, c := range []struct {
		change func()
		want   string
	}{
		{func() { k.pulse.Expect(k.clock.Now()) }, "Bp"}, // overdue, with nothing turning
		{func() { k.pulse.SetMoving(true) }, "B!"},
		{func() { k.pulse.Expect(k.clock.Now() + time.Second) }, "Bm"},
		{func() {}, "B!"},
		{k.pulse.Disconnect, "Bm"},
	} {
		c.change()
		if k.clock.Sleep(time.Second); k.started[0].heard != c.want {
			t.Errorf("got %q, want %q", k.started[0].heard, c.want)
		}
	}
}

func TestAShutdownHandsOverOnlyIfAMotorMayBeTurning(t *testing.T) {
	for _, moving := range []bool{false, true} {
		k := newKept(t)
		k.pulse.SetMoving(moving)
		k.Stop()
		if g := k.started[0]; !g.ended || (g.heard == string(takeOver)) != moving {
			t.Errorf("moving: %v; the guardian last heard %q, and ended: %v", moving, g.heard, g.ended)
		}
	}
}
