package motor

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/types/device"
)

// lookalikes is parts that answer in a protocol's framing and have other
// registers, each with the first bytes of its table.
var lookalikes = []struct {
	protocol, name string
	identity       []byte
}{
	{"feetech", "HLS model 10.27", []byte{3, 43, 0, 10, 27}},
	{"feetech", "SCS0009", []byte{0, 5, 1, 5, 4}},
	{"feetech", "SCS model 9.15", []byte{2, 20, 1, 9, 15}},
	{"feetech", "Dynamixel AX-12 on Protocol 1.0", []byte{12, 0, 24, 1, 1, 250}},
	{"feetech", "an unknown model whose table starts 24 04 00 00 00", []byte{0x24, 4, 0, 0, 0}},
	{"dynamixel", "XL-320", []byte{0x5E, 1}},
	{"dynamixel", "model 2020", []byte{0xE4, 7}},
}

// toldToChange reports whether a servo has been sent anything but a ping or a read.
func (r *rig) toldToChange(id byte) bool {
	return slices.ContainsFunc(r.written, func(p []byte) bool {
		to, instruction, size, entries := p[2], p[4], 0, []byte(nil)
		if r.config.Protocol == "dynamixel" {
			if to, instruction = p[4], p[7]; instruction == 0x83 {
				size, entries = int(p[10]), p[12:len(p)-2]
			}
		} else if instruction == 0x83 {
			size, entries = int(p[6]), p[7:len(p)-1]
		}
		for entry := range slices.Chunk(entries, size+1) {
			if entry[0] == id {
				return true
			}
		}
		return to == id && instruction != 1 && instruction != 2
	})
}

func TestAPartWithOtherRegistersIsNamedAndNeverWrittenTo(t *testing.T) {
	commands := map[string]func(r *rig) string{
		"run": func(r *rig) string {
			r.start().await(device.Lost, "", time.Second)
			r.run(time.Second)
			r.supervisor.Stop(time.Second)
			return r.health().Error
		},
		"stop": func(r *rig) string { return errorText(Stop(r.env, "bus", r.config)) },
		"stop with a wrong id": func(r *rig) string {
			c := with(pair(r.config.Protocol, Position), "a", func(j *Joint) { j.ID = 999 })
			wantError(r.t, Stop(r.env, "bus", c), "has no id")
			return errorText(Stop(r.env, "bus", r.config))
		},
		"release": func(r *rig) string { return errorText(Release(r.env, "bus", r.config)) },
		"calibrate": func(r *rig) string {
			_, err := OpenLimp(r.env, "bus", r.config)
			return errorText(err)
		},
		"set-id": func(r *rig) string {
			return errorText(SetID(r.env, "port", Found{Protocol: r.config.Protocol, Baud: 1_000_000, ID: 1}, 7))
		},
		"scan": func(r *rig) string {
			only := slices.DeleteFunc(Protocols(), func(p Protocol) bool { return p.Spec().Name != r.config.Protocol })
			found, err := Probe(r.env, "port", only, nil)
			if err != nil || len(found) != 2 || !strings.HasSuffix(found[0].Model, "(not supported)") {
				r.t.Fatal(found, err)
			}
			return found[0].Model
		},
	}
	for _, part := range lookalikes {
		for name, command := range commands {
			t.Run(part.name+"/"+name, func(t *testing.T) {
				for _, mode := range []Mode{Position, Velocity, Duty, Passive} {
					r := newRig(t, pair(part.protocol, mode))
					r.servo(0).SetRegisters(0, part.identity...)
					if said := command(r); !strings.Contains(said, part.name) {
						t.Errorf("%s: said %q", mode, said)
					}
					if r.toldToChange(1) {
						t.Errorf("%s: it was written to", mode)
					}
				}
			})
		}
	}
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func TestModelsWithTheSameRegistersAreDrivenAndReleased(t *testing.T) {
	for _, part := range []struct {
		protocol, name string
		identity       []byte
	}{
		{"dynamixel", "MX-28", []byte{30, 0}}, {"dynamixel", "MX-64", []byte{0x37, 1}}, {"dynamixel", "MX-106", []byte{0x41, 1}},
		{"feetech", "STS3250", []byte{3, 10, 0, 9, 11}}, {"feetech", "SM8512BL", []byte{2, 54, 0, 8, 44}},
	} {
		t.Run(part.name, func(t *testing.T) {
			r := newRig(t, pair(part.protocol, Position))
			r.servo(0).SetRegisters(0, part.identity...)
			r.ready().move().supervisor.Stop(time.Second)
			if err := Release(r.env, "bus", r.config); err != nil || r.shafts["a"].State().Drive.Kind != physics.Released {
				t.Fatal(err, r.shafts["a"].State())
			}
			if found, _ := Probe(r.env, "port", Protocols(), nil); len(found) == 0 || found[0].Model != part.name {
				t.Fatal(found)
			}
		})
	}
}

func TestAStopReachesEveryWheelThatCanHear(t *testing.T) {
	for name, c := range map[string]struct {
		fault func(*rig)
		text  string
		limit time.Duration
	}{
		"past a part with other registers": {func(r *rig) { r.servo(0).SetRegisters(0, 12, 0, 24, 1, 1) }, "servo 1 (a): it identifies as", 10 * ms},
		"past a dead servo":                {func(r *rig) { r.device.(emulate.Chain)[0] = emulate.Chain{} }, "servo 1 (a): no reply", 60 * ms},
		"though no reply gets back":        {func(r *rig) { r.line.SetFaults(emulate.LineFaults{Mute: true}) }, "from any servo", 110 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			for _, config := range []Config{pair("feetech", Velocity), pair("feetech", Duty), pair("dynamixel", Velocity), pair("dynamixel", Duty)} {
				r := killed(t, config)
				c.fault(r)
				began, stoppedAt := r.clock.Now(), time.Duration(0)
				r.afterWrite = func(now time.Duration) {
					if stoppedAt == 0 && !r.shafts["b"].State().Driven {
						stoppedAt = now
					}
				}
				wantError(t, Stop(r.env, "bus", config), c.text)
				if stoppedAt == 0 || stoppedAt-began > c.limit {
					t.Errorf("%s: b was stopped at %v, from %v", config.Protocol, stoppedAt, began)
				}
			}
		})
	}
}

