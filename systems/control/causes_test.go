package control

import (
	"testing"

	"github.com/cognet-robot/cognet/types/device"
	motion "github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

func (r *rig) expectCauses(lastStop, autoOff string) {
	r.Helper()
	r.run(5 * tick)
	if s := r.status(); s.Stopped || s.LastStop != lastStop || s.AutoOff != autoOff {
		r.Fatalf("got %+v, want the causes %q and %q", s, lastStop, autoOff)
	}
}

func TestTheCauseOfAStopAndOfLosingAutoOutlastsIt(t *testing.T) {
	r := moving(t)
	r.expectCauses("", "")
	r.set("base", device.Health{State: device.Lost})
	r.run(tick)
	r.set("base", device.Health{State: device.OK})
	r.expectCauses("base is lost", "base is lost")
	r.set(self, engage, release) // auto is off already
	r.expectCauses("safety/stop was engaged", "base is lost")
	r.set(self, safety.Auto{Enabled: true})
	r.expectCauses("safety/stop was engaged", "base is lost")
	r.set(self, safety.Auto{})
	r.expectCauses("safety/stop was engaged", "safety/auto was turned off")
}

func TestWhileAutoIsBarredOnlyAPersonMovesTheRobot(t *testing.T) {
	r := newRig(t, rover())
	r.set(self, safety.Auto{Enabled: true})
	if r.keep(3*tick, motion.Auto{Linear: 0.3}); !r.command("left").Move {
		t.Fatal("auto does not drive")
	}
	for _, reason := range []string{"it was on", "it is asked for"} {
		r.set(self, safety.Hold{NoAuto: reason}, motion.Auto{Linear: 0.3})
		r.expectStill(3 * tick)
		r.expectCauses("", reason)
		r.set(self, safety.Auto{Enabled: true})
	}
	if r.keep(3*tick, motion.Teleop{Linear: 0.3}); !r.command("left").Move {
		t.Fatal("teleop does not drive")
	}
	r.set(self, safety.Hold{})
	if r.run(tick); r.status().Auto {
		t.Fatal("auto came back by itself")
	}
}
