package motor

import (
	"cmp"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

// dither reverses the wheels on most ticks, as a line follower does.
func (r *rig) dither(seed uint64) {
	random, speed := rand.New(rand.NewPCG(seed, 0)), 3.0
	r.each = func() {
		if random.IntN(5) > 0 {
			speed = -speed
		}
		for key := range r.config.Joints {
			r.commands[key] = joint.Command{Move: true, Velocity: speed}
		}
	}
}

func TestQuickReversalsAreNoRunaway(t *testing.T) {
	everyProtocol(t, []Mode{Velocity}, func(t *testing.T, c Config) {
		r := running(t, c)
		r.dither(1)
		r.run(time.Minute)
		r.neverLost()
	})
}

func TestARunawayIsFoundAmidQuickReversals(t *testing.T) {
	everyProtocol(t, []Mode{Velocity}, func(t *testing.T, c Config) {
		for seed := range uint64(20) {
			r := running(t, c)
			r.shafts["a"].SetEncoder(physics.EncoderReversed)
			r.dither(seed)
			r.neverRunsAway("a")
		}
	})
}

func TestARunawayIsFoundWhenTheCommandTakesItsSign(t *testing.T) {
	everyProtocol(t, []Mode{Velocity}, func(t *testing.T, c Config) {
		for first := tick; first <= 200*ms; first += tick {
			r := running(t, c)
			r.shafts["a"].SetEncoder(physics.EncoderReversed)
			r.commands["a"] = joint.Command{Move: true, Velocity: -3}
			r.run(first)
			r.commands["a"] = joint.Command{Move: true, Velocity: 3}
			r.neverRunsAway("a")
		}
	})
}

// heavy gives every motor the widest dead band and the most inertia that its kind has.
func (r *rig) heavy() *rig {
	m := physics.Mechanics{DeadBand: 0.15, Inertia: 150 * ms, Backlash: 0.035, EncoderOnMotor: true}
	if r.config.Protocol == "arduino" {
		m.DeadBand = 130.0 / 255
	}
	for _, s := range r.shafts {
		s.SetMechanics(m)
	}
	return r
}

func TestHeavyWheelsAreNeverStoppedWhateverTheyAreAsked(t *testing.T) {
	for _, protocol := range []string{"roboclaw", "arduino"} {
		r := newRig(t, pair(protocol, Velocity)).heavy().ready()
		random := rand.New(rand.NewPCG(1, 0))
		for range 300 { // in steps, with no ramp between them
			for _, key := range r.config.Keys() {
				most := []float64{0, 0.5, 2, 15}[random.IntN(4)]
				r.commands[key] = joint.Command{Move: true, Velocity: most * (2*random.Float64() - 1)}
			}
			r.run(time.Duration(random.IntN(1500)) * ms)
		}
		r.neverLost()
	}
}

func TestAWheelMayCreepAcrossItsDeadBandAndBack(t *testing.T) {
	r := newRig(t, pair("arduino", Velocity))
	r.shafts["a"].SetMechanics(physics.Mechanics{DeadBand: 0.6})
	r.ready().commands["b"] = joint.Command{Move: true, Velocity: 3} // so that the loops are never cleared
	for _, speed := range []float64{0.7, -0.7, 0.7} {
		r.commands["a"] = joint.Command{Move: true, Velocity: speed}
		r.run(8 * time.Second)
		_, got := r.truth("a")
		near(t, "a's speed", got, speed, 0.4)
	}
	r.neverLost()
}

// By then its power is high, so it far outruns its command for a moment.
func TestAWheelThatComesFreeInTimeIsNoRunaway(t *testing.T) {
	for _, inertia := range []time.Duration{10 * ms, 60 * ms, 150 * ms} {
		for held := 100 * ms; held <= 1400*ms; held += 100 * ms {
			for _, hold := range []func(s *physics.Shaft, on bool){
				(*physics.Shaft).Stall,
				func(s *physics.Shaft, on bool) {
					s.SetEncoder(map[bool]physics.EncoderFault{true: physics.EncoderDead}[on])
				},
			} {
				r := newRig(t, pair("arduino", Velocity))
				r.shafts["a"].SetMechanics(physics.Mechanics{DeadBand: 0.2, Inertia: inertia})
				hold(r.shafts["a"], true)
				r.ready().commands["a"] = joint.Command{Move: true, Velocity: 2}
				r.run(held)
				hold(r.shafts["a"], false)
				if r.run(2 * time.Second); len(r.losses) > 0 {
					t.Errorf("with an inertia of %v, held for %v: %q", inertia, held, r.losses)
				}
			}
		}
	}
}

func TestTheKeysOfTheWatchAndTheGainsSetWhenAWheelIsStopped(t *testing.T) {
	arduino := func() Config { return pair("arduino", Velocity) }
	changed := func(c Config, change func(*Config)) Config {
		change(&c)
		return c
	}
	for name, c := range map[string]struct {
		config Config
		fault  physics.EncoderFault
		speed  float64
		want   time.Duration
	}{
		"stock gains":  {arduino(), physics.EncoderDead, 2, 1500 * ms}, // 6 in 255 a frame
		"strong gains": {withSettings(t, arduino(), "{gains: {kp: 40}}"), physics.EncoderDead, 2, 800 * ms},
		"only ki acts": {withSettings(t, arduino(), "{gains: {ki: 5}}"), physics.EncoderDead, 0.1, 2700 * ms},
		"stall_power":  {changed(arduino(), func(c *Config) { c.StallPower = 0.5 }), physics.EncoderDead, 2, 800 * ms},
		"stall_time":   {changed(pair("roboclaw", Velocity), func(c *Config) { c.StallTime = time.Second }), physics.EncoderDead, 2, time.Second},
		"runaway_time": {changed(pair("roboclaw", Velocity), func(c *Config) { c.RunawayTime = time.Second }), physics.EncoderReversed, 2, 1050 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			r := running(t, c.config)
			r.shafts["a"].SetEncoder(c.fault)
			r.commands["a"] = joint.Command{Move: true, Velocity: c.speed}
			began, power := r.clock.Now(), 0.0
			r.each = func() { power = max(power, r.shafts["a"].State().Drive.Duty) }
			r.await(device.Lost, "so the motors were stopped", 5*time.Second)
			near(t, "the seconds until the stop", (r.clock.Now() - began).Seconds(), c.want.Seconds(), 0.1)
			near(t, "the power reached", power, cmp.Or(c.config.StallPower, 1), 0.1)
		})
	}
}

