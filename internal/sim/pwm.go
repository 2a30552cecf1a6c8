package sim

import (
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers"
)

func pwmClaim(chip string, channel int) drivers.Claim {
	return drivers.Claim{Bus: drivers.OnPWM, Name: chip, Address: uint16(channel)}
}

// PWM implements drivers.PWMOpener.
func (p *process) PWM(chip string, channel int) (opened drivers.PWM, err error) {
	life := p.life.Load()
	claim := pwmClaim(chip, channel)
	switch emulated := p.rig.pwm[placeOf(claim)]; {
	case life.ended.Load():
		err = errSevered
	case emulated != nil:
		opened = emulated.Open()
	case p.rig.mayBeReal(claim):
		opened, err = p.rig.machine().PWM(chip, channel)
	default:
		err = notEmulated(fmt.Sprintf("channel %d of PWM chip %s", channel, chip))
	}
	if err != nil {
		return nil, err
	}
	return severablePWM{opened, life}, nil
}

type severablePWM struct {
	drivers.PWM
	life *life
}

func (s severablePWM) Set(period, high time.Duration) error {
	if s.life.ended.Load() {
		return errSevered
	}
	return s.PWM.Set(period, high)
}
