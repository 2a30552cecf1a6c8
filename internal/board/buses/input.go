package buses

import (
	"errors"
	"math"
	"sync"
	"time"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/gpio/gpioreg"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

// Pin implements drivers.Buses. A name gives the same pin each time, since a
// device that is reopened asks again and has no way to close it.
func (b *board) Pin(name string) (gpio.PinIn, error) {
	if known, ok := b.inputs.Load(name); ok {
		return known.(*input), nil
	}
	lines, err := b.freeLines([]string{name})
	if _, unknown := errors.AsType[noSuchPin](err); unknown && gpioreg.ByName(name) != nil {
		return b.registeredPin(name)
	} else if err != nil {
		return nil, err
	}
	first, _ := b.inputs.LoadOrStore(name, &input{board: b, name: name, line: lines[0]})
	return first.(*input), nil
}

// registeredPin is one that the user's own program has put in periph's registry, such as an expander's.
func (b *board) registeredPin(name string) (gpio.PinIn, error) {
	pin := gpioreg.ByName(name)
	target := pin.Name()
	if alias, ok := pin.(gpio.RealPin); ok {
		target = alias.Real().Name()
	}
	if first, _ := b.lineNames.LoadOrStore(target, name); first != name {
		return nil, secondName(name, first)
	}
	return pin, nil
}

// input is a line behind periph's interface. It holds the line from the first In
// or Read until Halt. Read has no error to return, so after a failure it says
// low until In has reported the failure and, called again, has taken the line anew.
type input struct {
	board *board
	name  string

	mu      sync.Mutex
	line    line
	request lineRequest
	held    heldLines // nil while the line is not ours
	failure error
	told    bool // In has returned the failure

	waiting sync.Mutex
	edges   [64]drivers.Edge
}

func (in *input) In(pull gpio.Pull, edge gpio.Edge) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.told || in.failure == nil && (pull != in.request.pull || edge != in.request.edge) {
		in.release(nil)
		in.request = lineRequest{pull: pull, edge: edge}
	}
	in.read()
	in.told = in.failure != nil
	return in.failure
}

func (in *input) Read() gpio.Level {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.read()
}

// read needs the lock.
func (in *input) read() gpio.Level {
	if in.held == nil && in.failure == nil {
		var lines []line
		if in.held, lines, in.failure = in.board.request([]string{in.name}, in.request); in.failure == nil {
			in.line = lines[0]
		}
	}
	if in.failure != nil {
		return gpio.Low
	}
	high, err := in.held.High(0)
	if err != nil {
		in.release(err)
	}
	return gpio.Level(high)
}

// release gives the line up, because of a failure or none. It needs the lock.
func (in *input) release(failure error) {
	if in.held != nil {
		_ = in.held.Close() // the kernel frees the line whatever it returns
	}
	in.held, in.failure, in.told = nil, failure, false
}

// WaitForEdge takes the edges that have come, up to a full queue, as one. A negative timeout never passes.
func (in *input) WaitForEdge(timeout time.Duration) (seen bool) {
	in.waiting.Lock()
	defer in.waiting.Unlock()
	in.mu.Lock()
	held, edge := in.held, in.request.edge
	in.mu.Unlock()
	if held == nil || edge == gpio.NoEdge {
		return false
	}
	if timeout < 0 {
		timeout = math.MaxInt64
	}
	for range drivers.EdgeQueue / len(in.edges) {
		n, _ := held.Read(in.edges[:], timeout) // Read and In find a chip that is gone
		if seen, timeout = seen || n > 0, 0; n < len(in.edges) {
			break
		}
	}
	return seen
}

// Halt ends a WaitForEdge, and lets others have the line.
func (in *input) Halt() error {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.release(nil)
	return nil
}

// Pull is up on a line where the board has a resistor to 3.3 V, whatever was asked for.
func (in *input) Pull() gpio.Pull {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.line.chip.isPi() && devname.PiPullsUp(in.line.offset) {
		return gpio.PullUp
	}
	return in.request.pull
}

// Number is the line's offset on its chip.
func (in *input) Number() int {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.line.offset
}

func (in *input) Name() string        { return in.name }
func (in *input) String() string      { return in.name }
func (*input) Function() string       { return string(gpio.IN) }
func (*input) DefaultPull() gpio.Pull { return gpio.PullNoChange }
