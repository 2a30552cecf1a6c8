package motor

import (
	"math"
	"reflect"
	"testing"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

func TestBadConfigsNameTheKeyAndTheFix(t *testing.T) {
	a := func(protocol string, mode Mode, change func(*Joint)) Config {
		return with(pair(protocol, mode), "a", change)
	}
	section := func(change func(*Config)) Config {
		c := pair("dynamixel", Position)
		change(&c)
		return c
	}
	unguarded := pair("feetech", Velocity)
	unguarded.AllowNoWatchdog = false
	for text, c := range map[string]Config{
		`protocol: there is no protocol "odrive": use one of roboclaw,`: section(func(c *Config) { c.Protocol = "odrive" }),
		"port: no port":                            section(func(c *Config) { c.Port = "" }),
		"baud: a cycle of 2 joints × 75 bytes":     section(func(c *Config) { c.Baud = 9600 }),
		"rate: NaN":                                section(func(c *Config) { c.Rate = math.NaN() }),
		"watchdog: 5ms":                            section(func(c *Config) { c.Watchdog = 5 * ms }),
		"joints: no joints":                        section(func(c *Config) { c.Joints = nil }),
		"joints.a.mode: feetech has no watchdog":   unguarded,
		"joints.a.mode: roboclaw has no position":  pair("roboclaw", Position),
		"joints.b.mode: the sketch drives both":    a("arduino", Velocity, func(j *Joint) { j.Mode = Passive }),
		"joints.b.id: a has id 2 too":              a("feetech", Position, func(j *Joint) { j.ID = 2 }),
		"joints.a.id: roboclaw has no id 3":        a("roboclaw", Velocity, func(j *Joint) { j.ID = 3 }),
		"joints.a.address: roboclaw has no":        a("roboclaw", Velocity, func(j *Joint) { j.Address = 80 }),
		"joints.a.address: feetech has no":         a("feetech", Position, func(j *Joint) { j.Address = 1 }),
		"joints.a.counts_per_turn: the encoder's":  a("roboclaw", Velocity, func(j *Joint) { j.CountsPerTurn = 0 }),
		"joints.a.counts_per_turn: -5":             a("roboclaw", Velocity, func(j *Joint) { j.CountsPerTurn = -5 }),
		"joints.a.full_speed: a duty wheel":        a("arduino", Duty, func(j *Joint) { j.FullSpeed = 0 }),
		"joints.a.max_torque: roboclaw cannot":     a("roboclaw", Velocity, func(j *Joint) { j.MaxTorque = 0.5 }),
		"joints.a.max_torque: 50 is not a share":   a("feetech", Position, func(j *Joint) { j.MaxTorque = 50 }),
		"joints.a.max: 90 is more than two turns":  a("feetech", Position, func(j *Joint) { j.Max = new(90.0) }),
		"joints.a.max: 3 is beyond the servo's":    a("feetech", Position, func(j *Joint) { j.Max, j.Offset = new(3.0), 1 }),
		"joints.a.min: 1 is not below max":         a("feetech", Position, func(j *Joint) { j.Min, j.Max = new(1.0), new(-1.0) }),
		"joints.a.min: a velocity joint is never":  a("roboclaw", Velocity, func(j *Joint) { j.Min = new(0.0) }),
		"joints.a.follows: a joint cannot follow":  a("feetech", Position, func(j *Joint) { j.Follows = "a" }),
		"joints.a.follows: a passive joint is nev": a("feetech", Passive, func(j *Joint) { j.Follows = "b" }),
	} {
		_, _, err := Drivers(protocol.WithReleased(nil)).prepare("bus", c)
		wantError(t, err, "motors.bus."+text)
	}
}

func TestResolvingTwiceChangesNothing(t *testing.T) {
	everyProtocol(t, drivenModes, func(t *testing.T, c Config) {
		report := func(key, problem string) { t.Error(key, problem) }
		once := c.Resolve(nil, report)
		if twice := once.Resolve(nil, report); !reflect.DeepEqual(once, twice) {
			t.Fatalf("%+v became %+v", once, twice)
		}
	})
}
