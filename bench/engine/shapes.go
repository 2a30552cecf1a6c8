package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/engine"
)

type quiet struct{ V float64 }

// sparse spreads 10 typed systems, a source and 9 of the chain's, evenly through 990 idle ones.
func sparse() ([]report.Row, error) {
	var last float64
	busy := []engine.System{
		&source{}, &relay[[0]byte, [1]byte]{}, &relay[[1]byte, [2]byte]{}, &relay[[2]byte, [3]byte]{}, &relay[[3]byte, [4]byte]{},
		&relay[[4]byte, [5]byte]{}, &relay[[5]byte, [6]byte]{}, &relay[[6]byte, [7]byte]{}, &relay[[7]byte, [8]byte]{}, &sink[[8]byte]{last: &last},
	}
	all := make([]engine.System, 1000)
	for i := range all {
		name := fmt.Sprintf("s%04d", i)
		all[i] = engine.Named(name, idle{})
		if i%100 == 0 {
			busy[i/100] = engine.Named(name, busy[i/100])
			all[i] = busy[i/100]
		}
	}
	few, err1 := newWorld(busy...)
	many, err2 := newWorld(all...)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	m := report.Medians(rounds, timed(100_000, stepper(many)), timed(100_000, stepper(few)))
	return []report.Row{within("A tick in which 10 of 1,000 systems have work", m[0], "the 10 alone", m[1], 1.5)}, nil
}

type idle struct {
	In engine.Reads[quiet] `engine:"optional"`
}

func (idle) Run(engine.Tick) error { return nil }

type (
	position struct{ X, Y float64 }
	velocity struct{ X, Y float64 }
)

type spawner struct {
	clocked
	names    []engine.Entity
	Position engine.Writes[position]
	Velocity engine.Writes[velocity]
}

func (s spawner) Run(t engine.Tick) error {
	for i := 0; t.Number() == 1 && i < len(s.names); i++ {
		s.Position.Set(s.names[i], position{float64(i), 1})
		s.Velocity.Set(s.names[i], velocity{1, 2})
	}
	return nil
}

type reader struct {
	clocked
	sum      *float64
	Position engine.Reads[position]
	Velocity engine.Reads[velocity]
}

func (s reader) Run(engine.Tick) error {
	sum := 0.0
	for _, pair := range engine.Join(s.Position, s.Velocity) {
		p, v := pair.Values()
		sum += p.X*v.X + p.Y*v.Y
	}
	*s.sum = sum
	return nil
}

func entityNames(count int) []engine.Entity {
	names := make([]engine.Entity, count)
	for i := range names {
		names[i] = engine.Entity(fmt.Sprintf("e%07d", i))
	}
	return names
}

func join() (rows []report.Row, err error) {
	for label, count := range map[string]int{"1,000": 1000, "100,000": 100_000} {
		var ours, plain float64
		w, err := newWorld(spawner{names: entityNames(count)}, reader{sum: &ours})
		if err != nil {
			return nil, err
		}
		positions, velocities := make([]position, count), make([]velocity, count)
		for i := range count {
			positions[i], velocities[i] = position{float64(i), 1}, velocity{1, 2}
		}
		m := report.Medians(rounds, timed(1e7/count, stepper(w)), timed(1e7/count, func() {
			sum := 0.0
			for i, p := range positions {
				sum += p.X*velocities[i].X + p.Y*velocities[i].Y
			}
			plain = sum
		}))
		if ours != plain {
			return nil, fmt.Errorf("the join summed %v, and the loop %v", ours, plain)
		}
		rows = append(rows, within("Reading two components of "+label+" entities", m[0], "two plain slices", m[1], 4))
	}
	slices.SortFunc(rows, func(a, b report.Row) int { return len(a.Work) - len(b.Work) })
	return rows, nil
}

// cruncher does a fixed amount of arithmetic, so that sharing a core slows it.
type cruncher struct {
	steps  int
	worker bool
	result *float64
}

func (g cruncher) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Worker: g.worker}
}

func (g cruncher) Run(engine.Tick) error {
	x := 1.0
	for range g.steps {
		x = x*0.999 + 0.5
	}
	*g.result = x
	return nil
}

func workers() ([]report.Row, error) {
	const probe = 1_000_000
	sample, err := newWorld(cruncher{steps: probe, result: new(float64)})
	if err != nil {
		return nil, err
	}
	took := report.Medians(rounds, timed(1, stepper(sample)))[0]
	pair := func(worker bool) (*engine.World, error) {
		steps := int(probe * float64(2*time.Millisecond) / took)
		return newWorld(engine.Named("a", cruncher{steps, worker, new(float64)}), engine.Named("b", cruncher{steps, worker, new(float64)}))
	}
	parallel, err1 := pair(true)
	serial, err2 := pair(false)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	m := report.Medians(rounds, timed(20, stepper(parallel)), timed(20, stepper(serial)))
	return []report.Row{faster("Two independent 2 ms worker systems", m[0], "both plain", m[1], 1.7)}, nil
}

// Both kinds of value are 64 bytes; one refers to a frame.
type (
	small     struct{ V [8]float64 }
	smallCopy small
	large     struct {
		V      [5]float64
		Pixels []byte
	}
	largeCopy large
)

type emit[T any] struct {
	clocked
	values *[2]T
	Out    engine.Writes[T]
}

func (s *emit[T]) Run(t engine.Tick) error {
	s.Out.Set(engine.Self, s.values[t.Number()%2])
	return nil
}

type pass[In, Out any] struct {
	convert func(In) Out
	In      engine.Reads[In]
	Out     engine.Writes[Out]
}

func (s *pass[In, Out]) Run(engine.Tick) error {
	v, _ := s.In.Get(engine.Self)
	s.Out.Set(engine.Self, s.convert(v))
	return nil
}

type take[T any] struct {
	last *T
	In   engine.Reads[T]
}

func (s *take[T]) Run(engine.Tick) error {
	*s.last, _ = s.In.Get(engine.Self)
	return nil
}

func frame() ([]report.Row, error) {
	const size = 1920 * 1080 * 3
	var got largeCopy
	big, err1 := newWorld(
		&emit[large]{values: &[2]large{{Pixels: make([]byte, size)}, {Pixels: make([]byte, size)}}},
		&pass[large, largeCopy]{convert: func(v large) largeCopy { return largeCopy(v) }}, &take[largeCopy]{last: &got})
	little, err2 := newWorld(
		&emit[small]{values: &[2]small{{V: [8]float64{1}}, {V: [8]float64{2}}}},
		&pass[small, smallCopy]{convert: func(v small) smallCopy { return smallCopy(v) }}, &take[smallCopy]{last: new(smallCopy)})
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	m := report.Medians(rounds, timed(200_000, stepper(big)), timed(200_000, stepper(little)))
	if len(got.Pixels) != size {
		return nil, errors.New("the frame did not arrive")
	}
	return []report.Row{within("A 6 MB frame through three systems", m[0], "a 64-byte value", m[1], 1.2)}, nil
}
