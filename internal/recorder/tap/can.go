package tap

import (
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

type can struct {
	own drivers.CAN
	at  place
}

func (c can) Send(frame drivers.CANFrame) error {
	head := wire.Frame{ID: frame.ID, Extended: frame.Extended, Remote: frame.Remote}
	data := frame.Data[:within(frame.Len, len(frame.Data))]
	return c.at.begin(wire.Write, wire.Request{Frame: &head, Sent: data}).Return(c.own.Send(frame))
}

func (c can) Receive(timeout time.Duration) (drivers.CANFrame, bool, error) {
	call := c.at.begin(wire.Read, wire.Request{Timeout: timeout})
	frame, ok, err := c.own.Receive(timeout)
	answer := wire.Answer{Empty: !ok && err == nil, Failure: wire.FailureOf(err)}
	head := wire.Frame{ID: frame.ID, Extended: frame.Extended, Remote: frame.Remote}
	if ok {
		answer.GotFrame, answer.Got = &head, frame.Data[:within(frame.Len, len(frame.Data))]
	}
	call.End(&answer)
	return frame, ok, err
}

func (c can) Close() error { return c.at.do(wire.Close, c.own.Close) }
