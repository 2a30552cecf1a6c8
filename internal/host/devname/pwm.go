package devname

import (
	"path"
	"strings"
)

// PWM gives 0, pwmchip0 and /sys/class/pwm/pwmchip0 one name, pwmchip0, and
// leaves other text as it is. Only the board knows which chip a device's name means.
func PWM(chip string) string {
	if digits := strings.TrimPrefix(path.Base(chip), "pwmchip"); number.MatchString(digits) {
		return "pwmchip" + digits
	}
	return chip
}
