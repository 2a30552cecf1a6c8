package devname

import "fmt"

// PiPWMOverlay is the line of a Raspberry Pi's config.txt that puts channels 0 and 1
// on GPIO12 and GPIO13. Without its parameters, a Pi 5 has other channels than a Pi 4.
const PiPWMOverlay = "dtoverlay=pwm-2chan,pin=12,func=4,pin2=13,func2=4"

// headerPWM names whichever chip is the only one behind a board's header.
const headerPWM = "header"

const piPins = "channel 0 is GPIO12 or GPIO18, and 1 is GPIO13 or GPIO19, as the overlay says"

// soleChips is the pins of each chip that is the only one behind its board's header, by
// its device's name. A chip's number changes with the kernel, and that name does not.
var soleChips = map[string]string{
	"2020c000.pwm":   piPins, // Pi 1 and Zero
	"3f20c000.pwm":   piPins, // Pi 2, 3 and Zero 2
	"fe20c000.pwm":   piPins, // Pi 4
	"1f00098000.pwm": "channels 0 to 3 are GPIO12, GPIO13, GPIO18 and GPIO19, if the overlay says so",
	"7000a000.pwm":   "channel 0 is pin 32 and 2 is pin 33 of a Jetson Nano",
}

// orinChips is the same for a Jetson Orin Nano or NX, which has a chip for each pin.
var orinChips = map[string]string{
	"3280000.pwm": "channel 0 is pin 15 of an Orin Nano or NX",
	"32e0000.pwm": "channel 0 is pin 32 of an Orin Nano or NX",
	"32c0000.pwm": "channel 0 is pin 33 of an Orin Nano or NX",
}

// MeansPWM reports whether a config's name for a PWM chip means the one with this
// name, such as pwmchip0, and this device, such as 1f00098000.pwm.
func MeansPWM(typed, name, device string) bool {
	return PWM(typed) == name || typed == device || typed == headerPWM && soleChips[device] != ""
}

// IsFanPWM reports whether a device is the one for a Raspberry Pi 5's fan. It can be
// pwmchip0, and the kernel holds only one of its channels.
func IsFanPWM(device string) bool { return device == "1f0009c000.pwm" }

// HeaderPWM returns the lasting name of a device that is known to have pins on a
// header, and says which they are. Both are empty for any other.
func HeaderPWM(device string) (name, pins string) {
	if pins := soleChips[device]; pins != "" {
		return headerPWM, pins
	}
	if pins := orinChips[device]; pins != "" {
		return device, pins
	}
	return "", ""
}

// mostHeaderChannels is how many channels the largest of soleChips has.
const mostHeaderChannels = 4

// CheckPWM refuses a channel that a chip of this name has on no board. That is usually a pin's number.
func CheckPWM(chip string, channel int) error {
	switch {
	case chip == headerPWM && channel >= mostHeaderChannels:
		return fmt.Errorf("%s has no PWM channel %d: give the channel, not the pin's number. On a Pi, 0 is GPIO12 and 1 is GPIO13; cognet scan lists this board's", chip, channel)
	case orinChips[chip] != "" && channel > 0:
		return fmt.Errorf("%s has no PWM channel %d: its %s", chip, channel, orinChips[chip])
	}
	return nil
}
