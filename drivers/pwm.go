package drivers

import (
	"fmt"
	"time"
)

// PWM is one of the board's own hardware PWM channels. Its pulses go on after
// Close, and after the process dies.
type PWM interface {
	// Set starts a pulse every period, which is high for the given time: from
	// zero, which holds the pin low, to the whole period.
	Set(period, high time.Duration) error
	// Close leaves the pulses as they are. Set a safe width first.
	Close() error
}

// PWMOpener is implemented by Buses that have PWM channels.
type PWMOpener interface {
	PWM(chip string, channel int) (PWM, error)
}

// PWM opens a channel without changing its pulses. The chip is a number, such
// as "0" or pwmchip0, or its device's name, such as 1f00098000.pwm, which stays
// the same from one kernel to the next. Opening keeps nobody else out: see Reserve.
func (e Env) PWM(chip string, channel int) (PWM, error) {
	name := fmt.Sprintf("channel %d of PWM chip %s", channel, chip)
	opener, ok := e.Buses.(PWMOpener)
	if !ok {
		return nil, e.lacks(name, "PWMOpener")
	}
	opened, err := opener.PWM(chip, channel)
	if err != nil {
		return nil, err
	}
	return checkedPWM{opened, name}, nil
}

// checkedPWM refuses impossible pulses, so that no PWMOpener has to.
type checkedPWM struct {
	PWM
	name string
}

func (p checkedPWM) Set(period, high time.Duration) error {
	if period <= 0 || high < 0 || high > period {
		return fmt.Errorf("%s cannot be high for %v in every %v: give a period above zero, and a width from zero to the period", p.name, high, period)
	}
	return p.PWM.Set(period, high)
}
