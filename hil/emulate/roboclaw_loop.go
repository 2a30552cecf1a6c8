package emulate

import (
	"cmp"
	"math"
	"time"
)

// The RoboClaw's firmware is closed. Its manual gives the four settings of the
// speed loop, but not their scale: here an error of QPPS at a P of 1 is full power.
const (
	clawFrame = time.Second / 300
	clawOne   = 0x10000 // a gain of 1
	// clawResponse is the time constant that tuning gives a wheel's speed.
	clawResponse = 15 * time.Millisecond
)

// clawTuning is the velocity PID of one channel, as it is on the wire.
type clawTuning struct{ p, i, d, qpps uint32 }

var clawFactoryTuning = clawTuning{p: clawOne, i: clawOne / 2, d: clawOne / 4, qpps: 44000}

// tuning returns the PID that a channel runs with.
func (r *RoboClaw) tuning(i int) clawTuning {
	switch {
	case r.tunings[i] != nil:
		return *r.tunings[i]
	case r.Untuned:
		return clawTuning{}
	case r.FactoryTuning:
		return clawFactoryTuning
	}
	// These suit the motor, as those that Motion Studio finds do.
	c := r.channels[i]
	m := c.shaft.Mechanics()
	decay := math.Exp(-clawFrame.Seconds() / cmp.Or(m.Inertia, clawResponse).Seconds())
	integral := clawOne * (1 - m.DeadBand) * (1 - math.Exp(-clawFrame.Seconds()/clawResponse.Seconds()))
	return clawTuning{
		p: uint32(integral * decay / (1 - decay)), i: uint32(integral),
		qpps: uint32(cmp.Or(c.shaft.FullSpeed()*c.perRadian, float64(clawFactoryTuning.qpps))),
	}
}

// clawLoop is the speed loop of one channel. Its errors are shares of QPPS.
type clawLoop struct {
	running   bool
	nextFrame time.Duration
	target    float64 // counts/s
	integral  float64
	lastError float64
	duty      float64
}

// step runs one frame, given the encoder's counts a second.
func (l *clawLoop) step(t clawTuning, speed float64) {
	shortfall := (l.target - speed) / float64(max(t.qpps, 1))
	direct := (float64(t.p)*shortfall + float64(t.d)*(shortfall-l.lastError)) / clawOne
	integral := l.integral + float64(t.i)/clawOne*shortfall
	l.duty = max(-1, min(direct+integral, 1))
	if t.i > 0 {
		// At full power the integral follows the power, at the pace at which the gains expect the motor to.
		integral += (l.duty - direct - integral) * float64(t.i) / (float64(t.p) + float64(t.i))
	}
	l.integral, l.lastError = integral, shortfall
}

// setSpeed gives a channel's loop a target in counts a second, and starts it.
func (r *RoboClaw) setSpeed(i int, speed float64) {
	l := &r.motion[i].loop
	if !l.running {
		*l = clawLoop{running: true, nextFrame: r.now}
	}
	l.target = speed
	r.channels[i].regulate(l.target, 0, l.duty)
}

// setDuty halts a channel's loop, and sets its power directly.
func (r *RoboClaw) setDuty(i int, duty float64) {
	r.motion[i].loop.running = false
	r.channels[i].driveDuty(duty)
}

// turnUntil moves a channel's motor on to a time, with each frame of its loop on the way.
func (r *RoboClaw) turnUntil(i int, now time.Duration) {
	c, l := &r.channels[i], &r.motion[i].loop
	for ; l.running && l.nextFrame < now; l.nextFrame += clawFrame {
		c.shaft.Advance(l.nextFrame)
		l.step(r.tuning(i), c.shaft.State().SensedVelocity*c.perRadian)
		c.regulate(l.target, 0, l.duty)
	}
	c.shaft.Advance(now)
}
