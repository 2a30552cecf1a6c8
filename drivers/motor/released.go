package motor

import (
	"slices"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor/arduino"
	"github.com/cognet-robot/cognet/drivers/motor/dynamixel"
	"github.com/cognet-robot/cognet/drivers/motor/feetech"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/roboclaw"
)

// The functions in this file were promised to know these four protocols by
// themselves. The list never grows: a new driver is a row in internal/catalog.
func init() {
	protocol.Released = []Protocol{roboclaw.Protocol(), dynamixel.Protocol(), feetech.Protocol(), arduino.Protocol()}
}

// Protocols returns your own protocols followed by roboclaw, dynamixel, feetech and arduino.
func Protocols(own ...Protocol) []Protocol { return slices.Concat(own, protocol.Released) }

// Stop stops the motors of a section that no robot is running: wheels stand
// still and position joints hold. It turns no torque on.
//
// It needs only the protocol, the port, the baud rate and the ids, and ignores
// any other mistake. If a joint's id cannot be right, or there is no joint, it
// stops every other motor that it can find on the port.
func Stop(env drivers.Env, key string, c Config, own ...Protocol) error {
	return Drivers(protocol.WithReleased(own)).Stop(env, key, c)
}

// Release turns off the torque of a section's joints, so that an arm drops
// unless it is supported. A joint that fails does not keep the others powered.
func Release(env drivers.Env, key string, c Config, own ...Protocol) error {
	return Drivers(protocol.WithReleased(own)).Release(env, key, c)
}

// OpenLimp turns off the torque of a section's joints, so that an arm drops
// unless it is supported, and keeps the port open for reading them.
func OpenLimp(env drivers.Env, key string, c Config, own ...Protocol) (*Limp, error) {
	return Drivers(protocol.WithReleased(own)).OpenLimp(env, key, c)
}
