package sim

import (
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers"
)

// proxy stands between a driver and its port. It gives a real port the faults
// that an emulated line has by itself.
type proxy struct {
	drivers.Port
	rig     *Rig
	socket  *socket
	severed *atomic.Bool
	pulls   int64
	timeout time.Duration
	onPTY   bool // to an emulated line, whose DTR the pty cannot carry
}

func (p *proxy) dead() bool {
	return p.severed.Load() || p.socket.unplugged.Load() || p.socket.pulls.Load() != p.pulls
}

func (p *proxy) Write(sent []byte) (int, error) {
	if p.dead() {
		return 0, errSevered
	}
	if p.socket.filter == nil {
		return p.Port.Write(sent)
	}
	if passed := p.socket.filter.Request(p.rig.options.Clock.Now(), sent); len(passed) > 0 {
		return p.Port.Write(passed)
	}
	return len(sent), nil
}

// SetDTR implements drivers.DTRSetter.
func (p *proxy) SetDTR(asserted bool) error {
	switch {
	case p.dead():
		return errSevered
	case p.onPTY:
		p.socket.line.SetDTR(asserted)
		return nil
	}
	return drivers.SetDTR(p.Port, asserted)
}

func (p *proxy) Close() error {
	if p.onPTY && !p.dead() {
		p.socket.line.SetDTR(false)
	}
	return p.Port.Close()
}

func (p *proxy) SetReadTimeout(d time.Duration) error {
	p.timeout = d
	return p.Port.SetReadTimeout(d)
}

func (p *proxy) Read(into []byte) (int, error) {
	if p.dead() {
		return 0, errSevered
	}
	filter, clock := p.socket.filter, p.rig.options.Clock
	if filter == nil {
		return p.Port.Read(into)
	}
	for deadline := clock.Now() + p.timeout; ; {
		now := clock.Now()
		if n := filter.Take(now, into); n > 0 || len(into) == 0 {
			return n, nil
		}
		wake := deadline
		if due, ok := filter.Next(); ok {
			wake = min(wake, due)
		}
		n, err := p.receive(wake - now)
		if err != nil || n == 0 && clock.Now() >= deadline {
			return 0, err
		}
	}
}

// receive moves what the real port has, or gets within a time, into the filter.
func (p *proxy) receive(within time.Duration) (int, error) {
	if err := p.Port.SetReadTimeout(max(within, 0)); err != nil {
		return 0, err
	}
	var buffer [1024]byte
	n, err := p.Port.Read(buffer[:])
	p.socket.filter.Reply(p.rig.options.Clock.Now(), buffer[:max(n, 0)])
	return n, err
}

func (p *proxy) ResetInputBuffer() error {
	if p.dead() {
		return errSevered
	}
	if filter := p.socket.filter; filter != nil {
		// Delayed bytes are still on their way, so they outlive the flush.
		if _, err := p.receive(0); err != nil {
			return err
		}
		var sink [1024]byte
		for filter.Take(p.rig.options.Clock.Now(), sink[:]) > 0 {
			continue
		}
	}
	return p.Port.ResetInputBuffer()
}
