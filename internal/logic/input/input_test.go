package input_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

// watch notes the stops and releases that a guard would see.
type watch struct {
	Seen  *[]bool
	Stops engine.Streams[safety.Stop]
}

func (s watch) Run(engine.Tick) error {
	for _, stop := range s.Stops.All() {
		*s.Seen = append(*s.Seen, stop.Engaged)
	}
	return nil
}

type rig struct {
	*input.Queue
	world *engine.World
	now   time.Duration
	seen  []bool
}

func newRig(t interface{ Fatal(...any) }) *rig {
	r, self := &rig{}, []engine.Entity{engine.Self}
	inputs := []input.Input{
		{Component: engine.ComponentOf(drive.Teleop{}), Entities: self}, {Component: engine.ComponentOf(safety.Stop{}), Entities: self},
		{Component: engine.ComponentOf(safety.Auto{}), Entities: self}, {Component: engine.ComponentOf(drive.Auto{}), Entities: self},
		{Component: engine.ComponentOf(joint.Goal{}), Entities: nil},
	}
	options := engine.Options{Outside: map[string][]string{}}
	for _, in := range inputs {
		options.Components = append(options.Components, in.Component)
		options.Outside[engine.Input] = append(options.Outside[engine.Input], in.Name)
	}
	var err error
	if r.world, err = engine.New(options, watch{Seen: &r.seen}); err != nil {
		t.Fatal(err)
	}
	r.Queue = input.New(input.Options{Inputs: inputs, Now: func() time.Duration { return r.now }})
	return r
}

func request(e engine.Entity, pairs ...string) input.Request {
	r := input.Request{Entity: e, Set: map[string]json.RawMessage{}}
	for pair := range slices.Chunk(pairs, 2) {
		r.Set[pair[0]] = json.RawMessage(pair[1])
	}
	return r
}

// send returns where the result will be.
func (r *rig) send(request input.Request) *input.Result {
	result := &input.Result{Err: errors.New("no result yet")}
	if err := r.Submit(request, func(got input.Result) { *result = got }); err != nil {
		result.Err = err
	}
	return result
}

func (r *rig) tick() {
	r.Apply(r.world)
	r.world.Step(r.now)
}

func TestBadRequestsChangeNothing(t *testing.T) {
	for want, bad := range map[string]input.Request{
		`is not an input`:              request("self", "body/pose", `{}`),
		`did you mean "drive/teleop"?`: request("self", "drive/telop", `{}`),
		`is ambiguous`:                 request("self", "auto", `{}`),
		`did you mean "self"?`:         request("selv", "teleop", `{}`),
		`no name for an entity`:        request("a/b", "goal", `{}`),
		`engaged: missing`:             request("self", "drive/teleop", `{"linear":1}`, "safety/stop", `{}`),
		`named twice`:                  request("self", "drive/teleop", `{}`, "teleop", `{}`),
		`nothing to do`:                request("self"),
		`cannot be removed`:            {Entity: "self", Remove: []string{"stop"}},
	} {
		r := newRig(t)
		if err := r.send(bad).Err; !strings.Contains(err.Error(), want) || r.Apply(r.world) != 0 {
			t.Errorf("got %q, want %q", err, want)
		}
	}
}

func TestAStaleVersionFailsOnlyItsOwnMutation(t *testing.T) {
	r, stale := newRig(t), request("self", "teleop", `{"linear":2}`)
	stale.Expected = new(uint64(0))
	first, second, third := r.send(request("self", "teleop", `{"linear":1}`)), r.send(stale), r.send(request("arm", "goal", `{}`))
	r.tick()
	if teleop, _ := engine.Get[drive.Teleop](r.world, "self"); teleop.Linear != 1 || *first != (input.Result{Version: 1}) || third.Err != nil {
		t.Errorf("%+v, %+v, %+v", teleop, first, third)
	}
	if !errors.Is(second.Err, engine.VersionConflict{Expected: 0, Found: 1}) {
		t.Error(second.Err)
	}
}

