package turn

import (
	"fmt"
	"math"
	"slices"
)

// mostMasks is how many sectors a mask may have.
const mostMasks = 32

// Settings are the keys that every lidar has under "sensors".
type Settings struct {
	Port       string       `yaml:"port" required:"true" doc:"The serial port."`
	Mask       [][2]float64 `yaml:"mask" doc:"Sectors [from, to] in which the lidar sees the robot itself, in radians anticlockwise from the lidar's front."`
	UpsideDown bool         `yaml:"upside_down" doc:"The lidar hangs with its top towards the floor."`
}

// Check reports what is wrong with the settings.
func (s *Settings) Check(report func(key, problem string)) {
	if s.Port == "" {
		report("port", "the port is empty: give its path, such as /dev/ttyUSB0; cognet scan finds it")
	}
	if len(s.Mask) > mostMasks {
		report("mask", fmt.Sprintf("there are %d sectors, and %d is the most: join some", len(s.Mask), mostMasks))
		return
	}
	for _, sector := range s.Mask {
		if problem := sectorProblem(sector[0], sector[1]); problem != "" {
			report("mask", problem)
			return
		}
	}
	if hidden := s.hidden(); !slices.Contains(hidden[:], false) {
		report("mask", "it hides the whole turn: list only the sectors in which the lidar sees the robot")
	}
}

func sectorProblem(from, to float64) string {
	switch {
	case math.IsNaN(from - to):
		return fmt.Sprintf("[%g, %g] is not two angles: give radians, such as [2.8, 3.5]", from, to)
	case max(math.Abs(from), math.Abs(to), to-from) > 2*math.Pi+0.01: // 6.29 is a fair way to round a whole turn
		if to < from {
			from -= 360
		}
		return fmt.Sprintf("a sector goes beyond a whole turn, so it seems to be in degrees: give radians, [%.3f, %.3f]", from*degree, to*degree)
	case from == to:
		return fmt.Sprintf("[%g, %g] has no width: give both edges of what is in the way", from, to)
	case from > to:
		across := [2]float64{from, to + 2*math.Pi}
		if to > 0 {
			across = [2]float64{from - 2*math.Pi, to}
		}
		return fmt.Sprintf("[%g, %g] runs backwards: write [%g, %g] for the sector between them, or [%.3f, %.3f] for the rest of the turn",
			from, to, to, from, across[0], across[1])
	}
	return ""
}

// hidden says which ranges of a scan a sector of the mask touches.
func (s *Settings) hidden() (ranges [slotsPerTurn]bool) {
	for _, sector := range s.Mask {
		for i := int(math.Round(sector[0] / degree)); i <= int(math.Round(sector[1]/degree)); i++ {
			ranges[(i%slotsPerTurn+slotsPerTurn)%slotsPerTurn] = true
		}
	}
	return ranges
}
