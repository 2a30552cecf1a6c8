package toy

import (
	"errors"
	"math"

	"github.com/cognet-robot/cognet/engine"
)

// The components.
type (
	// Sample comes from a sensor, twice a tick.
	Sample struct {
		Value float64 `json:"value"`
	}
	// Goal is an input.
	Goal struct {
		Speed float64 `json:"speed"`
		Note  string  `json:"note"`
	}
	// Total adds up the samples, times the goal's speed.
	Total struct {
		Sum float64 `json:"sum"`
	}
	// Late is the total as a lagged system saw it.
	Late Total
	// Idea is the total as an async system saw it.
	Idea Total
	// Verdict is made from the late total and the idea.
	Verdict struct {
		Terms []float64 `json:"terms"`
	}
)

// Sense is a sensor.
type Sense struct{ Samples engine.Writes[Sample] }

// Schedule implements engine's optional method.
func (Sense) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Edge: engine.Sensor}
}

// Run implements engine.System.
func (s Sense) Run(t engine.Tick) error {
	s.Samples.Set("probe", Sample{float64(t.Number()) / 7})
	s.Samples.Set("probe", Sample{math.Sqrt(float64(t.Number()))})
	return nil
}

// Integrate runs at half the tick rate, so that a snapshot may hold unread samples.
type Integrate struct {
	Gain    float64
	Samples engine.Streams[Sample]
	Goal    engine.Reads[Goal]
	Last    engine.Recalls[Total]
	Total   engine.Writes[Total]
}

// Schedule implements engine's optional method.
func (Integrate) Schedule() engine.Schedule { return engine.Schedule{On: []string{"50hz"}} }

// Run implements engine.System.
func (s Integrate) Run(t engine.Tick) error {
	total, _ := s.Last.Get(engine.Self)
	goal, _ := s.Goal.Get(engine.Self)
	for _, sample := range s.Samples.All() {
		total.Sum += float64(s.Gain * goal.Speed * sample.Value * t.Elapsed().Seconds())
	}
	s.Total.Set(engine.Self, total)
	return nil
}

// Lag is a lagged system.
type Lag struct {
	Total engine.Reads[Total]
	Late  engine.Writes[Late]
}

// Schedule implements engine's optional method.
func (Lag) Schedule() engine.Schedule { return engine.Schedule{Lag: 3} }

// Run implements engine.System.
func (s Lag) Run(engine.Tick) error {
	total, _ := s.Total.Get(engine.Self)
	s.Late.Set(engine.Self, Late(total))
	return nil
}

// Think is an async system.
type Think struct {
	Total engine.Reads[Total]
	Idea  engine.Writes[Idea]
}

// Schedule implements engine's optional method.
func (Think) Schedule() engine.Schedule { return engine.Schedule{Async: true} }

// Run implements engine.System.
func (s Think) Run(engine.Tick) error {
	total, _ := s.Total.Get(engine.Self)
	s.Idea.Set(engine.Self, Idea(total))
	return nil
}

// Judge is a worker that fails on one tick.
type Judge struct {
	FailAt  uint64
	Late    engine.Reads[Late]
	Idea    engine.Reads[Idea]
	Verdict engine.Writes[Verdict]
}

// Schedule implements engine's optional method.
func (Judge) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Worker: true}
}

// Run implements engine.System.
func (s Judge) Run(t engine.Tick) error {
	if t.Number() == s.FailAt {
		return errors.New("no verdict")
	}
	late, _ := s.Late.Get(engine.Self)
	idea, _ := s.Idea.Get(engine.Self)
	stamp, _ := s.Idea.Stamp(engine.Self)
	s.Verdict.Set(engine.Self, Verdict{[]float64{late.Sum, idea.Sum, float64(stamp.Answers)}})
	return nil
}

// Systems returns one of each. The judge fails on tick 15.
func Systems() []engine.System {
	return []engine.System{Sense{}, Integrate{Gain: 1}, Lag{}, Think{}, Judge{FailAt: 15}}
}
