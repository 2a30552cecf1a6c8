package protocol

import (
	"time"

	"github.com/cognet-robot/cognet/drivers"
)

// Serial is a Protocol as a Driver.
type Serial struct{ Protocol Protocol }

// Spec implements Driver.
func (s Serial) Spec() Spec {
	spec := s.Protocol.Spec()
	spec.Bus = drivers.OnSerial
	return spec
}

// Claims implements Driver.
func (s Serial) Claims(c Config) []drivers.Claim {
	load := CycleTime(s.Spec(), c).Seconds() * c.Rate
	return []drivers.Claim{{Bus: drivers.OnSerial, Name: c.Port, Baud: c.Baud, Load: load, Key: "port"}}
}

// Connect implements Driver.
func (s Serial) Connect(env drivers.Env, c Config) (Conn, error) {
	link, err := Dial(env, c.Port, c.Baud, c.ReplyTimeout)
	if err != nil {
		return nil, err
	}
	return SerialConn{s.Protocol, link}, nil
}

// SerialConn is a Protocol on an open port.
type SerialConn struct {
	protocol Protocol
	link     *Link
}

// Open implements Conn.
func (c SerialConn) Open(setup Setup) (Controller, error) { return c.protocol.Open(c.link, setup) }

// Stop implements Conn.
func (c SerialConn) Stop(setup Setup) error { return c.protocol.Stop(c.link, setup) }

// Close implements Conn.
func (c SerialConn) Close() error { return Hangup(c.link) }

// AwaitIdle returns once all that was written has left the wire.
func (c SerialConn) AwaitIdle() {
	if busy := c.link.idleAt - c.link.clock.Now(); busy > 0 {
		c.link.Sleep(busy)
	}
}

// Probe lists what answers on the port, which is nothing unless the protocol is a Prober.
func (c SerialConn) Probe() ([]Found, error) {
	prober, ok := c.protocol.(Prober)
	if !ok {
		return nil, nil
	}
	defer c.link.SetTimeout(c.link.timeout)
	c.link.SetTimeout(ProbeTimeout)
	return prober.Probe(c.link)
}

// OnSerial reports whether the controllers are on a serial port.
func OnSerial(spec Spec) bool { return spec.Bus == "" || spec.Bus == drivers.OnSerial }

// CycleTime is how long one Read and one Write keep a serial port busy. It is
// zero on any other bus.
func CycleTime(spec Spec, c Config) time.Duration {
	if !OnSerial(spec) {
		return 0
	}
	return wireTime(spec.CycleBytes*len(c.Joints), c.Baud)
}

func wireTime(bytes, baud int) time.Duration {
	return time.Duration(bytes) * 10 * time.Second / time.Duration(max(baud, 1))
}