func TestOnlyAStopSurvivesALongWait(t *testing.T) {
	r := newRig(t)
	r.send(request("self", "stop", `{"engaged":true}`))
	release, command := r.send(request("self", "stop", `{"engaged":false}`)), r.send(request("self", "teleop", `{"linear":1}`))
	r.now += input.DefaultMaxWait + 1
	r.tick()
	if _, set := engine.Get[drive.Teleop](r.world, "self"); set || !slices.Equal(r.seen, []bool{true}) {
		t.Errorf("teleop set: %v; stops: %v", set, r.seen)
	}
	if !errors.Is(release.Err, input.ErrStale) || !errors.Is(command.Err, input.ErrStale) {
		t.Error(release.Err, command.Err)
	}
}

func TestAgeCountsFromArrival(t *testing.T) {
	r := newRig(t)
	r.now = time.Second
	r.send(request("self", "teleop", `{}`))
	r.now += 200 * time.Millisecond
	r.tick()
	if table, _ := r.world.Table("drive/teleop"); table.Stamp(0).Time != time.Second {
		t.Error(table.Stamp(0))
	}
}

func TestAFloodKeepsTheNewestOfEveryInput(t *testing.T) {
	r := newRig(t)
	before := r.send(request("elbow", "goal", `{}`))
	for i := range 3 * input.Capacity {
		r.send(request("self", "teleop", fmt.Sprintf(`{"linear":%d}`, i+1)))
	}
	stop, after := r.send(request("self", "stop", `{"engaged":true}`)), r.send(request("wrist", "goal", `{}`))
	if n := r.Apply(r.world); n != input.Capacity+1 || before.Err != nil || stop.Err != nil || after.Err != nil {
		t.Errorf("applied %d: %v, %v, %v", n, before.Err, stop.Err, after.Err)
	}
	if teleop, _ := engine.Get[drive.Teleop](r.world, "self"); teleop.Linear != 3*input.Capacity {
		t.Error(teleop)
	}
}

func TestAStopGetsIntoAQueueWhereNothingCanGiveWay(t *testing.T) {
	r := newRig(t)
	var last *input.Result
	for range input.Capacity + 1 {
		last = r.send(request("self", "teleop", `{}`, "drive/auto", `{}`))
	}
	r.send(request("self", "stop", `{"engaged":true}`))
	if r.tick(); !errors.Is(last.Err, input.ErrFull) || !slices.Equal(r.seen, []bool{true}) {
		t.Error(last.Err, r.seen)
	}
}

func TestStopsAndReleasesKeepTheirOrderInAFlood(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRig(t)
		var accepted []bool
		for _, engaged := range rapid.SliceOfN(rapid.Bool(), 60, 300).Draw(t, "stops") {
			if err := r.Submit(request("self", "stop", fmt.Sprintf(`{"engaged":%v}`, engaged)), nil); err == nil {
				accepted = append(accepted, engaged)
			} else if engaged {
				t.Fatalf("a stop was refused: %v", err)
			}
		}
		if r.tick(); len(r.seen) > 65 || !slices.Equal(slices.Compact(r.seen), slices.Compact(accepted)) {
			t.Fatalf("accepted %v, but the guard saw %v", accepted, r.seen)
		}
	})
}

func TestEntitiesAreLimited(t *testing.T) {
	r := newRig(t)
	for i := range input.MaxEntities - 1 {
		r.send(request(engine.Entity(fmt.Sprint(i)), "goal", `{}`))
	}
	r.tick()
	extra, known := r.send(request("extra", "goal", `{}`)), r.send(request("7", "goal", `{}`))
	if r.tick(); !strings.Contains(extra.Err.Error(), "limit") || known.Err != nil {
		t.Error(extra.Err, known.Err)
	}
}

func TestCloseAnswersEveryWaiter(t *testing.T) {
	r := newRig(t)
	waiting := r.send(request("self", "teleop", `{}`))
	r.Close()
	if late := r.Do(t.Context(), request("self", "teleop", `{}`)); !errors.Is(waiting.Err, input.ErrClosed) || !errors.Is(late.Err, input.ErrClosed) {
		t.Error(waiting.Err, late.Err)
	}
}

func TestAnEmptyQueueCostsNoAllocation(t *testing.T) {
	r := newRig(t)
	if n := alloctest.Count(10, func() { r.Apply(r.world) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
