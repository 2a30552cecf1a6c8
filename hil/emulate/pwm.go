package emulate

import (
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers"
)

// PWMChannel is a hardware PWM channel. As in sysfs, any number of callers may
// open it, and its pulses outlast them all.
type PWMChannel struct {
	clock   drivers.Clock
	changed func(now, period, high time.Duration)
}

// NewPWMChannel returns a channel that tells a device of each setting.
func NewPWMChannel(clock drivers.Clock, changed func(now, period, high time.Duration)) *PWMChannel {
	return &PWMChannel{clock, changed}
}

// Open returns the host's end.
func (c *PWMChannel) Open() drivers.PWM { return &openPWM{channel: c} }

type openPWM struct {
	channel *PWMChannel
	closed  atomic.Bool
}

func (p *openPWM) Set(period, high time.Duration) error {
	if p.closed.Load() {
		return fs.ErrClosed
	}
	p.channel.changed(p.channel.clock.Now(), period, high)
	return nil
}

func (p *openPWM) Close() error {
	p.closed.Store(true)
	return nil
}
