// Package hcsr04 emulates the HC-SR04 ultrasonic sensor on its two pins. As the real one
// does, it answers no echo with a pulse of 38 ms, hears none from a slanted wall or one
// that covers it, and reads too far within 2 cm. It does not hear other sensors' pings.
package hcsr04

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
)

const (
	degree = math.Pi / 180
	beam   = 30 * degree

	shortestTrigger = 10 * time.Microsecond
	burstTakes      = 450 * time.Microsecond
	givesUpAfter    = 38 * time.Millisecond
)

// Sonar is the sensor. It is an emulate.Device.
type Sonar struct {
	look       func(spread float64) float64
	echo       func(at time.Duration, high bool)
	random     *rand.Rand
	soundSpeed float64

	triggered bool
	raisedAt  time.Duration
	busyUntil time.Duration
	frozen    bool
	stuck     bool // ECHO has risen, and will not fall
}

// New returns a sensor in air of some temperature. Look gives the distance to the nearest
// thing within a beam, and echo drives that pin.
func New(look func(spread float64) float64, echo func(at time.Duration, high bool), celsius float64, seed uint64) *Sonar {
	return &Sonar{look: look, echo: echo, random: rand.New(rand.NewPCG(seed, 4)), soundSpeed: 331.3 * math.Sqrt(1+celsius/273.15)}
}

// Attach connects a sensor as its settings say.
func Attach(wiring emulate.Wiring) error {
	s := struct {
		Trigger, Echo string
		Temperature   float64
	}{Temperature: 20}
	if err := wiring.Settings(&s); err != nil {
		return err
	}
	w := wiring.(emulate.BusWiring)
	sonar := New(func(spread float64) float64 { return w.Range(0, spread) }, w.Input(s.Echo), s.Temperature, w.Seed())
	w.Output(s.Trigger, sonar.Trigger)
	w.Power(sonar)
	return nil
}

// Trigger sets the level of TRIG. The ping leaves when that falls.
func (s *Sonar) Trigger(now time.Duration, high bool) {
	fell := s.triggered && !high
	if high && !s.triggered {
		s.raisedAt = now
	}
	s.triggered = high
	if !fell || now-s.raisedAt < shortestTrigger || now < s.busyUntil || s.stuck {
		return
	}
	s.busyUntil = now + burstTakes
	s.echo(s.busyUntil, true)
	if s.stuck = s.frozen; !s.stuck {
		s.busyUntil += s.flight()
		s.echo(s.busyUntil, false)
	}
}

// flight is how long the ping takes to come back.
func (s *Sonar) flight() time.Duration {
	distance := s.look(beam)
	if distance > 4.2 || distance < 0.005 || s.glancesOff(distance) {
		return givesUpAfter
	}
	// While its transducer still rings, it hears only a ping that has gone to and fro several times.
	distance *= math.Ceil(0.022 / distance)
	return time.Duration(2 * (distance + 0.0005*s.random.NormFloat64()) / s.soundSpeed * float64(time.Second))
}

// glancesOff reports whether the nearest surface is at over 45° to the ping. How much nearer it gets
// one degree outside the beam is the tangent of that angle; a much greater step is another obstacle.
func (s *Sonar) glancesOff(distance float64) bool {
	tangent := (distance - s.look(beam+2*degree)) / (distance * degree)
	return tangent > 1 && tangent < 10
}

// Freeze has ECHO stay high from the next ping on, as some clones' does.
func (s *Sonar) Freeze(on bool) { s.frozen = on }

// Advance implements emulate.Device.
func (s *Sonar) Advance(now time.Duration) {
	if !s.frozen {
		s.Reset(now)
	}
}

// Reset implements emulate.Device. It frees a stuck ECHO.
func (s *Sonar) Reset(now time.Duration) {
	if s.stuck {
		s.stuck = false
		s.echo(max(now, s.busyUntil), false)
	}
}
