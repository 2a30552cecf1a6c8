package engine_test

import (
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

const (
	succeeds = iota
	errs
	panics
)

var someEntities = []engine.Entity{"a", "b", "c", "dd", "de", "self"}

// someEntity is now and then a copy, equal to the name in the world but not the same string.
func someEntity(r *rand.Rand) engine.Entity {
	e := pick(r, someEntities[:1+r.IntN(len(someEntities))])
	if r.IntN(3) == 0 {
		return engine.Entity(strings.Clone(string(e)))
	}
	return e
}

func await(done <-chan struct{}) { <-done }

// digest lists values in a form that two engines can be compared by.
func digest(v values, components []string) (text []byte) {
	for _, c := range components {
		for _, e := range slices.Sorted(maps.Keys(v[c])) {
			text = append(text, " "+c+"["+string(e)+"]="+v[c][e].value+"@"...)
			text = strconv.AppendUint(text, v[c][e].tick, 10)
		}
	}
	return text
}

// compute is the work of every random system: writes that depend on every bit
// of what it was given, drawn from few enough values that many change nothing.
func compute(d engine.Definition, in seen) (writes []write, fate int) {
	h := fnv.New64a()
	fmt.Fprint(h, d.Name, in.tick, in.elapsed, in.lost, in.streams)
	h.Write(digest(in.reads, d.Reads))
	h.Write(digest(in.recalls, d.Recalls))
	random := rand.New(rand.NewPCG(h.Sum64(), 0))
	for _, c := range d.Writes {
		for range random.IntN(5) {
			w := write{component: c, entity: someEntity(random), remove: random.IntN(5) == 0}
			if !w.remove {
				w.value = pick(random, kindOf(c).samples).text
			}
			writes = append(writes, w)
		}
	}
	if fate = random.IntN(20); fate > panics {
		fate = succeeds
	}
	return writes, fate
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func some(r *rand.Rand, from []string, most int) (picked []string) {
	for i := r.IntN(most + 1); i > 0 && len(from) > 0; i-- {
		if name := pick(r, from); !slices.Contains(picked, name) {
			picked = append(picked, name)
		}
	}
	return picked
}

// randomGraph has no cycle, because a system is ordered only after those made before it.
func randomGraph(r *rand.Rand) (definitions []engine.Definition, components []string) {
	count := 1 + r.IntN(pick(r, []int{6, 6, 20, 20, 90}))
	components = []string{inputName}
	for i := range 2 * count {
		components = append(components, fmt.Sprintf("%s/c%d", pick(r, kinds).name, i))
	}
	var names []string
	for i, id := range r.Perm(count) {
		earlier := components[:1+2*i]
		d := engine.Definition{
			Name: fmt.Sprint("s", id), Writes: components[1+2*i : 3+2*i], Depths: map[string]int{},
			Reads: some(r, earlier, 3), Streams: some(r, earlier, 1), Recalls: some(r, components, 2),
		}
		for _, c := range d.Streams {
			d.Depths[c] = 1 + r.IntN(8)
		}
		d.Priority, d.After = r.IntN(3), some(r, names, r.IntN(2))
		if r.IntN(2) == 0 || len(d.Reads)+len(d.Streams) == 0 {
			d.On = []string{pick(r, []string{engine.Clock, "25hz", pick(r, earlier)})}
			d.On = append(d.On, some(r, slices.Concat(d.Recalls, d.Writes), 1)...)
		}
		switch r.IntN(10) {
		case 0:
			d.Async = true
		case 1:
			d.Lag = 1 + r.IntN(3)
		}
		definitions, names = append(definitions, d), append(names, d.Name)
	}
	return definitions, components
}

func valuesOf(components []string, table func(string) (engine.Table, error)) values {
	v := values{}
	for _, c := range components {
		t, _ := table(c)
		v[c] = map[engine.Entity]cell{}
		for row := range t.Len() {
			v[c][t.Entity(row)] = cell{textOf(t.Value(row).Interface()), t.Stamp(row).Tick}
		}
	}
	return v
}

func randomSystem(d engine.Definition) engine.System {
	return engine.Dynamic{Definition: d, Func: func(t engine.Tick, a engine.Access) error {
		in := seen{tick: t.Number(), elapsed: t.Elapsed(), reads: valuesOf(d.Reads, a.Reads), recalls: valuesOf(d.Recalls, a.Recalls)}
		for _, c := range d.Streams {
			s, _ := a.Streams(c)
			in.lost += s.Lost()
			for i := range s.Len() {
				e, v := s.At(i)
				in.streams = append(in.streams, write{component: c, entity: e, value: textOf(v.Interface())})
			}
		}
		writes, fate := compute(d, in)
		for _, w := range writes {
			if out, _ := a.Writes(w.component); w.remove {
				out.Remove(w.entity)
			} else {
				out.Stage(w.entity).Set(reflect.ValueOf(valueFor(w)))
			}
		}
		return meet(fate)
	}}
}

func meet(fate int) error {
	switch fate {
	case panics:
		panic("fate")
	case errs:
		return errors.New("fate")
	}
	return nil
}

func randomWorld(t *testing.T, definitions []engine.Definition, components []string, replay bool) *engine.World {
	options := engine.Options{Outside: map[string][]string{engine.Input: {inputName}}, Await: await, Replay: replay}
	for _, c := range components {
		options.Components = append(options.Components, engine.Component{Name: c, Type: typeOf(c)})
	}
	var systems []engine.System
	for _, d := range definitions {
		if typed := typedSystems[d.Name]; typed != nil {
			systems = append(systems, engine.Named(d.Name, typed(d)))
		} else {
			systems = append(systems, randomSystem(d))
		}
	}
	w, err := engine.New(options, systems...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

// replayJournal gives a replaying world what came from the edges in one tick.
func replayJournal(t *testing.T, w *engine.World, j *engine.Journal) {
	var now time.Duration
	outcomes := map[string]*engine.Outcome{}
	for e := range j.All() {
		switch e.Kind {
		case engine.Stepped:
			now = e.Time
		case engine.Mutated:
			_, err := w.Mutate(*e.Mutation)
			must(t, err)
		case engine.Switched:
			must(t, w.SetPaused(e.System, e.Paused))
		case engine.Landed:
			outcomes[e.System] = &engine.Outcome{System: e.System, Answers: e.Answers}
		case engine.Wrote:
			if o := outcomes[e.System]; o != nil {
				o.Rows = append(o.Rows, engine.Row{Component: e.Component.Name, Entity: e.Entity})
				if e.Value.IsValid() {
					o.Rows[len(o.Rows)-1].Value = e.Value.Interface()
				}
			}
		}
	}
	for _, o := range outcomes {
		must(t, w.Supply(*o))
	}
	w.Step(now)
}

func journalled(j *engine.Journal) (writes []write) {
	for e := range j.All() {
		if e.Kind != engine.Wrote {
			continue
		}
		w := write{component: e.Component.Name, entity: e.Entity, remove: !e.Value.IsValid()}
		if !w.remove {
			w.value = textOf(e.Value.Interface())
		}
		writes = append(writes, w)
	}
	return writes
}

func TestEveryWayOfRunningAGraphGivesTheReferenceWorld(t *testing.T) {
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 1))
		definitions, components := randomGraph(r)
		definitions, components = withTypedSystems(r, definitions, components)
		workers, shuffled := slices.Clone(definitions), slices.Clone(definitions)
		for i, d := range workers {
			workers[i].Worker = !d.Async && d.Lag == 0 && r.IntN(3) > 0
		}
		r.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		want := newReference(definitions)
		serial := randomWorld(t, definitions, components, false)
		worlds := map[string]*engine.World{
			"serial": serial, "workers": randomWorld(t, workers, components, false), "shuffled": randomWorld(t, shuffled, components, false),
		}
		replay, replayFrom := randomWorld(t, definitions, components, true), r.IntN(10)
		journal := &engine.Journal{}
		serial.SwapJournal(journal)

		var now time.Duration
		for tick := range 25 {
			input := write{inputName, someEntity(r), pick(r, kindOf(inputName).samples).text, false}
			want.apply(input, want.tick+1)
			toggled := pick(r, want.systems)
			toggle := r.IntN(4) == 0 && !toggled.Async && toggled.Lag == 0
			toggled.paused = toggled.paused != toggle
			for _, w := range worlds {
				_, err := w.Mutate(engine.Mutation{Writer: engine.Input, Entity: input.entity, Rows: []engine.Row{{Component: inputName, Value: valueFor(input)}}})
				must(t, errors.Join(err, w.SetPaused(toggled.Name, toggled.paused)))
			}
			if tick == replayFrom {
				must(t, replay.Restore(serial.Snapshot()))
				journal.Reset()
			}

			now += time.Duration(1+r.IntN(20)) * time.Millisecond
			want.step(now)
			wantText := string(digest(want.now, components))
			compare := func(name string, w *engine.World) {
				if got := string(digest(valuesOf(components, w.Table), components)); got != wantText {
					t.Fatalf("seed %d, tick %d, %s:\n got %s\nwant %s", seed, tick+1, name, got, wantText)
				}
			}
			for name, w := range worlds {
				w.Step(now)
				compare(name, w)
			}
			if got := journalled(journal); !slices.Equal(got, want.written) {
				t.Fatalf("seed %d, tick %d, the journal:\n got %v\nwant %v", seed, tick+1, got, want.written)
			}
			if tick >= replayFrom {
				replayJournal(t, replay, journal)
				compare("replayed from a snapshot", replay)
			}
			journal.Reset()
		}
	}
}
