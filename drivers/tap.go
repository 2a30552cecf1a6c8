package drivers

import (
	"time"

	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

// Tap stands between one driver and all that it touches, to capture its traffic
// or to play a capture back. It is for cognet's own use.
type Tap interface {
	// Buses returns the buses that the driver is to have in place of these.
	Buses(own Buses) Buses
	// Device returns what is to be supervised in place of the driver, or nil for nothing.
	Device(own Device) Device
	// Health hears of each change of health.
	Health(h device.Health)
	// Command hears what a motor's driver takes to be the command of its joint with this index and key.
	Command(now time.Duration, index int, key string, c joint.Command)
}

// SetTap gives the device with a key a tap, before it is made. It is for cognet's own use.
func (s *Supervisor) SetTap(key string, t Tap) {
	if s.taps == nil {
		s.taps = map[string]Tap{}
	}
	s.taps[key] = t
}

// Env returns the Env that the device with a key is to be made with. A caller that only
// wants a config checked may have a nil supervisor. It is for cognet's own use.
func (s *Supervisor) Env(key string, env Env) Env {
	if s != nil && s.taps[key] != nil {
		env.Buses = s.taps[key].Buses(env.Buses)
	}
	return env
}

// NoteCommand passes a command to the unit's tap, if it has one. The unit may be nil.
// It is for cognet's own use.
func (u *Unit) NoteCommand(now time.Duration, index int, key string, c joint.Command) {
	if u != nil && u.tap != nil {
		u.tap.Command(now, index, key, c)
	}
}
