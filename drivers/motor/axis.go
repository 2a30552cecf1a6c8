package motor

import (
	"cmp"
	"math"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/joint"
)

// settled is how near to its goal, in radians, a joint at rest keeps that goal
// on a stop. A loaded servo sits a little below its goal, and would sink by as
// much again each time that it was told to hold where it is.
const settled = 0.03

// axis turns one joint's commands into targets and its readings into states.
type axis struct {
	Channel
	speedStep float64
	encoder   encoder
	wheel     wheelWatch

	asked   float64 // counts/s, of a wheel
	moving  bool    // the device may be acting on a command to move
	goal    float64 // counts, of a position joint
	hasGoal bool
	holding bool
}

func newAxis(c Channel, spec Spec) axis {
	return axis{Channel: c, speedStep: spec.SpeedStep, encoder: newEncoder(c, spec)}
}

// reconnect starts afresh on a controller that has just been opened. Its loop may be nil.
func (a *axis) reconnect(c Config, loop protocol.AccumulatingLoop) {
	a.encoder.reconnected = true
	a.wheel = wheelWatch{stillFor: c.StallTime, wrongWayFor: c.RunawayTime, power: loopPower{loop: loop, limit: c.StallPower}}
	a.asked, a.moving, a.hasGoal, a.holding = 0, false, false, false
}

func (a *axis) target(now time.Duration, c joint.Command) Target {
	t := a.translate(now, c)
	if a.wheel.power.loop != nil {
		a.wheel.power.ask(now, math.Round(a.asked/a.speedStep)*a.speedStep)
	}
	if math.Abs(a.asked) < a.speedStep {
		a.wheel.ask(now, 0)
	} else {
		a.wheel.ask(now, a.asked)
	}
	return t
}

func (a *axis) translate(now time.Duration, c joint.Command) Target {
	a.moving = a.moving || c.Move
	a.asked = 0
	scale := protocol.CountsPerRadian(a.Joint)
	switch {
	case a.Mode == Position:
		if c.Move {
			a.goal, a.hasGoal, a.holding = protocol.Counts(a.Joint, c.Position), true, false
		} else if !a.holding {
			a.goal, a.hasGoal, a.holding = a.restingPlace(now), true, true
		}
		return Target{Count: protocol.ToInt32(a.goal), Speed: math.Abs(cmp.Or(c.Velocity, a.MaxSpeed) * scale), Hold: a.holding}
	case !c.Move:
		return Target{}
	case a.Mode == Duty:
		duty := protocol.DutyFor(a.Joint, c.Velocity)
		a.asked = a.SpeedAt(duty) * scale
		if a.Reverse {
			duty = -duty
		}
		return Target{Duty: duty}
	}
	a.asked = geometry.Clamp(c.Velocity*scale, math.MaxInt32)
	return Target{Speed: a.asked}
}

// restingPlace is where a position joint that is stopped now should hold:
// where it has got to since it was last read.
func (a *axis) restingPlace(now time.Duration) float64 {
	e := &a.encoder
	at := float64(e.total)
	if !a.hasGoal {
		return at
	}
	left := a.goal - at
	if e.speed == 0 && math.Abs(left/protocol.CountsPerRadian(a.Joint)) < settled {
		return a.goal
	}
	return at + geometry.Clamp(left, math.Abs(e.speed)*(now-e.began).Seconds())
}

func (a *axis) observe(began, now time.Duration, r Reading) joint.State {
	state := joint.State{Current: r.Current, Voltage: r.Voltage, Temperature: r.Temperature, Fault: r.Fault}
	if a.CountsPerTurn != 0 {
		a.encoder.accept(began, now, r)
		// Adding zero turns a reversed joint's -0 into 0.
		state.Position, state.Velocity = protocol.Angle(a.Joint, float64(a.encoder.total))+0, a.encoder.speed/protocol.CountsPerRadian(a.Joint)+0
	}
	if a.Mode == Velocity {
		state.TopSpeed = r.TopSpeed / math.Abs(protocol.CountsPerRadian(a.Joint))
	}
	return state
}
