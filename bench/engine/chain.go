package main

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/engine"
)

const relays = 8

// link is an 80-byte value. Each link of the chain is a component of its own,
// told apart by its place.
type link[Place any] struct{ V [10]float64 }

type (
	payload = link[struct{}]
	link0   = link[[0]byte]
)

func links() (components []engine.Component) {
	for i, value := range []any{
		link0{}, link[[1]byte]{}, link[[2]byte]{}, link[[3]byte]{}, link[[4]byte]{}, link[[5]byte]{}, link[[6]byte]{}, link[[7]byte]{}, link[[8]byte]{},
	} {
		components = append(components, engine.Component{Name: fmt.Sprint("link", i), Type: reflect.TypeOf(value)})
	}
	return components
}

type source struct {
	clocked
	Out engine.Writes[link0]
}

func (s *source) Run(t engine.Tick) error {
	s.Out.Set(engine.Self, link0{V: [10]float64{float64(t.Number())}})
	return nil
}

type relay[In, Out any] struct {
	In  engine.Reads[link[In]]
	Out engine.Writes[link[Out]]
}

func (s *relay[In, Out]) Run(engine.Tick) error {
	v, _ := s.In.Get(engine.Self)
	v.V[0]++
	s.Out.Set(engine.Self, link[Out](v))
	return nil
}

type sink[In any] struct {
	In   engine.Reads[link[In]]
	last *float64
}

func (s *sink[In]) Run(engine.Tick) error {
	in, _ := s.In.Get(engine.Self)
	*s.last = in.V[0]
	return nil
}

func stage[In, Out any](i int, last *[relays]float64) []engine.System {
	return []engine.System{
		engine.Named(fmt.Sprint("relay", i), &relay[In, Out]{}),
		engine.Named(fmt.Sprint("sink", i), &sink[Out]{last: &last[i]}),
	}
}

// newChain is a source, a chain of 8 relays and a sink on each relay.
func newChain() (w *engine.World, verify func() error, err error) {
	last := new([relays]float64)
	systems := []engine.System{&source{}}
	for _, s := range [][]engine.System{
		stage[[0]byte, [1]byte](0, last), stage[[1]byte, [2]byte](1, last), stage[[2]byte, [3]byte](2, last), stage[[3]byte, [4]byte](3, last),
		stage[[4]byte, [5]byte](4, last), stage[[5]byte, [6]byte](5, last), stage[[6]byte, [7]byte](6, last), stage[[7]byte, [8]byte](7, last),
	} {
		systems = append(systems, s...)
	}
	w, err = newWorld(systems...)
	return w, func() error {
		for i, got := range last {
			if want := float64(w.Now().Tick) + float64(i+1); got != want {
				return fmt.Errorf("sink %d saw %v, not %v", i, got, want)
			}
		}
		return nil
	}, err
}

// channels is the same graph as goroutines. A pass ends when every sink has its value.
func channels() (pass, stop func()) {
	first := make(chan payload, 1)
	var done sync.WaitGroup
	var last [relays]float64
	in := first
	for i := range relays {
		from, next, toSink := in, make(chan payload, 1), make(chan payload, 1)
		go func() {
			defer close(next)
			defer close(toSink)
			for v := range from {
				v.V[0]++
				toSink <- v
				if i < relays-1 {
					next <- v
				}
			}
		}()
		go func() {
			for v := range toSink {
				last[i] = v.V[0]
				done.Done()
			}
		}()
		in = next
	}
	count := 0.0
	return func() {
		count++
		done.Add(relays)
		first <- payload{V: [10]float64{count}}
		done.Wait()
	}, func() { close(first) }
}

func chain() ([]report.Row, error) {
	w, verify, err := newChain()
	if err != nil {
		return nil, err
	}
	pass, stop := channels()
	defer stop()
	recorded, err := startRecorded()
	if err != nil {
		return nil, err
	}
	ros, err := startROS()
	if err != nil {
		return nil, errors.Join(err, recorded.stop())
	}
	m := report.Medians(rounds, timed(100_000, stepper(w)), recorded.trial, timed(10_000, pass), ros.trial)
	const work = "One pass through 17 systems, 80-byte values"
	return []report.Row{
		faster(work, m[0], "goroutines and channels", m[2], 7),
		faster("The same, recording on, nothing dropped", m[1], "goroutines and channels", m[2], 5),
		faster("The same graph", m[0], "roscpp, nodes in one process", m[3], 25),
	}, errors.Join(verify(), recorded.stop(), ros.stop())
}
