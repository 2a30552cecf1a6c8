package devname

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var (
	pinNumber = regexp.MustCompile(`^(?i:GPIO)?(0|[1-9][0-9]{0,3})$`)
	// boardsDiffer matches the names that are one line on a Pi and another on a Jetson Nano, or on another Pi.
	boardsDiffer = regexp.MustCompile(`^(SPI[01]|UART1)_|_OUT$`)
)

// PinNumber returns the number in 17, GPIO17 or gpio17.
func PinNumber(name string) (n int, ok bool) {
	match := pinNumber.FindStringSubmatch(name)
	if match == nil {
		return 0, false
	}
	n, _ = strconv.Atoi(match[1])
	return n, true
}

// Pin gives GPIO17, gpio17, 17 and P1_11 one name. Only the board knows a pin's other names.
func Pin(name string) string {
	name = strings.ToUpper(name)
	n, ok := PinNumber(name)
	if !ok && !boardsDiffer.MatchString(name) {
		n, ok = PiLine(name)
	}
	if ok {
		return fmt.Sprint("GPIO", n)
	}
	return name
}

// NumberedChip is a GPIO chip whose lines the kernel has numbered, across all chips, from Base.
type NumberedChip struct {
	Label       string
	Base, Lines int

	folder string
}

// NumberedChips reads a folder such as /sys/class/gpio, which a kernel may lack.
func NumberedChips(class string) (chips []NumberedChip) {
	folders, _ := filepath.Glob(filepath.Join(class, "gpiochip*"))
	for _, folder := range folders {
		base, baseErr := strconv.Atoi(readText(folder + "/base"))
		lines, linesErr := strconv.Atoi(readText(folder + "/ngpio"))
		if baseErr == nil && linesErr == nil {
			chips = append(chips, NumberedChip{cmp.Or(readText(folder+"/label"), "unknown"), base, lines, folder})
		}
	}
	return chips
}

// SharesDeviceWith reports whether a chip such as gpiochip0 belongs to the same
// device as this one. A device may have several chips.
func (c NumberedChip) SharesDeviceWith(chip string) bool {
	device, err := filepath.EvalSymlinks(c.folder + "/device")
	if err != nil {
		return false
	}
	_, err = os.Stat(filepath.Join(device, chip))
	return err == nil || filepath.Base(device) == chip
}

func readText(path string) string {
	data, _ := os.ReadFile(path)
	return strings.Trim(string(data), "\x00 \n")
}
