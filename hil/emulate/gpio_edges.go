package emulate

import (
	"fmt"
	"io/fs"
	"slices"
	"time"

	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
)

// edgeEpoch keeps an edge's stamp off the clock's scale, as the kernel's is, so
// that a driver that compares the two fails here too.
const edgeEpoch = 1000 * time.Hour

// gpioEdges is guarded by its chip's lock.
type gpioEdges struct {
	chip   *GPIO
	pins   []*gpioPin
	queue  []drivers.Edge
	closed bool
}

// Edges implements drivers.EdgeOpener.
func (g *GPIO) Edges(pull gpio.Pull, pins ...string) (drivers.Edges, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.catchUp()
	e := &gpioEdges{chip: g}
	for _, name := range pins {
		p := g.pin(name)
		if p.open || slices.Contains(e.pins, p) {
			return nil, p.busy()
		}
		e.pins = append(e.pins, p)
	}
	for _, p := range e.pins {
		p.open, p.edges = true, e
		p.setPull(pull)
	}
	return e, nil
}

func (e *gpioEdges) add(edge drivers.Edge) {
	if len(e.queue) == drivers.EdgeQueue {
		e.queue = e.queue[1:]
		e.queue[0].Lost = true
	}
	edge.At += edgeEpoch
	e.queue = append(e.queue, edge)
}

func (e *gpioEdges) Read(into []drivers.Edge, timeout time.Duration) (n int, err error) {
	waitFor(e.chip.clock, timeout, func() bool {
		n, err = e.take(into)
		return n > 0 || err != nil || len(into) == 0
	})
	return n, err
}

func (e *gpioEdges) take(into []drivers.Edge) (int, error) {
	e.chip.mu.Lock()
	defer e.chip.mu.Unlock()
	if e.closed {
		return 0, fs.ErrClosed
	}
	e.chip.catchUp()
	n := copy(into, e.queue)
	e.queue = slices.Delete(e.queue, 0, n)
	return n, nil
}

func (e *gpioEdges) High(pin int) (bool, error) {
	e.chip.mu.Lock()
	defer e.chip.mu.Unlock()
	if e.closed {
		return false, fs.ErrClosed
	}
	if pin < 0 || pin >= len(e.pins) {
		return false, fmt.Errorf("there is no pin at index %d: %d were opened", pin, len(e.pins))
	}
	e.chip.catchUp()
	return e.pins[pin].high(), nil
}

func (e *gpioEdges) Close() error {
	e.chip.mu.Lock()
	defer e.chip.mu.Unlock()
	if !e.closed {
		e.closed = true
		for _, p := range e.pins {
			p.open, p.edges = false, nil
		}
	}
	return nil
}
