package guardian

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/host/clock"
)

// bench is a guardian of the controllers a and b, on a virtual clock. It plays cognet.
type bench struct {
	clock   *clock.Virtual
	cognet  pipe
	isBusy  bool
	lingers time.Duration // how long a killed cognet takes to go

	killedAt time.Duration
	events   []string
	said     string
	exited   bool
}

func (b *bench) busy() bool { return b.isBusy }
func (b *bench) kill()      { b.killedAt, b.events = b.clock.Now(), append(b.events, "kill") }
func (b *bench) gone() bool { return b.killedAt > 0 && b.clock.Now() >= b.killedAt+b.lingers }

// newBench notes each stop that works. With a nil function, all do.
func newBench(t *testing.T, stop func(b *bench, key string) error) *bench {
	b := &bench{clock: clock.NewVirtual()}
	t.Cleanup(b.clock.Close)
	b.cognet = pipe{in: newQueue(b.clock), out: newQueue(b.clock)}
	w := &watcher{clock: b.clock, conn: pipe{in: b.cognet.out, out: b.cognet.in}, cognet: b}
	w.say = func(message string, details ...any) { b.said += fmt.Sprintln(message, details) }
	w.Job = Job{Controllers: []string{"a", "b"}, Stop: func(key string) (err error) {
		if stop != nil {
			err = stop(b, key)
		}
		if err == nil {
			b.events = append(b.events, "stop "+key)
		}
		return err
	}}
	b.clock.Go(func() {
		w.act(w.watch())
		b.exited = true
	})
	b.beat("mm", time.Second)
	return b
}

func (b *bench) beat(states string, d time.Duration) {
	for range d / beatEvery {
		b.cognet.send(append([]byte{heartbeat}, states...))
		b.clock.Sleep(beatEvery)
	}
}

func (b *bench) expect(t *testing.T, said string, events ...string) {
	t.Helper()
	if !slices.Equal(b.events, events) || !strings.Contains(b.said, said) || !b.exited {
		t.Errorf("got %q, want %q; exited: %v; it should say %q:\n%s", b.events, events, b.exited, said, b.said)
	}
}

func TestADeathStopsEveryControllerAtOnce(t *testing.T) {
	b := newBench(t, nil)
	b.cognet.out.close()
	b.clock.Sleep(time.Millisecond)
	b.expect(t, "stopped the motors [device b cause cognet died]", "kill", "stop a", "stop b")
}

func TestAFrozenCognetIsKilledBeforeTheMotorsAreStopped(t *testing.T) {
	for _, c := range []struct {
		name       string
		busy       bool
		last, then string // the heartbeat before the freeze, and during it
		after      time.Duration
	}{
		{"idle", false, "mm", "", 200 * time.Millisecond},
		{"idle and parked", false, "pp", "", 200 * time.Millisecond},
		{"one driver stuck", false, "mm", "m!", 200 * time.Millisecond},
		{"starved while moving", true, "pm", "", 2 * time.Second},
		{"starved while parked", true, "pp", "", 10 * time.Second},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t, nil)
			b.isBusy = c.busy
			b.beat(c.last, time.Second)
			froze := b.clock.Now()
			b.beat(c.then, c.after+time.Second)
			if took := b.killedAt - froze; took < c.after-2*beatEvery || took > c.after {
				t.Errorf("killed after %v, want %v", took, c.after)
			}
			b.expect(t, "cognet froze", "kill", "stop a", "stop b")
		})
	}
}

func TestACognetThatIsOnlySlowIsLeftAlone(t *testing.T) {
	b := newBench(t, nil)
	b.isBusy = true
	for range 20 {
		b.clock.Sleep(1500 * time.Millisecond)
		b.beat("mm", beatEvery)
	}
	if len(b.events) > 0 {
		t.Errorf("got %q", b.events)
	}
}

// late is a connection on a machine that is paused as a whole, once.
type late struct {
	pipe
	clock clock.Clock
	pause *time.Duration
}

func (l late) receive(wait time.Duration) ([]byte, error) {
	if pause := *l.pause; pause > 0 {
		*l.pause = 0
		l.clock.Sleep(pause)
		return nil, nil
	}
	return l.pipe.receive(wait)
}

func TestAPauseOfTheWholeMachineIsNoFreeze(t *testing.T) {
	c, pause := clock.NewVirtual(), time.Minute
	defer c.Close()
	conn := late{pipe{in: newQueue(c), out: newQueue(c)}, c, &pause}
	conn.in.put([]byte{takeOver})
	w := &watcher{Job: Job{Controllers: []string{"a"}}, clock: c, conn: conn, cognet: &bench{}}
	if cause, orderly := w.watch(); !orderly {
		t.Error(cause)
	}
}

func TestAShutdownThatHandsOverIsNotKilled(t *testing.T) {
	b := newBench(t, nil)
	b.cognet.send([]byte{takeOver})
	b.clock.Sleep(time.Millisecond)
	b.expect(t, "without confirming a stop", "stop a", "stop b")
}

func TestAControllerThatFailsDelaysNoOtherAndIsGivenUp(t *testing.T) {
	for said, fail := range map[string]func(*bench) error{
		"no reply":         func(*bench) error { return errors.New("no reply") },
		"panicked: oops":   func(*bench) error { panic("oops") },
		"has not returned": func(b *bench) error { b.clock.Sleep(time.Hour); return errors.New("late") },
	} {
		b := newBench(t, func(b *bench, key string) error {
			if key == "a" {
				return fail(b)
			}
			return nil
		})
		b.cognet.out.close()
		if b.clock.Sleep(time.Millisecond); !slices.Contains(b.events, "stop b") {
			t.Errorf("%s: b waits for a", said)
		}
		b.clock.Sleep(abandonAfter + time.Second)
		b.expect(t, said, "kill", "stop b")
	}
}

func TestTheGuardianOutwaitsAKilledCognetThatKeepsTheBus(t *testing.T) {
	b := newBench(t, func(b *bench, key string) error {
		if key == "a" && !b.gone() {
			return errors.New("in use")
		}
		return nil
	})
	b.lingers = time.Minute
	b.clock.Sleep(time.Minute + time.Second)
	b.expect(t, "stopped the motors [device a", "kill", "stop b", "stop a")
}

func TestARunningProcessIsBusy(t *testing.T) {
	if !parent(os.Getpid()).busy() {
		t.Error("the process that is asking counts as idle")
	}
}

func FuzzWhatAGuardianReads(f *testing.F) {
	f.Add([]byte("Bm!"))
	f.Add([]byte(`{"PID":7,"Controllers":["a"],"Settings":{}}`))
	f.Add([]byte("7 (a) R (b) T 1"))
	f.Fuzz(func(t *testing.T, data []byte) {
		silences := []silence{{total: time.Second}, {total: time.Second}}
		if !hear(data, silences) && silences[0].total+silences[1].total != 2*time.Second {
			t.Error("something other than a heartbeat ended a silence")
		}
		if o, err := decodeOrders(data); err == nil && o.PID <= 0 {
			t.Errorf("killing %d would signal many processes", o.PID)
		}
		threadState(data)
		if state := threadState(fmt.Appendf(nil, "7 (%s) S 1", data)); state != 'S' {
			t.Errorf("the name made the state %q", state)
		}
	})
}
