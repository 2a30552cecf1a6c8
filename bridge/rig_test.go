package bridge_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/bridge"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/network/broker"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/gnss"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/power"
	ranging "github.com/cognet-robot/cognet/types/range"
	"github.com/cognet-robot/cognet/types/safety"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	everything = "cognet/#"
	status     = "cognet/rover/status"
	errorsOut  = "cognet/rover/errors"
	pose       = "cognet/rover/self/body/pose"
	teleop     = "cognet/rover/self/drive/teleop/set"
	stop       = "cognet/rover/self/safety/stop/set"
)

var (
	components = append(
		engine.Exported(body.Pose{}, device.Health{}, drive.Teleop{}, joint.State{}, power.Battery{}, safety.Stop{}, safety.Auto{}, safety.Status{}, vision.Preview{},
			ranging.Scan{}, ranging.Distance{}, gnss.Fix{}),
		engine.ComponentOf(vision.Frame{}), engine.ComponentOf(joint.Goal{}))
	inputNames = []string{"drive/teleop", "safety/stop", "safety/auto"}
)

// plan decodes an mqtt section. Its limits are long, so that a slow machine is
// not taken for a bad link.
func plan(section string) (*bridge.Plan, error) {
	base, _ := yamlfile.Parse("base", []byte(`{max_delay: 1m, keep_alive: 30s, listen: "127.0.0.1:0"}`))
	node, problems := yamlfile.Parse("test", []byte("{"+section+"}"))
	if len(problems) > 0 {
		return nil, problems
	}
	var config bridge.Config
	problems = yamlfile.Decode(yamlfile.Merge(base, node), &config)
	p := bridge.NewPlan(config, components, func(key, problem string) { problems.Add(yamlfile.Problem{Key: key, Message: problem}) })
	return p, problems.Err()
}

// rig is a bridge on a ticking world whose components the test writes.
type rig struct {
	*bridge.Bridge
	t      *testing.T
	inputs *input.Queue
	halt   func()

	mu       sync.Mutex
	world    *engine.World
	commands []any // every teleop and stop that reached the world
	health   device.Health
	log      bytes.Buffer
}

type listen struct {
	Note   func(any)
	Teleop engine.Streams[drive.Teleop]
	Stop   engine.Streams[safety.Stop]
}

func (listen) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s listen) Run(engine.Tick) error {
	for _, v := range s.Teleop.All() {
		s.Note(v)
	}
	for _, v := range s.Stop.All() {
		s.Note(v)
	}
	return nil
}

func (r *rig) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(p)
}

func newRig(t *testing.T, name, section string) *rig {
	t.Helper()
	p, err := plan(section)
	if err != nil {
		t.Fatal(err)
	}
	began, r := time.Now(), &rig{t: t}
	queue := input.Options{Now: func() time.Duration { return time.Since(began) }, MaxWait: time.Minute, Commands: []string{"dock/command"}}
	options := engine.Options{Components: slices.Concat(components, p.Imports()), Outside: map[string][]string{}}
	for _, c := range options.Components {
		writer := "test"
		if slices.Contains(inputNames, c.Name) {
			writer, queue.Inputs = engine.Input, append(queue.Inputs, input.Input{Component: c, Entities: []engine.Entity{engine.Self}})
		} else if slices.Contains(p.Imports(), c) {
			writer = bridge.Writer
		}
		options.Outside[writer] = append(options.Outside[writer], c.Name)
	}
	if r.world, err = engine.New(options, listen{Note: func(v any) { r.commands = append(r.commands, v) }}); err != nil {
		t.Fatal(err)
	}
	r.inputs = input.New(queue)
	r.Bridge = bridge.New(p, bridge.Robot{
		Name: name, Version: "1.2.3", ConfigHash: "c0ffee", Inputs: r.inputs, Now: queue.Now, Wall: time.Now, Avoids: name == "avoider",
		Log: slog.New(slog.NewTextHandler(r, nil)),
		Health: func(state device.State, err error) {
			r.do(func() { r.health = device.Health{State: state, Error: fmt.Sprint(err)} })
		},
	})
	t.Cleanup(func() {
		r.do(func() {
			if t.Failed() {
				t.Logf("%s's health: %+v\n%s", name, r.health, &r.log)
			}
		})
	})
	done := make(chan struct{})
	r.halt = sync.OnceFunc(func() { close(done) })
	t.Cleanup(r.halt)
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(2 * time.Millisecond):
				r.do(func() { r.tick(queue.Now()) })
			}
		}
	}()
	return r
}

func startRig(t *testing.T, name, section string) *rig {
	t.Helper()
	r := newRig(t, name, section)
	if err := r.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sync.OnceFunc(r.Close))
	return r
}

// rover starts a robot of that name, and waits until it can be commanded.
func rover(t *testing.T, url, more string) *rig {
	t.Helper()
	r := startRig(t, "rover", "broker: '"+url+"', "+more)
	r.awaitHealth(device.OK, "")
	return r
}

func (r *rig) tick(now time.Duration) {
	r.inputs.Apply(r.world)
	r.BeforeTick(r.world)
	r.world.Step(now)
	r.AfterTick(r.world)
}

func (r *rig) do(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

// set writes a component, or with a nil value removes it, and waits for a tick.
func (r *rig) set(e engine.Entity, component string, value any) {
	r.t.Helper()
	var tick uint64
	r.do(func() {
		tick = r.world.Now().Tick
		if _, err := r.world.Mutate(engine.Mutation{Writer: "test", Entity: e, Time: r.world.Now().Time, Rows: []engine.Row{{Component: component, Value: value}}}); err != nil {
			r.t.Error(err)
		}
	})
	r.await("a tick", func() bool { return r.world.Now().Tick > tick })
}

func (r *rig) await(what string, condition func() bool) {
	r.t.Helper()
	mqtttest.Until(r.t, what, func() (met bool) {
		r.do(func() { met = condition() })
		return met
	})
}

func (r *rig) awaitHealth(state device.State, text string) {
	r.t.Helper()
	r.await(fmt.Sprintf("the health %s %q", state, text), func() bool { return r.health.State == state && strings.Contains(r.health.Error, text) })
}

// awaitCommands waits for the last of the commands, and fails if any but these have come.
func (r *rig) awaitCommands(want ...any) {
	r.t.Helper()
	r.await(fmt.Sprintf("the commands %+v", want), func() bool { return len(r.commands) >= len(want) })
	r.do(func() {
		if !slices.Equal(r.commands, want) {
			r.t.Errorf("the robot was given %+v, want %+v", r.commands, want)
		}
		r.commands = nil
	})
}

// awaitValue waits until a component prints as wanted, or with "" is absent, and returns its age.
func (r *rig) awaitValue(e engine.Entity, component, want string) (age time.Duration) {
	r.t.Helper()
	r.await(fmt.Sprint(e, " to have ", component, " ", want), func() bool {
		table, _ := r.world.Table(component)
		row, found := table.Find(e)
		if !found {
			return want == ""
		}
		age = r.world.Now().Time - table.Stamp(row).Time
		return fmt.Sprint(table.Value(row)) == want
	})
	return age
}

// newBroker starts a broker apart from any robot, and a client that hears it all.
func newBroker(t *testing.T) (url string, client *mqtttest.Client) {
	t.Helper()
	t.Parallel()
	b, err := broker.Start(broker.Options{Listen: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	url = "tcp://" + b.Address()
	return url, mqtttest.Connect(t, url, "#")
}
