package wiretest_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/robot/wiretest"
)

// lab is a robot whose traffic is being captured.
type lab struct {
	*robot.Robot
	t     *testing.T
	clock clock.Clock
	rig   *sim.Rig // nil if the test has made the buses
}

func virtualClock(t *testing.T) *clock.Virtual {
	c := clock.NewVirtual()
	t.Cleanup(c.Close)
	return c
}

var quiet = []string{"mqtt.broker=off", "api.listen=off", "record.min_free=0"}

// simulate starts one of the example robots, without its camera, against emulators.
func simulate(t *testing.T, c clock.Clock, name string, overrides ...string) *lab {
	t.Helper()
	l := &lab{t: t, clock: c}
	config, err := robot.Load("../../configs/"+name+".yaml", robot.Extensions{}, slices.Concat(quiet, []string{"cameras=null"}, overrides)...)
	l.must(err)
	l.rig, err = sim.New(config, sim.Options{Clock: c})
	l.must(err)
	t.Cleanup(l.rig.Close)
	return l.start(config, l.rig)
}

// build starts a robot with drivers of the test's own, on its own buses.
func build(t *testing.T, c clock.Clock, buses drivers.Buses, own robot.Extensions, yaml string, overrides ...string) *lab {
	t.Helper()
	l := &lab{t: t, clock: c}
	config, err := robot.Parse("robot.yaml", []byte(yaml), own, slices.Concat(quiet, overrides)...)
	l.must(err)
	return l.start(config, buses)
}

func (l *lab) start(config *robot.Config, buses drivers.Buses) *lab {
	l.t.Helper()
	var err error
	l.Robot, err = robot.New(config, robot.Options{Buses: buses, Clock: l.clock, Sim: true, StateDir: l.t.TempDir(), Capture: true})
	l.must(err)
	l.must(l.Start())
	l.t.Cleanup(func() { _ = l.Stop() })
	return l
}

func (l *lab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *lab) wait(d time.Duration) *lab {
	l.clock.Sleep(d)
	return l
}

// drive changes speed all the time, so that nearly every tick has a command of its own.
func (l *lab) drive(d time.Duration) *lab {
	const step = 100 * time.Millisecond
	for i := range int(d / step) {
		l.must(l.Set(engine.Self, "drive/teleop", fmt.Appendf(nil, `{"linear": %g, "angular": 0.3}`, 0.1+0.07*float64(i%4))))
		l.wait(step)
	}
	return l
}

// fault lasts for a time, or for good if that is zero.
func (l *lab) fault(kind, target string, amount float64, d time.Duration) *lab {
	l.t.Helper()
	set, err := l.rig.Fault(kind, target)
	l.must(err)
	l.must(set(true, amount))
	if d > 0 {
		l.wait(d).must(set(false, 0))
	}
	return l
}

func (l *lab) files() []string {
	_ = l.Stop() // a motor that has failed does not confirm its stop
	return l.Recordings()
}

func (l *lab) file() string { return l.files()[0] }

// states leaves out the times, errors and repeats of a history of health.
func states(history []wiretest.Health) string {
	var all []string
	for _, h := range history {
		all = append(all, string(h.State))
	}
	return fmt.Sprint(slices.Compact(all))
}

// wantAsCaptured fails unless the driver did what the captured one did.
func wantAsCaptured(t *testing.T, r *wiretest.Result) {
	t.Helper()
	same := func(a, b wiretest.Health) bool { return a.State == b.State && a.Error == b.Error }
	if !slices.EqualFunc(r.Health, r.Captured, same) || r.Unasked != nil {
		t.Errorf("health:   %v\ncaptured: %v\nunasked: %q", r.Health, r.Captured, r.Unasked)
	}
}
