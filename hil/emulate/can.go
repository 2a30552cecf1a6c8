package emulate

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/cognet-robot/cognet/drivers"
)

const (
	canFrameTime    = 500 * time.Microsecond // a full frame at 250 kbit/s
	canSendQueue    = 10                     // Linux's default for a CAN interface
	canReceiveQueue = 256                    // about what a socket's default buffer holds
)

// CANDevice is a node on a CAN bus.
type CANDevice interface {
	Device
	// Receive takes every frame that the host sends, to whichever node, and
	// returns the replies.
	Receive(now time.Duration, frame drivers.CANFrame) (replies []drivers.CANFrame)
	// Speak returns the frames that the node sends unasked, such as heartbeats,
	// and that have fallen due since the last call. It follows each Advance.
	Speak(now time.Duration) []drivers.CANFrame
}

// CANBus is a CAN interface with emulated nodes on it. The nodes hear the host,
// but not each other. It is safe for concurrent use.
type CANBus struct {
	clock drivers.Clock

	mu      sync.Mutex
	nodes   []*CANNode
	sockets []*canSocket
	unsent  []canFlight // no node has acknowledged them yet
}

// CANNode is a device's place on a CANBus, with the switches of its faults.
type CANNode struct {
	bus    *CANBus
	device CANDevice

	// Guarded by the bus's lock.
	random    *rand.Rand
	faults    LineFaults
	unplugged bool
}

// canFlight is a frame on its way.
type canFlight struct {
	frame drivers.CANFrame
	from  *canSocket // nil for a node's
	due   time.Duration
}

// NewCANBus returns a bus with no nodes.
func NewCANBus(clock drivers.Clock) *CANBus { return &CANBus{clock: clock} }

// Attach wires a device to the bus. Its faults draw on the seed.
func (b *CANBus) Attach(d CANDevice, seed uint64) *CANNode {
	b.mu.Lock()
	defer b.mu.Unlock()
	node := &CANNode{bus: b, device: d, random: rand.New(rand.NewPCG(seed, 0))}
	b.nodes = append(b.nodes, node)
	return node
}

// Advance brings the nodes up to the clock. Call it before looking at them.
func (b *CANBus) Advance() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.advance()
}

// advance needs the lock.
func (b *CANBus) advance() {
	now := b.clock.Now()
	for _, n := range b.nodes {
		n.device.Advance(now)
		n.send(now, n.device.Speak(now))
	}
	if !slices.ContainsFunc(b.nodes, (*CANNode).connected) {
		return
	}
	for _, sent := range b.unsent {
		sent.due = now + canFrameTime
		b.toSockets(sent)
		for _, n := range b.nodes {
			if n.connected() && !n.drops() {
				n.send(sent.due, n.device.Receive(now, sent.frame))
			}
		}
	}
	b.unsent = b.unsent[:0]
}

func (b *CANBus) toSockets(f canFlight) {
	for _, s := range b.sockets {
		if s == f.from || len(s.queue) == canReceiveQueue {
			continue
		}
		i := len(s.queue) // one node's delay holds up no other's frames
		for i > 0 && s.queue[i-1].due > f.due {
			i--
		}
		s.queue = slices.Insert(s.queue, i, f)
	}
}

func (n *CANNode) connected() bool { return !n.unplugged && !n.faults.Silent }

func (n *CANNode) drops() bool { return n.faults.Drop > 0 && n.random.Float64() < n.faults.Drop }

func (n *CANNode) send(at time.Duration, frames []drivers.CANFrame) {
	for _, frame := range frames {
		if n.connected() && !n.faults.Mute && !n.drops() {
			n.bus.toSockets(canFlight{frame: frame, due: at + canFrameTime + n.faults.Delay})
		}
	}
}

// SetFaults replaces the node's faults. Silent, Mute and Delay are as on a serial
// line, and Drop loses whole frames in both directions. The others do nothing,
// because a CAN controller passes on no damaged frame.
func (n *CANNode) SetFaults(faults LineFaults) {
	n.change(func(time.Duration) { n.faults = faults })
}

// Faults returns the faults in force.
func (n *CANNode) Faults() LineFaults {
	n.bus.mu.Lock()
	defer n.bus.mu.Unlock()
	return n.faults
}

// Reset cycles the node's power.
func (n *CANNode) Reset() { n.change(n.device.Reset) }

// Unplug takes the node off the bus and off its power, or brings it back in its
// power-on state.
func (n *CANNode) Unplug(on bool) {
	n.change(func(now time.Duration) {
		if n.unplugged != on {
			n.unplugged = on
			n.device.Reset(now)
		}
	})
}

func (n *CANNode) change(apply func(now time.Duration)) {
	n.bus.mu.Lock()
	defer n.bus.mu.Unlock()
	n.bus.advance()
	apply(n.bus.clock.Now())
}

// Open returns a new connection of the host's. It waits through the bus's clock only.
func (b *CANBus) Open() drivers.CAN {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.advance() // it must not hear what fell due before it was opened
	s := &canSocket{bus: b}
	b.sockets = append(b.sockets, s)
	return s
}

// canSocket is guarded by its bus's lock.
type canSocket struct {
	bus   *CANBus
	queue []canFlight
}

func (s *canSocket) Send(frame drivers.CANFrame) error {
	b := s.bus
	b.mu.Lock()
	defer b.mu.Unlock()
	if !slices.Contains(b.sockets, s) {
		return fs.ErrClosed
	}
	b.advance()
	if len(b.unsent) == canSendQueue {
		return fmt.Errorf("no node acknowledges frames: %w", syscall.ENOBUFS)
	}
	b.unsent = append(b.unsent, canFlight{frame: frame, from: s})
	b.advance()
	return nil
}

func (s *canSocket) Receive(timeout time.Duration) (frame drivers.CANFrame, ok bool, err error) {
	waitFor(s.bus.clock, timeout, func() bool {
		frame, ok, err = s.take()
		return ok || err != nil
	})
	return frame, ok, err
}

func (s *canSocket) take() (frame drivers.CANFrame, ok bool, err error) {
	b := s.bus
	b.mu.Lock()
	defer b.mu.Unlock()
	if !slices.Contains(b.sockets, s) {
		return frame, false, fs.ErrClosed
	}
	b.advance()
	if len(s.queue) == 0 || s.queue[0].due > b.clock.Now() {
		return frame, false, nil
	}
	frame = s.queue[0].frame
	s.queue = slices.Delete(s.queue, 0, 1)
	return frame, true, nil
}

func (s *canSocket) Close() error {
	s.bus.mu.Lock()
	defer s.bus.mu.Unlock()
	s.bus.sockets = slices.DeleteFunc(s.bus.sockets, func(open *canSocket) bool { return open == s })
	return nil
}
