package motor

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

// These tests hold the first four serial protocols to more than internal/project/conformance
// asks of every driver: passive joints, late replies, and each one's own timings.

func TestArmJointsGoToTheirGoalsAtTheirSpeed(t *testing.T) {
	everyProtocol(t, []Mode{Position}, func(t *testing.T, c Config) {
		r := running(t, with(c, "b", func(j *Joint) { j.Offset = 0.4 }))
		near(t, "b at the start", r.state("b").Position, -0.4, 0.002)
		r.commands["a"], r.commands["b"] = joint.Command{Move: true, Position: -1, Velocity: 2}, joint.Command{Move: true, Position: 0.7}
		r.run(400 * ms)
		_, a := r.truth("a")
		_, b := r.truth("b")
		near(t, "a's speed", a, -2, 0.03)
		near(t, "b's speed, which is the default limit", b, 1, 0.03)
		r.run(time.Second)
		for key, c := range r.commands {
			position, _ := r.truth(key)
			near(t, key, position, c.Position, 0.002)
			near(t, key+" as reported", r.state(key).Position, c.Position, 0.002)
		}
		if s := r.state("a"); s.Voltage != 12 || s.Temperature < 30 {
			t.Fatalf("state %+v", s)
		}
	})
}

func TestPassiveJointsAreReadAndNeverDriven(t *testing.T) {
	everyProtocol(t, []Mode{Passive}, func(t *testing.T, c Config) {
		r := running(t, c)
		r.commands["a"] = joint.Command{Move: true, Velocity: 2, Position: 1}
		for angle := 0.0; angle < 4; angle += 0.05 { // past the end of a servo's turn
			r.shafts["b"].MoveTo(angle)
			r.staysStill(tick)
		}
		r.run(100 * ms)
		position, _ := r.truth("b")
		near(t, "b", r.state("b").Position, position, 0.01)
		if kind := r.shafts["b"].State().Drive.Kind; kind == physics.ByPosition || kind == physics.BySpeed {
			t.Fatalf("b is held by %s", kind)
		}
	})
}

func TestAChangedCommandGoesOutAtOnce(t *testing.T) {
	everyProtocol(t, []Mode{Velocity}, func(t *testing.T, c Config) {
		c.Rate = 20
		r := running(t, c)
		for i := range 10 { // at every phase of the 50 ms cycle
			speed := float64(2 + i%2)
			r.commands["a"] = joint.Command{Move: true, Velocity: speed}
			r.run(tick)
			near(t, "the speed asked of a", r.shafts["a"].State().Drive.Speed, speed, 0.07)
			r.run(tick)
		}
	})
}

func TestCommandsThatExpireAreStoppedWithoutWaitingForARead(t *testing.T) {
	everyProtocol(t, []Mode{Velocity}, func(t *testing.T, c Config) {
		c.Rate = 20
		r := running(t, c)
		for range 5 { // at every phase of the 50 ms cycle
			r.hung = false
			r.move().run(tick)
			r.hung = true
			r.run(minCommandLife)
			for key, s := range r.shafts {
				if drive := s.State().Drive; drive.Kind == physics.BySpeed && drive.Speed != 0 {
					t.Fatalf("a tick after its command expired, %s is asked for %v rad/s", key, drive.Speed)
				}
			}
		}
	})
}

