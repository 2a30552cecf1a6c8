package buses

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
)

// onEachKernel gives a test a chip with the lines A to D.
func onEachKernel(t *testing.T, test func(t *testing.T, k *fakeKernel, c *fakeChip), versions ...string) {
	if versions == nil {
		versions = []string{linux4, linux5, linux6}
	}
	for _, version := range versions {
		c := newChip(0, "card", 100, 4, "A B C D")
		t.Run(version, func(t *testing.T) { test(t, newKernel(t, version, c), c) })
	}
}

func openEdges(t *testing.T, k *fakeKernel, pins ...string) drivers.Edges {
	edges, err := k.board().Edges(gpio.PullNoChange, pins...)
	succeed(t, err)
	t.Cleanup(func() { edges.Close() })
	return edges
}

func readEdges(t *testing.T, edges drivers.Edges, timeout time.Duration) []drivers.Edge {
	t.Helper()
	got := make([]drivers.Edge, 2*drivers.EdgeQueue)
	n, err := edges.Read(got, timeout)
	succeed(t, err)
	return got[:n]
}

func TestAnOutputHasItsFirstLevelAndIsOursUntilClosed(t *testing.T) {
	onEachKernel(t, func(t *testing.T, k *fakeKernel, c *fakeChip) {
		b := k.board()
		out, err := b.Output("C", true)
		succeed(t, err)
		first := c.levels[2]
		if succeed(t, out.Set(false)); !first || c.levels[2] {
			t.Errorf("the line was %v and then %v", first, c.levels[2])
		}
		_, err = b.Edges(gpio.PullNoChange, "GPIO102")
		wantError(t, err, "GPIO102 is the same pin as C")
		_, err = b.Pin("gpiochip0:2")
		wantError(t, err, "gpiochip0:2 is the same pin as C")
		_, err = b.Edges(gpio.PullNoChange, "A", "100")
		wantError(t, err, "100 is the same pin as A")
		if _, err = k.board().Output("C", false); !errors.As(err, new(*BusyError)) {
			t.Errorf("another process got %v", err)
		}
		k.do(func() { c.gone = true })
		wantError(t, out.Set(true), "no such device")
		k.do(func() { c.gone = false })
		succeed(t, errors.Join(out.Close(), out.Close()))
		_, err = b.Output("102", false)
		succeed(t, err)
	})
}

func TestTheEdgesOfSeveralPinsComeInOrderOnTheMonotonicClock(t *testing.T) {
	onEachKernel(t, func(t *testing.T, k *fakeKernel, c *fakeChip) {
		edges := openEdges(t, k, "D", "B")
		for _, timeout := range []time.Duration{0, time.Millisecond} {
			if early := readEdges(t, edges, timeout); len(early) > 0 {
				t.Fatal(early)
			}
		}
		k.do(func() {
			k.drive(c, 1, true)
			k.drive(c, 3, true)
			k.drive(c, 1, false)
		})
		want := []drivers.Edge{{Pin: 1, Rising: true, At: time.Hour + 1000}, {Rising: true, At: time.Hour + 2000}, {Pin: 1, At: time.Hour + 3000}}
		if got := readEdges(t, edges, 0); !slices.Equal(got, want) {
			t.Errorf("got %+v", got)
		}
		for pin, want := range []bool{true, false} {
			if high, err := edges.High(pin); err != nil || high != want {
				t.Errorf("pin %d is %v (%v)", pin, high, err)
			}
		}
		time.AfterFunc(time.Millisecond, func() { k.do(func() { k.drive(c, 3, false) }) })
		if got := readEdges(t, edges, time.Hour); len(got) != 1 {
			t.Errorf("a wait ended with %+v", got)
		}
		time.AfterFunc(time.Millisecond, func() { edges.Close() })
		if _, err := edges.Read(want, time.Hour); !errors.Is(err, os.ErrClosed) {
			t.Errorf("closing ended a wait with %v", err)
		}
	})
}

func TestAnEdgeThatTheKernelDroppedIsReported(t *testing.T) {
	onEachKernel(t, func(t *testing.T, k *fakeKernel, c *fakeChip) {
		edges := openEdges(t, k, "A")
		k.do(func() {
			k.drive(c, 0, true)
			k.requests[0].sequence++ // the fall
			k.drive(c, 0, true)
			k.drive(c, 0, false)
		})
		if got := readEdges(t, edges, 0); len(got) != 3 || got[0].Lost || !got[1].Lost || got[2].Lost {
			t.Errorf("got %+v", got)
		}
	})
}

func TestVersion1HasTheSameLongQueueAndSaysWhenItsShortOneWasFull(t *testing.T) {
	onEachKernel(t, func(t *testing.T, k *fakeKernel, c *fakeChip) {
		edges := openEdges(t, k, "A")
		queue := edges.(*v1Lines).v1EdgeQueue
		burst := func(count int) {
			queue.mu.Lock() // the goroutine that empties the kernel's queue is held up
			k.do(func() {
				for range count {
					k.drive(c, 0, !c.levels[0])
				}
			})
			last := k.clock(unix.CLOCK_MONOTONIC)
			queue.mu.Unlock()
			until(t, "the edges to leave the kernel", func() bool {
				queue.mu.Lock()
				defer queue.mu.Unlock()
				return len(queue.queue) > 0 && queue.queue[len(queue.queue)-1].At == last
			})
		}
		isLost := func(e drivers.Edge) bool { return e.Lost }
		for range drivers.EdgeQueue/15 + 1 {
			burst(15)
		}
		if got := readEdges(t, edges, 0); len(got) != drivers.EdgeQueue || !got[0].Lost || slices.ContainsFunc(got[1:], isLost) {
			t.Errorf("a flood left %d edges, from %+v", len(got), got[:2])
		}
		burst(16) // and perhaps a whole pulse more, which the kernel would drop
		burst(1)
		if got := readEdges(t, edges, 0); slices.IndexFunc(got, isLost) != 16 {
			t.Errorf("got %+v", got)
		}
	}, linux4, linux5)
}

func until(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for began := time.Now(); !condition(); time.Sleep(100 * time.Microsecond) {
		if time.Since(began) > 10*time.Second {
			t.Fatal("waited too long for " + what)
		}
	}
}

func TestSettingTheDateMovesNoEdge(t *testing.T) {
	onEachKernel(t, func(t *testing.T, k *fakeKernel, c *fakeChip) {
		edges := openEdges(t, k, "A")
		for i, step := range []time.Duration{0, -24 * time.Hour, 0, time.Second, 0} {
			k.do(func() {
				k.date += step
				k.drive(c, 0, i%2 == 0)
			})
			got := readEdges(t, edges, 0)
			if len(got) != 1 || got[0].At != time.Hour+time.Duration(i+1)*time.Microsecond || got[0].Lost && step == 0 {
				t.Errorf("after a step of %v: %+v", step, got)
			}
		}
	})
}

func TestAPullIsSetOrRefused(t *testing.T) {
	onEachKernel(t, func(t *testing.T, k *fakeKernel, c *fakeChip) {
		edges, err := k.board().Edges(gpio.PullUp, "A", "B")
		if k.version == linux4 {
			wantError(t, err, "A and B: Linux before 5.5 cannot set a pin's pull")
			return
		}
		succeed(t, err)
		defer edges.Close()
		if c.pulls[0] != "up" || c.pulls[1] != "up" {
			t.Error(c.pulls)
		}
	})
}
