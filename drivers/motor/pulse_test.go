package motor

import (
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/feetech"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/board/guardian"
	"github.com/cognet-robot/cognet/types/joint"
)

// wayward is a protocol whose Read first does what the test says.
type wayward struct {
	Protocol
	before *func(*Link)
}

type waywardChain struct {
	Controller
	link   *Link
	before *func(*Link)
}

func (p wayward) Open(link *Link, setup Setup) (Controller, error) {
	c, err := p.Protocol.Open(link, setup)
	return waywardChain{c, link, p.before}, err
}

func (c waywardChain) Read(readings []Reading) error {
	(*c.before)(c.link)
	return c.Controller.Read(readings)
}

func TestADriverIsOverdueOnlyIfItIsStuckWithWheelsTurning(t *testing.T) {
	hang := func(r *rig, before *func(*Link)) { *before = func(*Link) { r.clock.Sleep(time.Hour) } }
	for _, c := range []struct {
		name    string
		trouble func(r *rig, before *func(*Link))
		overdue time.Duration // by when; zero for never
	}{
		{"unplugged", func(r *rig, _ *func(*Link)) { r.line.Unplug() }, 0},
		{"silent", func(r *rig, _ *func(*Link)) { r.line.SetFaults(emulate.LineFaults{Silent: true}) }, 0},
		{"late replies", func(r *rig, _ *func(*Link)) { r.line.SetFaults(emulate.LineFaults{Delay: 190 * time.Millisecond}) }, 0},
		{"sleeping on its link", func(_ *rig, before *func(*Link)) { *before = func(l *Link) { l.Sleep(time.Second) } }, 0},
		{"hung once parked", func(r *rig, before *func(*Link)) {
			clear(r.commands)
			r.run(100 * time.Millisecond)
			hang(r, before)
		}, 0},
		{"hung", hang, 300 * time.Millisecond},
		{"looping on its link", func(_ *rig, before *func(*Link)) {
			*before = func(l *Link) {
				for {
					l.Sleep(10 * time.Millisecond)
				}
			}
		}, longestPoll + 300*time.Millisecond},
	} {
		t.Run(c.name, func(t *testing.T) {
			config, pulse, before := pair("feetech", Velocity), new(guardian.Pulse), func(*Link) {}
			config.ReplyTimeout = protocol.MaxReplyTimeout
			r := newRig(t, config)
			r.options = Options{Protocols: []Protocol{wayward{feetech.Protocol(), &before}}, Pulses: map[string]*guardian.Pulse{"bus": pulse}}
			r.ready().commands["a"] = joint.Command{Move: true, Velocity: 2}
			r.run(100 * time.Millisecond)
			c.trouble(r, &before)
			began := r.clock.Now()
			for r.clock.Now()-began < 5*time.Second && !pulse.Overdue(r.clock.Now()) {
				r.run(tick)
			}
			if took, overdue := r.clock.Now()-began, pulse.Overdue(r.clock.Now()); overdue != (c.overdue > 0) || overdue && took > c.overdue {
				t.Errorf("overdue: %v, after %v", overdue, took)
			}
		})
	}
}