func TestMotorsStop(t *testing.T) {
	command := func(c joint.Command) func(*rig) { return func(r *rig) { r.commands["a"], r.commands["b"] = c, c } }
	for name, c := range map[string]struct {
		cause func(*rig)
		limit time.Duration
	}{
		"when told to":                {(*rig).halt, 30 * ms},
		"when no command is written":  {func(r *rig) { clear(r.commands) }, 30 * ms},
		"on a speed that is NaN":      {command(joint.Command{Move: true, Velocity: math.NaN(), Position: 3}), 30 * ms},
		"on an infinite position":     {command(joint.Command{Move: true, Velocity: 1, Position: math.Inf(1)}), 30 * ms},
		"when the tick hangs":         {func(r *rig) { r.hung = true }, minCommandLife + 40*ms},
		"on shutdown":                 {func(r *rig) { r.supervisor.Stop(time.Second); r.line.Advance() }, 20 * ms},
		"when told to, though mute":   {func(r *rig) { r.line.SetFaults(emulate.LineFaults{Mute: true}); r.run(100 * ms); r.halt() }, 80 * ms},
		"when no reply comes at all":  {func(r *rig) { r.line.SetFaults(emulate.LineFaults{Mute: true}) }, 360 * ms},
		"when ticks are already late": {func(r *rig) { r.hung = true; then := r.clock.Now(); r.each = func() { r.world.Step(then) } }, minCommandLife + 40*ms},
	} {
		t.Run(name, func(t *testing.T) {
			everyProtocol(t, drivenModes, func(t *testing.T, config Config) {
				r := running(t, config).move()
				c.cause(r)
				r.stops(c.limit)
			})
		})
	}
}

func TestAStopThatIsLostOnShutdownIsSentAgain(t *testing.T) {
	everyProtocol(t, drivenModes, func(t *testing.T, c Config) {
		r := running(t, c).move()
		r.swallow = 2
		r.supervisor.Stop(time.Second)
		r.stops(20 * ms)
	})
}

func TestARebootAtRestIsNoticed(t *testing.T) {
	for _, protocol := range []string{"roboclaw", "dynamixel", "feetech"} { // the sketch has no settings to lose
		r := running(t, pair(protocol, Duty))
		r.line.Reset()
		r.await(device.Lost, "it has restarted", 300*ms)
	}
}

func TestAStoppedArmJointNeitherBacksUpNorSinks(t *testing.T) {
	everyProtocol(t, []Mode{Position}, func(t *testing.T, c Config) {
		c.Rate = 20
		r := running(t, c)
		r.commands["a"], r.commands["b"] = joint.Command{Move: true, Position: 3, Velocity: 2}, joint.Command{Move: true, Position: 0.1}
		r.run(540 * ms)
		r.shafts["b"].Stall(true) // a load holds it a little short
		r.shafts["b"].MoveTo(-0.08)
		r.run(100 * ms)
		before, _ := r.truth("a")
		r.halt()
		r.run(500 * ms)
		after, _ := r.truth("a")
		if c.Protocol == "feetech" { // it has to brake
			near(t, "a", after, before+0.32, 0.02)
		} else {
			near(t, "a", after, before, 0.01)
		}
		r.supervisor.Stop(time.Second)
		near(t, "b's goal", r.shafts["b"].State().Drive.Position, -0.1, 0.002)
	})
}

func TestTheDevicesOwnWatchdogStopsItWhenTheCableIsPulled(t *testing.T) {
	everyProtocol(t, drivenModes, func(t *testing.T, c Config) {
		r := running(t, c).move()
		r.line.Unplug()
		switch c.Protocol {
		case "arduino":
			r.stops(2020 * ms)
		case "feetech": // it has none, and is stopped as soon as it can be reached
			r.run(time.Second)
			if !r.driven() {
				t.Fatal("the emulator has a watchdog that the device lacks")
			}
			_ = r.line.Replug()
			r.stops(1100 * ms)
		default:
			r.stops(protocol.DefaultWatchdog + 20*ms)
		}
	})
}

