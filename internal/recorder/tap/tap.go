// Package tap captures what a driver does on its buses. It passes every call on
// unchanged, and queues it for the recorder.
package tap

import (
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

// New returns the tap that fills one device's queue.
func New(queue *wire.Queue) drivers.Tap { return tap{queue} }

type tap struct{ queue *wire.Queue }

func (t tap) Buses(own drivers.Buses) drivers.Buses { return buses{drivers.Env{Buses: own}, t.queue} }

func (t tap) Device(own drivers.Device) drivers.Device { return tappedDevice{own, t.queue} }

func (t tap) Health(h device.Health) { t.queue.NoteHealth(h) }

func (t tap) Command(now time.Duration, index int, key string, c joint.Command) {
	t.queue.NoteCommand(now, index, key, c)
}

// tappedDevice marks which calls belong to which Open, Poll and Close.
type tappedDevice struct {
	own   drivers.Device
	queue *wire.Queue
}

func (d tappedDevice) Open() error {
	d.queue.Note(wire.Connect, nil)
	err := d.own.Open()
	d.queue.Note(wire.Connected, err)
	return err
}

func (d tappedDevice) Poll() (time.Duration, error) {
	d.queue.Polling()
	return d.own.Poll()
}

func (d tappedDevice) Close() error {
	d.queue.Note(wire.Disconnect, nil)
	err := d.own.Close()
	if err != nil {
		d.queue.Note(wire.Unclean, err)
	}
	return err
}

// place is something that a driver has opened.
type place struct {
	queue   *wire.Queue
	bus     wire.Bus
	name    string
	channel uint32 // of PWM
}

// begin starts a call on the place.
func (p place) begin(op wire.Op, r wire.Request) *wire.Call {
	r.Bus, r.Name, r.Address = p.bus, p.name, r.Address+p.channel
	return p.queue.Begin(op, &r)
}

// do captures a call that has no arguments.
func (p place) do(op wire.Op, call func() error) error {
	return p.begin(op, wire.Request{}).Return(call())
}

// open captures the opening of a place.
func open[T any](p place, r wire.Request, call func() (T, error)) (T, error) {
	begun := p.begin(wire.Open, r)
	opened, err := call()
	return opened, begun.Return(err)
}
