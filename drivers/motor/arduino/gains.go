package arduino

import (
	"fmt"
	"math"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// settings is the keys under "settings".
type settings struct {
	Gains *gains `yaml:"gains"` // nil leaves the sketch's own, which are taken to be the stock ones
}

// gains are those of the sketch's speed loop. Three digits each fill its buffer.
type gains struct {
	Kp int `yaml:"kp" min:"1" max:"999"`
	Kd int `yaml:"kd" min:"0" max:"999"`
	Ki int `yaml:"ki" min:"0" max:"999"`
	Ko int `yaml:"ko" min:"1" max:"999"`
}

var stockGains = gains{Kp: 20, Kd: 12, Ki: 0, Ko: 50}

// SetDefaults implements the hook of yamlfile.
func (g *gains) SetDefaults() { *g = stockGains }

// setGains lasts until the board is reset.
func (s *sketch) setGains(g gains) error {
	if err := s.resync(); err != nil {
		return err
	}
	s.gains = g
	return s.link.Exchange(fmt.Appendf(nil, "u %d:%d:%d:%d\r", g.Kp, g.Kd, g.Ki, g.Ko), 4, sketchOK)
}

// PowerRate implements protocol.AccumulatingLoop. Each frame, the sketch adds
// (Kp × shortfall + Ki × owed) ÷ Ko to the PWM, and drops the fraction.
func (s *sketch) PowerRate(shortfall, owed float64) float64 {
	g := s.gains
	step := math.Trunc((float64(g.Kp)*float64(ticks(shortfall)) + float64(g.Ki)*owed) / float64(g.Ko))
	return step / sketchFullPWM / sketchFrame
}

// Clears implements protocol.AccumulatingLoop. A zero for one motor alone leaves its loop running.
func (s *sketch) Clears(targets []protocol.Target) bool {
	for _, t := range targets {
		if ticks(t.Speed) != 0 {
			return false
		}
	}
	return true
}

// ticks turns counts a second into the sketch's counts a frame.
func ticks(speed float64) int32 {
	return protocol.ToInt32(geometry.Clamp(speed*sketchFrame, math.MaxInt16))
}
