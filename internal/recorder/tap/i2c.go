package tap

import (
	"io"

	"periph.io/x/conn/v3/i2c"
	"periph.io/x/conn/v3/physic"

	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

type i2cBus struct {
	own i2c.Bus
	at  place
}

// newI2C keeps the two optional interfaces that periph has for a bus.
func newI2C(own i2c.Bus, at place) i2c.Bus {
	tapped := &i2cBus{own, at}
	pins, hasPins := own.(i2c.Pins)
	ownCloser, hasClose := own.(io.Closer)
	switch {
	case hasPins && hasClose:
		return struct {
			i2c.Bus
			i2c.Pins
			io.Closer
		}{tapped, pins, closer{ownCloser, at}}
	case hasPins:
		return struct {
			i2c.Bus
			i2c.Pins
		}{tapped, pins}
	case hasClose:
		return struct {
			i2c.Bus
			io.Closer
		}{tapped, closer{ownCloser, at}}
	}
	return tapped
}

func (b *i2cBus) String() string { return b.own.String() }

func (b *i2cBus) Tx(address uint16, w, r []byte) error {
	call := b.at.begin(wire.Transfer, wire.Request{Address: uint32(address), Sent: w, Size: len(r)})
	if err := b.own.Tx(address, w, r); err != nil {
		return call.Return(err)
	}
	call.End(&wire.Answer{Got: r})
	return nil
}

func (b *i2cBus) SetSpeed(f physic.Frequency) error {
	return b.at.begin(wire.Configure, wire.Request{Baud: int(f / physic.Hertz)}).Return(b.own.SetSpeed(f))
}

type closer struct {
	own io.Closer
	at  place
}

func (c closer) Close() error { return c.at.do(wire.Close, c.own.Close) }
