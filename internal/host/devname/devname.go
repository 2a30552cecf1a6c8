// Package devname reads the ways in which people write a bus, a camera or a pin,
// so that all of cognet agrees on whether two names mean the same thing.
package devname

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
)

var (
	i2cName = regexp.MustCompile(`^(?i:(?:/dev/)?i2c-?)?([0-9]{1,4})$`)
	number  = regexp.MustCompile(`^[0-9]{1,3}$`)
)

// I2C returns the number of a bus written as 1, I2C1, i2c-1 or /dev/i2c-1.
func I2C(name string) (int, error) {
	match := i2cName.FindStringSubmatch(name)
	if match == nil {
		return 0, fmt.Errorf(`%q is not an I2C bus: give its number, such as "1"`, name)
	}
	return strconv.Atoi(match[1])
}

// I2CNode is the device node of a bus.
func I2CNode(number int) string { return fmt.Sprint("/dev/i2c-", number) }

// Bus gives all spellings of an I2C bus one name, and leaves other text as it is.
func Bus(name string) string {
	if number, err := I2C(name); err == nil {
		return I2CNode(number)
	}
	return name
}

// Video returns the device node that a camera's source names. It is empty for a
// file, a URL or a pipeline.
func Video(source string) string {
	switch source = strings.TrimSpace(source); {
	case number.MatchString(source):
		return "/dev/video" + source
	case strings.HasPrefix(source, "/dev/") && !strings.HasPrefix(source, "/dev/shm/"):
		return path.Clean(source)
	}
	return ""
}