func TestNothingResumesAfterALossAndThePositionDoesNotJump(t *testing.T) {
	for name, fault := range map[string]func(*rig){
		"unplug": func(r *rig) { r.line.Unplug(); r.run(400 * ms); _ = r.line.Replug() },
		"reset":  func(r *rig) { r.line.Reset() },
		"silence": func(r *rig) {
			r.line.SetFaults(emulate.LineFaults{Silent: true})
			r.run(400 * ms)
			r.line.SetFaults(emulate.LineFaults{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			everyProtocol(t, drivenModes, func(t *testing.T, c Config) {
				r := running(t, c).move()
				r.run(2 * time.Second)
				before := r.state("a").Position
				from, _ := r.truth("a")
				fault(r)
				r.await(device.Lost, "", time.Second)
				r.await(device.OK, "", 8*time.Second)
				r.stops(20 * ms)
				to, _ := r.truth("a")
				if moved := r.state("a").Position - before; moved < -0.01 || moved > to-from+0.15 {
					t.Fatalf("a turned %.2f rad, and reports %.2f", to-from, moved)
				}
				r.halt()
				r.run(tick)
				if r.move(); c.Protocol == "roboclaw" || c.Protocol == "dynamixel" { // its watchdog is armed again
					r.line.Unplug()
					r.stops(protocol.DefaultWatchdog + 20*ms)
				}
			})
		})
	}
}

func TestARebootedControllerIsNotDrivenBeforeItIsSetUpAgain(t *testing.T) {
	everyProtocol(t, wheelModes, func(t *testing.T, c Config) {
		r := running(t, c).move()
		r.line.Reset()
		r.each = func() { // a new command on every tick, each of which wakes the driver
			r.commands["a"] = joint.Command{Move: true, Velocity: 2 + float64(r.clock.Now()/tick%2)}
		}
		r.staysStill(3 * time.Second)
	})
}

func TestAStopDoesNotMoveAWheelThatHasJustRebooted(t *testing.T) {
	everyProtocol(t, wheelModes, func(t *testing.T, c Config) {
		r := running(t, c).move()
		r.line.Reset()
		r.run(30 * ms)
		r.halt()
		r.each = func() {
			if d := r.shafts["a"].State().Drive; d.Kind == physics.ByPosition {
				t.Fatalf("a was sent to a position: %+v", d)
			}
		}
		r.staysStill(time.Second)
	})
}

func TestLineFaultsCostSamplesAndNothingElse(t *testing.T) {
	for name, c := range map[string]struct {
		faults emulate.LineFaults
		unseen bool
	}{
		"corrupt": {faults: emulate.LineFaults{Corrupt: 0.03}},
		"short":   {faults: emulate.LineFaults{Drop: 0.03}},
		"garbled": {faults: emulate.LineFaults{Garble: 0.02}},
		"noise":   {faults: emulate.LineFaults{Noise: 0.3}},
		"echo":    {emulate.LineFaults{Echo: true}, true},
		"split":   {emulate.LineFaults{Split: 3 * ms, Echo: true}, true},
		"slow":    {emulate.LineFaults{Delay: 16 * ms}, true},
	} {
		t.Run(name, func(t *testing.T) {
			everyProtocol(t, []Mode{Velocity, Position}, func(t *testing.T, config Config) {
				r := newRig(t, config)
				r.line.SetFaults(c.faults)
				r.start().within(5*time.Second, "it connects", func() bool { return r.state("a") != joint.State{} || r.health().State == device.OK })
				r.move()
				r.each = func() {
					position, _ := r.truth("a")
					near(t, "a", r.state("a").Position, position, 0.8) // 250 ms of travel
					if c.unseen && r.health().State != device.OK {
						t.Fatal(r.health())
					}
				}
				r.run(5 * time.Second)
				uncounted := 0.0
				if c.faults.Garble > 0 && len(r.losses) > 0 { // it can wipe the sketch's gains, which costs a reset
					r.losses = slices.DeleteFunc(r.losses, func(loss string) bool { return strings.Contains(loss, "the sketch's gains") })
					uncounted = 0.3
				}
				r.neverLost()
				r.halt()
				r.within(150*ms, "the motors stop", r.still)
				r.line.SetFaults(emulate.LineFaults{})
				r.run(1200 * ms)
				position, _ := r.truth("a")
				near(t, "a at rest", r.state("a").Position, position, 0.01+uncounted)
				r.await(device.OK, "", 0)
			})
		})
	}
}

// With every reply later than the timeout, each arrives while the next request waits.
func TestALateReplyIsNeverCreditedToTheNextRequest(t *testing.T) {
	for _, delay := range []time.Duration{60 * ms, 75 * ms, 120 * ms, 170 * ms, 230 * ms} {
		everyProtocol(t, []Mode{Passive}, func(t *testing.T, c Config) {
			r := newRig(t, c)
			limp, err := OpenLimp(r.env, "bus", c)
			if err != nil {
				t.Fatal(err)
			}
			d, fresh := limp.device, 0
			for i := range 30 {
				if r.line.SetFaults(emulate.LineFaults{}); i < 20 {
					r.line.SetFaults(emulate.LineFaults{Delay: delay})
				}
				r.shafts["a"].MoveTo(float64(i) / 10)
				if d.controller.Read(d.readings) == nil {
					fresh++
					near(t, "a", protocol.Angle(d.setup.Joints[0].Joint, float64(d.readings[0].Count)), float64(i)/10, 0.01)
				}
			}
			if fresh < 3 {
				t.Fatalf("only %d reads worked once the line had healed", fresh)
			}
		})
	}
}

func TestABadEncoderIsStoppedAndNamedBeforeItRunsAway(t *testing.T) {
	for fault, text := range map[physics.EncoderFault]string{physics.EncoderReversed: "b turns against its command", physics.EncoderDead: "b is driven but its encoder does not count"} {
		t.Run(string(fault), func(t *testing.T) {
			everyProtocol(t, []Mode{Velocity}, func(t *testing.T, c Config) {
				r := running(t, c)
				r.shafts["b"].SetEncoder(fault)
				r.commands["a"], r.commands["b"] = joint.Command{Move: true, Velocity: 2}, joint.Command{Move: true, Velocity: 2}
				limit := 400 * ms
				if c.Protocol == "arduino" && fault == physics.EncoderDead {
					limit = 1600 * ms // its loop takes 1.4 s to reach full power at this speed
				}
				r.await(device.Lost, text, limit)
				r.stops(20 * ms)
				r.shafts["b"].SetEncoder(physics.EncoderSound)
				r.halt()
				r.run(8 * time.Second)
				if healed := r.health().State == device.OK; healed != (fault == physics.EncoderDead) {
					t.Fatalf("afterwards: %+v", r.health())
				}
			})
		})
	}
}

func TestHardReversalsAndCreepingAreNotTakenForABadEncoder(t *testing.T) {
	everyProtocol(t, []Mode{Velocity}, func(t *testing.T, c Config) {
		r := running(t, c)
		for i, lasts := range []time.Duration{500, 30, 60, 100, 150, 200, 40, 40, 40, 40, 300} {
			r.commands["a"] = joint.Command{Move: true, Velocity: float64(5 - i%2*10)}
			r.run(lasts * ms)
		}
		r.commands["a"] = joint.Command{Move: true, Velocity: 0.02}
		r.run(30 * time.Second)
		r.neverLost()
	})
}

func TestAMissingControllerIsLostAndJoinsWhenItAppears(t *testing.T) {
	everyProtocol(t, []Mode{Velocity}, func(t *testing.T, c Config) {
		r := newRig(t, c)
		r.line.SetBaud(1234)
		r.start().await(device.Lost, " baud: check", 6*time.Second)
		r.line.SetBaud(0)
		r.await(device.OK, "", 8*time.Second)
		r.move()
	})
}

func TestTheSystemsDoNotAllocate(t *testing.T) {
	r := running(t, pair("roboclaw", Velocity)).move()
	if n := alloctest.Count(50, func() { r.world.Step(r.clock.Now()) }); n != 0 {
		t.Fatalf("%v allocations in 50 ticks", n)
	}
}
