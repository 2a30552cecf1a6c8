package main

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"time"

	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/engine"
)

var numberType = reflect.TypeFor[struct{ V float64 }]()

// numbered is a system that writes the component of its own name: the tick's
// number. It runs on the clock unless it is given something to read.
func numbered(name, reads string) engine.System {
	d := engine.Definition{Name: name, Writes: []string{name}}
	d.On = []string{engine.Clock}
	if reads != "" {
		d.On, d.Reads = nil, []string{reads}
	}
	return engine.Dynamic{Definition: d, Components: []engine.Component{{Name: name, Type: numberType}}, Func: func(t engine.Tick, a engine.Access) error {
		out, err := a.Writes(name)
		if err == nil {
			out.Stage(engine.Self).Field(0).SetFloat(float64(t.Number()))
		}
		return err
	}}
}

// load is a world to build, check and tick.
type load struct {
	systems []engine.System
	ticks   int
}

func manySystems(count int) load {
	l := load{ticks: 100}
	for i := range count {
		reads := ""
		if i%10 > 0 {
			reads = fmt.Sprint("s", i-1)
		}
		l.systems = append(l.systems, numbered(fmt.Sprint("s", i), reads))
	}
	return l
}

func manyEntities(count int) load {
	return load{[]engine.System{spawner{names: entityNames(count)}, reader{sum: new(float64)}}, 100}
}

func manyTicks(count int) load { return load{manySystems(10).systems, count} }

// run gives the mean time to check and tick a load, and the memory that it then holds.
func (l load) run(times int) (nanoseconds, bytes float64, err error) {
	var w *engine.World
	before := heap()
	began := time.Now()
	for range times {
		if w, err = newWorld(l.systems...); err != nil {
			return 0, 0, err
		}
		timed(l.ticks, stepper(w))()
	}
	nanoseconds, bytes = float64(time.Since(began))/float64(times), heap()-before
	runtime.KeepAlive(w)
	return nanoseconds, bytes, nil
}

func heap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func scaling() (rows []report.Row, failed error) {
	for _, s := range []struct {
		what string
		size int
		make func(int) load
	}{{"systems", 100, manySystems}, {"entities", 10_000, manyEntities}, {"ticks", 10_000, manyTicks}} {
		var memory [2]float64
		trial := func(i int, l load, times int) func() float64 {
			return func() float64 {
				took, bytes, err := l.run(times)
				memory[i], failed = bytes, cmp.Or(failed, err)
				return took
			}
		}
		// The small load is repeated, or only the large one would pay for a garbage collection.
		m := report.Medians(rounds, trial(0, s.make(10*s.size), 1), trial(1, s.make(s.size), 10))
		row := within(fmt.Sprintf("Ten times the %s, check included", s.what), m[0], fmt.Sprint(s.size, " ", s.what), m[1], 12)
		row.Result += fmt.Sprintf(", %.1f× the memory", memory[0]/memory[1])
		row.Met = row.Met && memory[0]/memory[1] <= 12
		rows = append(rows, row)
	}
	return rows, failed
}
