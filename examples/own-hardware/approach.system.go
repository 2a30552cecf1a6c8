package main

import (
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/drive"
)

// Approach drives up to whatever is ahead, and stops a gap short of it.
type Approach struct {
	Gap   float64 `yaml:"gap"` // m
	Range engine.Reads[Range]
	Drive engine.Writes[drive.Auto]
}

// Schedule runs it on every tick, since a drive command must be kept fresh.
func (Approach) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

// Run implements engine.System.
func (s Approach) Run(engine.Tick) error {
	var speed float64
	if ahead, ok := s.Range.Get("front"); ok { // a stale range is absent
		speed = 2 * (ahead.Distance - s.Gap)
	}
	s.Drive.Set(engine.Self, drive.Auto{Linear: speed})
	return nil
}
