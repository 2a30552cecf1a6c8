package motor

import (
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/joint"
)

// Act hands joint commands to the ports. A command that was not written in
// this tick means stop.
type Act struct {
	Command engine.Reads[joint.Command] `engine:"optional"`
	ports   []*port
}

// Schedule implements engine.System.
func (Act) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Edge: engine.Actuator}
}

// Run implements engine.System.
func (s Act) Run(t engine.Tick) error {
	for _, d := range s.ports {
		for i := range d.outbox {
			e := engine.Entity(d.setup.Joints[i].Key)
			d.outbox[i] = joint.Command{}
			if s.Command.Fresh(e) {
				d.outbox[i], _ = s.Command.Get(e)
			}
		}
		// The tick's time, not the clock's: commands from a tick that hung are already stale.
		if d.orders.put(t.Now(), d.outbox) {
			d.clock.unit.Wake()
		}
	}
	return nil
}
