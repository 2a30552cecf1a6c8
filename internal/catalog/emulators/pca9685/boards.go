package pca9685

import (
	"cmp"
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/emulate"
)

// settings is a config's, which the emulator takes for the truth about the robot.
type settings struct {
	Board     string         `yaml:"board"`
	Frequency float64        `yaml:"frequency"`
	Bridges   map[int]inputs `yaml:"bridges"`
	Servos    map[int]servo  `yaml:"servos"`
	ESCs      map[int]esc    `yaml:"escs"`
}

// board is what its maker wires to the chip: motors by their number, the rest by their channel.
type board struct {
	motors map[int][]inputs
	servos map[int]servo
	escs   map[int]esc
}

func tb6612(pwm, a, b int) inputs { return inputs{&pwm, &a, &b} }

func twoInputs(a, b int) inputs { return inputs{A: &a, B: &b} }

// donkeyTick is the microseconds in one of the steps at 60 Hz in which DonkeyCar states its pulses.
const donkeyTick = 4.08

var boards = map[string]board{
	"motor-hat":              {motors: map[int][]inputs{1: {tb6612(8, 9, 10)}, 2: {tb6612(13, 11, 12)}, 3: {tb6612(2, 3, 4)}, 4: {tb6612(7, 5, 6)}}},
	"jetbot":                 {motors: map[int][]inputs{1: {tb6612(8, 9, 10)}, 2: {tb6612(13, 12, 11)}}},
	"waveshare-jetbot":       {motors: map[int][]inputs{1: {twoInputs(1, 0)}, 2: {twoInputs(2, 3)}}},
	"waveshare-racer-motors": {motors: map[int][]inputs{1: {tb6612(0, 1, 2), tb6612(7, 6, 5)}}},
	"donkeycar": {
		escs:   map[int]esc{0: {Forward: 500 * donkeyTick, Neutral: 370 * donkeyTick, Reverse: 220 * donkeyTick}},
		servos: map[int]servo{1: {Left: 460 * donkeyTick, Right: 290 * donkeyTick}},
	},
	"jetracer": {
		servos: map[int]servo{0: {Left: 1500 + 488, Right: 1500 - 488}},
		escs:   map[int]esc{1: {Forward: 2100, Neutral: 1500, Reverse: 900}},
	},
}

// Attach connects a *Chip at the claimed address, with the motors wired to it as the settings say.
func Attach(w emulate.BusWiring, at []drivers.Claim, motors []emulate.Motor) error {
	var s settings
	if err := w.Settings(&s); err != nil {
		return err
	}
	chip := newChip()
	for _, m := range motors {
		l := s.loadFor(m)
		if l == nil {
			return fmt.Errorf("the emulated board %q has nothing with id %d: correct the joint's id or the settings", s.Board, m.ID)
		}
		chip.loads = append(chip.loads, l)
	}
	w.I2C(at[0].Name, at[0].Address, chip)
	return nil
}

func (s settings) loadFor(m emulate.Motor) load {
	b := boards[s.Board]
	if in, given := s.Bridges[m.ID]; given {
		return &dcMotors{[]inputs{in}, m.Shaft}
	}
	if bridges, has := b.motors[m.ID]; has {
		return &dcMotors{bridges, m.Shaft}
	}
	if v, stock := s.Servos[m.ID], b.servos[m.ID]; v != (servo{}) || stock != (servo{}) {
		v.Left, v.Right = cmp.Or(v.Left, stock.Left), cmp.Or(v.Right, stock.Right)
		v.Neutral = cmp.Or(v.Neutral, (v.Left+v.Right)/2)
		v.channel, v.shaft = m.ID, m.Shaft
		return &v
	}
	if e, stock := s.ESCs[m.ID], b.escs[m.ID]; e != (esc{}) || stock != (esc{}) {
		e.Forward, e.Neutral, e.Reverse = cmp.Or(e.Forward, stock.Forward), cmp.Or(e.Neutral, stock.Neutral), cmp.Or(e.Reverse, stock.Reverse)
		e.ArmTime = cmp.Or(e.ArmTime, time.Second)
		e.channel, e.shaft = m.ID, m.Shaft
		return &e
	}
	return nil
}
