package motor

import (
	"errors"
	"fmt"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// Drivers is the drivers that a config may name. Of two with one name, the first wins.
// It is for cognet's own use.
type Drivers []Driver

// Find returns the driver with exactly this name.
func (all Drivers) Find(name string) (Driver, error) { return protocol.Find(all, name) }

// Resolve does what Config.Resolve does.
func (all Drivers) Resolve(c Config, report func(key, problem string)) Config {
	return protocol.Resolve(all, c, report)
}

// Protocols returns those drivers that Serial made.
func (all Drivers) Protocols() (protocols []Protocol) {
	for _, d := range all {
		if s, ok := d.(protocol.Serial); ok {
			protocols = append(protocols, s.Protocol)
		}
	}
	return protocols
}

// prepare resolves and checks a config that is about to be used.
func (all Drivers) prepare(key string, c Config) (Driver, Config, error) {
	var problems []error
	report := func(field, problem string) {
		problems = append(problems, fmt.Errorf("motors.%s.%s: %s", key, field, problem))
	}
	c = all.Resolve(c, report)
	d, err := all.Find(c.Protocol)
	if err == nil {
		c.Check(report)
	}
	return d, c, errors.Join(problems...)
}

// connection is a Conn to hardware that no other cognet process is using.
type connection struct {
	Conn
	unreserve func()
}

func connect(env drivers.Env, d Driver, c Config) (*connection, error) {
	unreserve, err := env.Reserve(d.Claims(c))
	if err != nil {
		return nil, err
	}
	connected := false
	defer func() {
		if !connected { // Connect failed or panicked
			unreserve()
		}
	}()
	conn, err := d.Connect(env, c)
	if err != nil {
		return nil, err
	}
	connected = true
	return &connection{conn, unreserve}, nil
}

func (c *connection) Close() error {
	defer c.unreserve()
	return c.Conn.Close()
}