// A zero for one wheel leaves its power as it is, and a dead encoder never lowers it.
func TestAWheelWithADeadEncoderDoesNotRunOnWhileItIsAskedToStand(t *testing.T) {
	for drivenFor := 50 * ms; drivenFor <= 500*ms; drivenFor += 50 * ms {
		for _, stand := range []float64{0, 0.2} {
			r := running(t, pair("arduino", Velocity)).move()
			r.shafts["a"].SetEncoder(physics.EncoderDead)
			r.commands["a"] = joint.Command{Move: true, Velocity: 8}
			r.run(drivenFor)
			r.commands["a"] = joint.Command{Move: true, Velocity: stand}
			r.run(600 * ms)
			if _, speed := r.truth("a"); speed != 0 {
				t.Errorf("driven for %v and then asked for %g rad/s, it turns at %.1f", drivenFor, stand, speed)
			}
		}
	}
}

// No move is long enough to reach full power, but each goes beyond any dead band.
func TestADeadEncoderIsNamedInShortMovesToo(t *testing.T) {
	for name, between := range map[string]joint.Command{"stop and go": {}, "back and forth": {Move: true, Velocity: -4}} {
		r := running(t, pair("arduino", Velocity))
		r.shafts["a"].SetEncoder(physics.EncoderDead)
		r.commands["a"] = joint.Command{Move: true, Velocity: 2}
		r.run(1200 * ms)
		for range 2 {
			r.commands["a"] = between
			r.run(1100 * ms)
			r.commands["a"] = joint.Command{Move: true, Velocity: 2 - between.Velocity/2}
			r.run(1100 * ms)
		}
		if len(r.losses) == 0 || !strings.Contains(r.losses[0], "a is driven but its encoder does not count") {
			t.Errorf("%s: it was lost for %q", name, r.losses)
		}
	}
}

// neverRunsAway checks that a wheel with a reversed encoder is named, and is
// not driven for long once it is fast.
func (r *rig) neverRunsAway(key string) {
	r.t.Helper()
	r.within(5*time.Second, "it speeds up", func() bool {
		return len(r.losses) > 0 || math.Abs(r.shafts[key].State().Velocity) > 10
	})
	r.await(device.Lost, "counts backwards", 300*ms)
	r.stops(20 * ms)
}
