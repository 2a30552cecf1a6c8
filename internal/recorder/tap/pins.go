package tap

import (
	"io"
	"time"

	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// pin passes on, without capturing them, its names and its default pull.
type pin struct {
	gpio.PinIn
	at place
}

// newPin keeps a Close, if the pin has one.
func newPin(own gpio.PinIn, at place) gpio.PinIn {
	if ownCloser, has := own.(io.Closer); has {
		return struct {
			gpio.PinIn
			io.Closer
		}{&pin{own, at}, closer{ownCloser, at}}
	}
	return &pin{own, at}
}

func (p *pin) In(pull gpio.Pull, edge gpio.Edge) error {
	return p.at.begin(wire.Configure, wire.Request{Setting: pull.String() + " " + edge.String()}).Return(p.PinIn.In(pull, edge))
}

func (p *pin) Read() gpio.Level {
	call := p.at.begin(wire.Level, wire.Request{})
	level := p.PinIn.Read()
	call.End(&wire.Answer{High: bool(level)})
	return level
}

func (p *pin) WaitForEdge(timeout time.Duration) bool {
	call := p.at.begin(wire.Read, wire.Request{Timeout: timeout})
	came := p.PinIn.WaitForEdge(timeout)
	call.End(&wire.Answer{Empty: !came})
	return came
}

func (p *pin) Number() int { return p.inspected("number", p.PinIn.Number()) }

func (p *pin) Pull() gpio.Pull { return gpio.Pull(p.inspected("pull", int(p.PinIn.Pull()))) }

func (p *pin) inspected(what string, value int) int {
	p.at.begin(wire.Inspect, wire.Request{Setting: what}).End(&wire.Answer{Value: value})
	return value
}

func (p *pin) Halt() error { return p.at.do(wire.Close, p.PinIn.Halt) }

type output struct {
	own drivers.Output
	at  place
}

func (o output) Set(high bool) error {
	return o.at.begin(wire.Write, wire.Request{Setting: wire.LevelName(high)}).Return(o.own.Set(high))
}

func (o output) Close() error { return o.at.do(wire.Close, o.own.Close) }

type edges struct {
	own drivers.Edges
	at  place
}

func (e edges) Read(into []drivers.Edge, timeout time.Duration) (int, error) {
	call := e.at.begin(wire.Read, wire.Request{Timeout: timeout})
	n, err := e.own.Read(into, timeout)
	read := make([]wire.Edge, 0, 64) // on the stack, unless there are more
	for _, edge := range into[:within(n, len(into))] {
		read = append(read, wire.Edge(edge))
	}
	call.End(&wire.Answer{Edges: read, Empty: n == 0 && err == nil, Failure: wire.FailureOf(err)})
	return n, err
}

func (e edges) High(pin int) (bool, error) {
	call := e.at.begin(wire.Level, wire.Request{Address: uint32(pin)})
	high, err := e.own.High(pin)
	call.End(&wire.Answer{High: high, Failure: wire.FailureOf(err)})
	return high, err
}

func (e edges) Close() error { return e.at.do(wire.Close, e.own.Close) }

type pwm struct {
	own drivers.PWM
	at  place
}

func (p pwm) Set(period, high time.Duration) error {
	return p.at.begin(wire.Write, wire.Request{Period: period, Width: high}).Return(p.own.Set(period, high))
}

func (p pwm) Close() error { return p.at.do(wire.Close, p.own.Close) }