func TestSilentWheelsDoNotWaitForEachOtherToBeStopped(t *testing.T) {
	for _, c := range []Config{pair("feetech", Velocity), pair("feetech", Duty), pair("dynamixel", Velocity)} {
		for i, key := range []string{"c", "d"} {
			j := c.Joints["a"]
			j.ID = 3 + i
			c.Joints[key] = j
		}
		c.ReplyTimeout, c.Watchdog = 200*ms, 2*time.Second
		r := killed(t, c)
		r.line.SetFaults(emulate.LineFaults{Mute: true})
		began, stoppedAt := r.clock.Now(), time.Duration(0)
		r.afterWrite = func(now time.Duration) {
			if stoppedAt == 0 && !r.driven() {
				stoppedAt = now
			}
		}
		wantError(t, Stop(r.env, "bus", c), "from any servo")
		if stoppedAt == 0 || stoppedAt-began > c.ReplyTimeout+30*ms {
			t.Errorf("%s: the last wheel was stopped at %v, from %v", c.Protocol, stoppedAt, began)
		}
	}
}

func sixServos(c Config) Config {
	for i, key := range []string{"c", "d", "e", "f"} {
		c.Joints[key] = Joint{ID: 3 + i, Mode: Position}
	}
	return c
}

var namesAServo = regexp.MustCompile(`servo \d`)

func TestLateRepliesAreNotBlamedOnOneServo(t *testing.T) {
	everyServo(t, Position, func(t *testing.T, c Config) {
		c.Watchdog = 2 * time.Second
		r, complaints := running(t, sixServos(c)), 0
		r.each = func() {
			if said := r.health().Error; namesAServo.MatchString(said) {
				t.Fatal(said)
			} else if said != "" {
				complaints++
			}
		}
		random := rand.New(rand.NewPCG(1, 1))
		for range 40 { // a busy computer holds up all replies, now and then
			r.line.SetFaults(emulate.LineFaults{Delay: time.Duration(55+random.IntN(100)) * ms})
			r.run(time.Duration(20+random.IntN(400)) * ms)
			r.line.SetFaults(emulate.LineFaults{})
			r.run(time.Duration(200+random.IntN(600)) * ms)
		}
		if complaints == 0 || len(r.losses) == 0 {
			t.Fatal("no reply was late enough")
		}
	})
}

func TestADeadServoIsNamedWhereverItIsInTheChain(t *testing.T) {
	everyServo(t, Position, func(t *testing.T, c Config) {
		for i, name := range []string{"servo 1 (a)", "servo 2 (b)", "servo 3 (c)", "servo 4 (d)", "servo 5 (e)", "servo 6 (f)"} {
			r := running(t, sixServos(c))
			r.device.(emulate.Chain)[i] = emulate.Chain{}
			r.await(device.Lost, "", 400*ms)
			r.run(2 * time.Second)
			for _, said := range r.losses {
				if !strings.Contains(said, name+": no reply") || strings.Count(said, "): ") != 1 {
					t.Errorf("%s is dead: %s", name, said)
				}
			}
		}
	})
}
