package motor

import (
	"bytes"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

// limits is a servo's acceleration, speed and torque limits, and a Dynamixel's watchdog.
func (r *rig) limits(i int) (values []byte) {
	for _, address := range map[string][]byte{"feetech": {41, 46, 47, 48, 49}, "dynamixel": {98, 100, 101, 108, 112, 113}}[r.config.Protocol] {
		values = append(values, r.servo(i).Register(address))
	}
	return values
}

func weakened(c Config) Config { return with(c, "a", func(j *Joint) { j.MaxTorque = 0.3 }) }

func TestAShutdownLeavesAServosLimitsAsTheyWereFound(t *testing.T) {
	for _, mode := range []Mode{Position, Velocity} {
		everyServo(t, mode, func(t *testing.T, c Config) {
			r := newRig(t, weakened(c))
			if c.Protocol == "feetech" && mode == Position {
				r.servo(1).SetRegisters(41, 20, 0, 0, 0, 0, 0xBC, 2, 0x20, 3)
			} else if mode == Position {
				r.servo(1).SetRegisters(108, 5, 0, 0, 0, 90)
			}
			found := [][]byte{r.limits(0), r.limits(1)}
			r.ready().move()
			if bytes.Equal(r.limits(0), found[0]) {
				t.Fatal("the run changed no limit")
			}
			r.supervisor.Stop(2 * time.Second)
			r.stops(0)
			for i := range found {
				if !bytes.Equal(r.limits(i), found[i]) {
					t.Errorf("%s servo %d was found with %v and left with %v", mode, i+1, found[i], r.limits(i))
				}
			}
		})
	}
}

func TestAServoThatSagsUnderItsLoadGetsItsLimitsBack(t *testing.T) {
	everyServo(t, Position, func(t *testing.T, c Config) {
		r := newRig(t, with(c, "a", func(j *Joint) { j.MaxSpeed = 2 }))
		found := r.limits(0)
		r.ready().shafts["a"].Stall(true) // so that it stays where it sags to
		r.afterWrite = func(time.Duration) { r.shafts["a"].MoveTo(r.shafts["a"].State().Drive.Position - 30*radiansPerCount) }
		r.run(200 * ms)
		r.supervisor.Stop(2 * time.Second)
		if left := r.limits(0); !bytes.Equal(left, found) {
			t.Fatalf("found with %v and left with %v", found, left)
		}
	})
}

func TestLimitsLeftByAKilledRunAreGoneAfterTheNextShutdown(t *testing.T) {
	everyServo(t, Position, func(t *testing.T, c Config) {
		r := newRig(t, weakened(c))
		fresh := r.limits(0)
		r.ready().run(100 * ms)
		r.line.Unplug()
		r.supervisor.Stop(time.Second)
		_ = r.line.Replug()
		r.ready().supervisor.Stop(2 * time.Second)
		if left := r.limits(0); !bytes.Equal(left[1:], fresh[1:]) { // all but a Feetech's acceleration
			t.Fatalf("left with %v, and %v at power-on", left, fresh)
		}
	})
}

func TestATorqueLimitStaysWhileItIsNeeded(t *testing.T) {
	for name, cause := range map[string]func(*rig){
		"on a gripper that presses as hard as it may": func(r *rig) {
			r.shafts["a"].Stall(true)
			r.commands["a"] = joint.Command{Move: true, Position: 0.02}
			r.run(300 * ms)
			r.supervisor.Stop(2 * time.Second)
		},
		"when the port is lost and the robot runs on": func(r *rig) {
			r.servo(1).Reset(r.clock.Now())
			r.await(device.Lost, "restarted", time.Second)
			r.await(device.OK, "", time.Second)
		},
	} {
		t.Run(name, func(t *testing.T) {
			everyServo(t, Position, func(t *testing.T, c Config) {
				r := running(t, weakened(c))
				address := map[string]byte{"feetech": 49, "dynamixel": 101}[c.Protocol]
				check := func(time.Duration) {
					if high := r.servo(0).Register(address); high != 1 {
						t.Errorf("the limit's high byte went to %d", high)
					}
				}
				r.afterWrite = check
				cause(r)
				check(0)
			})
		})
	}
}

func TestAStopTurnsNoLimpWheelsTorqueOn(t *testing.T) {
	for _, mode := range wheelModes {
		everyServo(t, mode, func(t *testing.T, c Config) {
			r := newRig(t, c)
			if c.Protocol == "feetech" {
				r.servo(0).SetRegisters(33, map[Mode]byte{Velocity: 1, Duty: 2}[mode])
			} else {
				r.servo(0).SetRegisters(10, 8, map[Mode]byte{Velocity: 1, Duty: 16}[mode]) // a goal turns its torque on
			}
			if err := Stop(r.env, "bus", c); err != nil || r.shafts["a"].State().Drive.Kind != physics.Released || r.toldToChange(1) {
				t.Fatal(err, r.shafts["a"].State())
			}
		})
	}
}

func TestNoTorqueComesOnUnlessEveryServoCanBeDriven(t *testing.T) {
	everyServo(t, Position, func(t *testing.T, c Config) {
		r := newRig(t, c)
		r.servo(1).SetRegisters(map[string]byte{"dynamixel": 48, "feetech": 11}[c.Protocol], 0, 4)
		r.start().await(device.Lost, "servo 2 (b): it stands at 2048, outside the limits", time.Second)
		if kind := r.shafts["a"].State().Drive.Kind; kind != physics.Released {
			t.Fatalf("a is held by %s", kind)
		}
	})
}

func TestAnArmsStoredSettingsAreNeverRewritten(t *testing.T) {
	for name, c := range map[string]struct {
		protocol string
		settings []byte // an address, then values
	}{
		"an STS3215 from the factory": {"feetech", []byte{85, 50}},
		"multi-turn feedback":         {"feetech", []byte{18, 28}},
		"extended position mode":      {"dynamixel", []byte{11, 4}},
		"current-based position mode": {"dynamixel", []byte{11, 5}},
		"profiles in milliseconds":    {"dynamixel", []byte{10, 4}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, pair(c.protocol, Position))
			r.servo(0).SetRegisters(c.settings[0], c.settings[1:]...)
			stored := func() (table []byte) {
				for address := range byte(87) {
					if c.protocol == "dynamixel" && address < 64 || c.protocol == "feetech" && (address < 40 || address >= 80) {
						table = append(table, r.servo(0).Register(address))
					}
				}
				return table
			}
			before := stored()
			if r.ready().move(); !bytes.Equal(stored(), before) {
				t.Fatalf("found %v\nleft  %v", before, stored())
			}
		})
	}
}
