package motor

import (
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
)

// killed leaves the motors as a robot that was killed at speed would.
func killed(t *testing.T, c Config) *rig {
	c.Watchdog = 2 * time.Second
	r := running(t, c).move()
	r.line.Unplug()
	r.supervisor.Stop(time.Second)
	if _ = r.line.Replug(); !r.driven() {
		t.Fatal("nothing is left to stop")
	}
	return r
}

func TestStopStopsWhatAKilledRobotLeftRunning(t *testing.T) {
	everyProtocol(t, drivenModes, func(t *testing.T, c Config) {
		r := killed(t, c)
		if err := Stop(r.env, "bus", c); err != nil {
			t.Fatal(err)
		}
		r.stops(20 * ms)
	})
}

func TestStopGoesByTheServosRealMode(t *testing.T) {
	everyServo(t, Velocity, func(t *testing.T, c Config) {
		r := killed(t, c)
		other := pair(c.Protocol, Position)
		other.Joints["0"] = Joint{ID: 9}
		wantError(t, Stop(r.env, "bus", other), "servo 9 (0): no reply")
		r.stops(0)
	})
}

func TestStopTurnsNoTorqueOn(t *testing.T) {
	everyServo(t, Position, func(t *testing.T, c Config) {
		r := newRig(t, c)
		if err := Stop(r.env, "bus", c); err != nil || r.shafts["a"].State().Drive.Kind != physics.Released {
			t.Fatal(err, r.shafts["a"].State())
		}
	})
}

func TestReleaseGoesOnPastAMissingServo(t *testing.T) {
	everyServo(t, Position, func(t *testing.T, c Config) {
		r := killed(t, c)
		r.device.(emulate.Chain)[0] = emulate.Chain{}
		wantError(t, Release(r.env, "bus", c), "motors.bus.joints.a: no reply")
		if kind := r.shafts["b"].State().Drive.Kind; kind != physics.Released {
			t.Fatalf("b is held by %s", kind)
		}
	})
}

func TestLimpJointsFollowTheHand(t *testing.T) {
	everyServo(t, Position, func(t *testing.T, c Config) {
		r := killed(t, with(c, "b", func(j *Joint) { j.Offset = 0.25 }))
		limp, err := OpenLimp(r.env, "bus", c)
		if err != nil {
			t.Fatal(err)
		}
		defer limp.Close()
		r.run(200 * ms) // it coasts to rest
		r.shafts["b"].MoveTo(1)
		r.run(time.Second)
		positions, err := limp.Positions()
		if err != nil {
			t.Fatal(err)
		}
		near(t, "b", positions["b"], -1.25, 0.002)
	})
}

func TestProbeFindsEachProtocolAtItsBaudRateAndChangesNothing(t *testing.T) {
	for _, want := range []Found{
		{Protocol: "roboclaw", Baud: 38400, Address: 0x80, ID: 1, Model: "USB Roboclaw 2x7a v4.1.34"},
		{Protocol: "dynamixel", Baud: 115200, ID: 1, Model: "XM430-W210"},
		{Protocol: "feetech", Baud: 500_000, ID: 1, Model: "STS3215"},
		{Protocol: "arduino", Baud: 57600, ID: 1, Model: "ros_arduino_bridge"},
	} {
		r := newRig(t, pair(want.Protocol, Velocity))
		r.line.SetBaud(want.Baud)
		r.line.SetFaults(emulate.LineFaults{Echo: true})
		settings := func() (table []byte) {
			if _, isServo := r.device.(emulate.Chain); isServo {
				for address := range byte(56) {
					table = append(table, r.servo(0).Register(address))
				}
			}
			return table
		}
		before := settings()
		found, err := Probe(r.env, "port", Protocols(), nil)
		second := want
		second.ID = 2
		if err != nil || !slices.Equal(found, []Found{want, second}) {
			t.Fatalf("%s: found %v, %v", want.Protocol, found, err)
		}
		if r.driven() || !slices.Equal(before, settings()) {
			t.Fatalf("%s was changed", want.Protocol)
		}
		if want.Protocol == "arduino" && slices.ContainsFunc(r.written, func(b []byte) bool { return string(b) != "b\r" }) {
			t.Fatalf("the sketch was sent %q", r.written)
		}
	}
}

func TestSetIDLastsAndRefusesMistakes(t *testing.T) {
	everyServo(t, Position, func(t *testing.T, c Config) {
		r := newRig(t, c)
		first := Found{Protocol: c.Protocol, Baud: 1_000_000, ID: 1}
		wantError(t, SetID(r.env, "port", first, 2), "already has id 2")
		wantError(t, SetID(r.env, "port", first, 254), "has no id 254")
		if err := SetID(r.env, "port", first, 7); err != nil {
			t.Fatal(err)
		}
		r.line.Reset()
		with(r.config, "a", func(j *Joint) { j.ID = 7 })
		r.ready().supervisor.Stop(time.Second)
		wantError(t, SetID(r.env, "port", first, 8), "servo 1: no reply")
		first.ID = 7
		wantError(t, SetID(r.env, "port", first, 8), "has its torque on")
	})
}
