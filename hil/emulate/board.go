package emulate

import (
	"fmt"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers"
)

// Board is a drivers.Buses made of fakes, for testing a driver by itself. Fill
// in the buses that the driver opens, each under the exact name that it uses.
type Board struct {
	Lines    map[string]*Line
	I2CBuses map[string]*I2CBus
	CANBuses map[string]*CANBus
	// PWMChips has each chip's channels, from channel 0.
	PWMChips map[string][]*PWMChannel
	GPIO     *GPIO
}

func notOnBoard(what, field string) error {
	return fmt.Errorf("the emulated board has no %s: add it to Board.%s", what, field)
}

// Serial implements drivers.Buses.
func (b Board) Serial(path string, baud int) (drivers.Port, error) {
	if b.Lines[path] == nil {
		return nil, notOnBoard("port "+path, "Lines")
	}
	return b.Lines[path].Open(baud)
}

// I2C implements drivers.Buses.
func (b Board) I2C(name string) (i2c.Bus, error) {
	if b.I2CBuses[name] == nil {
		return nil, notOnBoard("I2C bus "+name, "I2CBuses")
	}
	return b.I2CBuses[name], nil
}

// CAN implements drivers.CANOpener.
func (b Board) CAN(name string) (drivers.CAN, error) {
	if b.CANBuses[name] == nil {
		return nil, notOnBoard("CAN interface "+name, "CANBuses")
	}
	return b.CANBuses[name].Open(), nil
}

// PWM implements drivers.PWMOpener.
func (b Board) PWM(chip string, channel int) (drivers.PWM, error) {
	channels := b.PWMChips[chip]
	if channel < 0 || channel >= len(channels) || channels[channel] == nil {
		return nil, notOnBoard(fmt.Sprintf("channel %d of PWM chip %s", channel, chip), "PWMChips")
	}
	return channels[channel].Open(), nil
}

// Pin implements drivers.Buses.
func (b Board) Pin(name string) (gpio.PinIn, error) {
	if b.GPIO == nil {
		return nil, notOnBoard("pins", "GPIO")
	}
	return b.GPIO.Pin(name)
}

// Output implements drivers.OutputOpener.
func (b Board) Output(pin string, high bool) (drivers.Output, error) {
	if b.GPIO == nil {
		return nil, notOnBoard("pins", "GPIO")
	}
	return b.GPIO.Output(pin, high)
}

// Edges implements drivers.EdgeOpener.
func (b Board) Edges(pull gpio.Pull, pins ...string) (drivers.Edges, error) {
	if b.GPIO == nil {
		return nil, notOnBoard("pins", "GPIO")
	}
	return b.GPIO.Edges(pull, pins...)
}
