package emulate

import (
	"math"
	"time"
)

const (
	sketchFrame   = 33 * time.Millisecond
	sketchFullPWM = 255
)

// sketchGains are the four numbers of ros_arduino_bridge's command "u".
type sketchGains struct{ p, d, i, divisor int16 }

var sketchStockGains = sketchGains{p: 20, d: 12, divisor: 50}

// tolerance is the speed error, in counts a frame, that the loop may be left
// with: what its division rounds to nothing, and a count for the encoder's steps.
func (g sketchGains) tolerance() float64 {
	return math.Abs(float64(g.divisor))/max(math.Abs(float64(g.p)), 1) + 1
}

// sketchLoop is the speed loop of one motor. Each frame adds to the power instead
// of setting it, so a wheel that does not follow gets more and more. The widths
// of the numbers are those of an AVR, and overflow as they do there.
type sketchLoop struct {
	target    int16 // counts a frame
	lastCount int32
	lastTicks int16 // counted in the frame before
	integral  int16
	pwm       int32
}

// step runs one frame, and returns the PWM.
func (l *sketchLoop) step(g sketchGains, count int32) int {
	ticks := int16(count - l.lastCount)
	shortfall := int32(l.target) - int32(ticks)
	push := int32(g.p)*shortfall - int32(g.d*(ticks-l.lastTicks)) + int32(l.integral)
	l.pwm += avrDivide(push, int32(g.divisor))
	if -sketchFullPWM < l.pwm && l.pwm < sketchFullPWM {
		l.integral += int16(int32(g.i) * shortfall)
	}
	l.pwm = max(-sketchFullPWM, min(l.pwm, sketchFullPWM))
	l.lastCount, l.lastTicks = count, ticks
	return int(l.pwm)
}

// avrDivide divides as an AVR does, where nothing traps a division by zero.
func avrDivide(a, b int32) int32 {
	switch {
	case b != 0:
		return a / b
	case a < 0:
		return 1
	}
	return -1
}
