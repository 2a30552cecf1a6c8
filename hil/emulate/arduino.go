package emulate

import (
	"fmt"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/hil/physics"
)

const (
	arduinoBoot     = 1600 * time.Millisecond
	arduinoAutoStop = 2000 * time.Millisecond
	arduinoArgument = 15 // characters; the firmware overruns its buffer beyond them

	// A Mega's bootloader starts the sketch after a silence: a short one from the
	// reset, or a long one once it has heard a byte.
	megaFirstSilence = 833 * time.Millisecond
	megaLaterSilence = 5 * time.Second
)

// Arduino is an Uno that runs ros_arduino_bridge, speed loop included. Opening
// its line in memory resets it, as DTR does; a pty has no DTR.
type Arduino struct {
	// NoRawPWM makes it the original firmware, which lacks the command "o".
	NoRawPWM bool

	channels [2]encoderChannel
	loops    [2]sketchLoop
	gains    sketchGains
	moving   bool   // the loops run
	pwm      [2]int // on the pins
	command  byte
	args     [2][]byte
	field    int // 0 is the command, 1 and 2 the arguments

	now, orderedAt, bootedAt, nextFrame time.Duration

	// Mega gives it the bootloader of a Mega 2560, which stays for as long as bytes keep coming.
	Mega bool
}

// NewArduino returns a running board whose left and right motors are those
// with the IDs 1 and 2.
func NewArduino(motors []Motor) *Arduino {
	return &Arduino{channels: encoderChannels(motors), gains: sketchStockGains, nextFrame: sketchFrame}
}

// Reset implements SerialDevice.
func (a *Arduino) Reset(now time.Duration) {
	a.Advance(now)
	for i := range a.channels {
		a.channels[i].shaft.Drive(physics.Drive{})
		a.channels[i].setCount(0)
	}
	*a = Arduino{NoRawPWM: a.NoRawPWM, Mega: a.Mega, channels: a.channels, gains: sketchStockGains, now: now}
	if a.Mega {
		a.bootAt(now + megaFirstSilence)
	} else {
		a.bootAt(now + arduinoBoot)
	}
}

func (a *Arduino) bootAt(at time.Duration) {
	a.bootedAt, a.orderedAt, a.nextFrame = at, at, at+sketchFrame
}

func (a *Arduino) resetOnOpen(now time.Duration) { a.Reset(now) }

// Advance implements SerialDevice.
func (a *Arduino) Advance(now time.Duration) {
	for ; a.nextFrame <= now; a.nextFrame += sketchFrame {
		a.runUntil(a.nextFrame)
		a.frame()
	}
	a.runUntil(now)
}

// runUntil moves the motors on to a time that is no later than the next frame.
func (a *Arduino) runUntil(now time.Duration) {
	if stopAt := a.orderedAt + arduinoAutoStop; now > stopAt {
		a.turnUntil(stopAt)
		a.setPWM(0, 0)
	}
	a.turnUntil(now)
	for i := range a.channels {
		if a.now < a.bootedAt { // nothing is counted before the sketch runs
			a.channels[i].setCount(0)
		}
	}
	a.now = now
}

func (a *Arduino) turnUntil(now time.Duration) {
	for i := range a.channels {
		a.channels[i].shaft.Advance(now)
	}
}

// frame runs both loops once. After an auto-stop they keep their output, unless a wheel was turning.
func (a *Arduino) frame() {
	if !a.moving {
		if a.loops[0].lastTicks != 0 || a.loops[1].lastTicks != 0 {
			a.resetLoops()
		}
		return
	}
	for i := range a.loops {
		a.pwm[i] = a.loops[i].step(a.gains, int32(a.channels[i].count()))
	}
	a.regulate()
}

func (a *Arduino) resetLoops() {
	for i := range a.loops {
		a.loops[i] = sketchLoop{lastCount: int32(a.channels[i].count())}
	}
}

// regulate tells the shafts of the loops' targets and power.
func (a *Arduino) regulate() {
	perSecond := 1 / sketchFrame.Seconds()
	for i, loop := range a.loops {
		a.channels[i].regulate(float64(loop.target)*perSecond, a.gains.tolerance()*perSecond, float64(a.pwm[i])/sketchFullPWM)
	}
}

// setPWM halts the loops, and sets the power directly.
func (a *Arduino) setPWM(left, right int16) {
	a.moving = false
	for i, pwm := range [2]int16{left, right} {
		a.pwm[i] = max(-sketchFullPWM, min(int(pwm), sketchFullPWM))
		a.channels[i].driveDuty(float64(a.pwm[i]) / sketchFullPWM)
	}
}

// Receive implements SerialDevice.
func (a *Arduino) Receive(now time.Duration, request []byte) (reply []byte) {
	if a.Advance(now); now < a.bootedAt {
		if a.Mega && len(request) > 0 {
			a.bootAt(now + megaLaterSilence)
		}
		return nil
	}
	for _, b := range request {
		switch {
		case b == '\r':
			reply = append(append(reply, a.run()...), "\r\n"...)
			a.command, a.args[0], a.args[1], a.field = 0, a.args[0][:0], a.args[1][:0], 0
		case b == ' ':
			a.field = min(a.field+1, 2)
		case a.field == 0:
			a.command = b
		case len(a.args[a.field-1]) < arduinoArgument:
			a.args[a.field-1] = append(a.args[a.field-1], b)
		}
	}
	return reply
}

func (a *Arduino) run() string {
	left, right := leadingInt(string(a.args[0])), leadingInt(string(a.args[1]))
	switch {
	case a.command == 'b':
		return "57600"
	case a.command == 'e':
		return fmt.Sprint(int32(a.channels[0].count()), int32(a.channels[1].count()))
	case a.command == 'r':
		a.channels[0].setCount(0)
		a.channels[1].setCount(0)
		if a.resetLoops(); a.moving {
			a.regulate()
		}
	case a.command == 'm' && (left != 0 || right != 0):
		a.orderedAt, a.moving = a.now, true
		a.loops[0].target, a.loops[1].target = left, right
		a.regulate()
	case a.command == 'm', a.command == 'o' && !a.NoRawPWM:
		a.orderedAt = a.now
		a.resetLoops()
		a.setPWM(left, right)
	case a.command == 'u':
		// The sketch takes a missing gain from memory that it never set. In its AVR build that held zero.
		var gains [4]int16
		for i, word := range strings.SplitN(string(a.args[0]), ":", len(gains)) {
			gains[i] = leadingInt(word)
		}
		a.gains = sketchGains{p: gains[0], d: gains[1], i: gains[2], divisor: gains[3]}
	default:
		return "Invalid Command"
	}
	return "OK"
}

// leadingInt is C's atoi with a 16-bit int.
func leadingInt(text string) (n int16) {
	digits, negative := strings.CutPrefix(text, "-")
	for i := 0; i < len(digits) && digits[i] >= '0' && digits[i] <= '9'; i++ {
		n = 10*n + int16(digits[i]-'0')
	}
	if negative {
		return -n
	}
	return n
}
