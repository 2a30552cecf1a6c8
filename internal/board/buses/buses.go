// Package buses opens a Linux board's real I2C buses, serial ports, GPIO pins,
// PWM channels, CAN interfaces and input devices. When one cannot be opened, the
// error says why and what to do.
package buses

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"periph.io/x/conn/v3/i2c"
	"periph.io/x/host/v3/sysfs"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/evdev"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

type board struct {
	dev     string // "/dev"
	class   string // "/sys/class"
	openI2C func(number int) (i2c.BusCloser, error)
	gpio    gpioCalls

	inputs    sync.Map // each *input, by its name
	lineNames sync.Map // the name under which a line was taken, by its position

	mu  sync.Mutex
	i2c map[int]openBus
}

type openBus struct {
	bus  i2c.BusCloser
	node fs.FileInfo
}

var _ interface {
	drivers.OutputOpener
	drivers.EdgeOpener
	drivers.PWMOpener
	drivers.CANOpener
	evdev.Opener
	drivers.Reserver
} = (*board)(nil)

// New returns this machine's buses. It opens nothing.
func New() drivers.Buses {
	return &board{dev: "/dev", class: "/sys/class", gpio: linuxGPIO{}, openI2C: func(n int) (i2c.BusCloser, error) { return sysfs.NewI2C(n) }}
}

// IsReal tells package robot that a guardian process can reach every device on these buses.
func (*board) IsReal(string) bool { return true }

// I2C bypasses periph's registry, which lists the buses only once, so a bus that
// appears or is replugged later is found.
func (b *board) I2C(name string) (i2c.Bus, error) {
	number, err := devname.I2C(name)
	if err != nil {
		return nil, fmt.Errorf("%w (%s)", err, b.i2cPresent())
	}
	path := filepath.Join(b.dev, fmt.Sprint("i2c-", number))
	node, err := os.Stat(path)
	b.mu.Lock()
	defer b.mu.Unlock()
	if old, known := b.i2c[number]; known {
		if err == nil && os.SameFile(old.node, node) {
			return old.bus, nil
		}
		// Until an unplugged adapter's node is closed, the kernel notices no other USB device come or go.
		_ = old.bus.Close()
		delete(b.i2c, number)
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not exist (%s): on a Pi, put dtparam=i2c_arm=on in /boot/firmware/config.txt and reboot; elsewhere try sudo modprobe i2c-dev", path, b.i2cPresent())
	}
	bus, err := b.openI2C(number)
	if err != nil {
		if denied := accessDenied(path); denied != nil { // periph flattens its errors to text
			return nil, denied
		}
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	if b.i2c == nil {
		b.i2c = map[int]openBus{}
	}
	b.i2c[number] = openBus{bus, node}
	return bus, nil
}

func (b *board) i2cPresent() string { return present("I2C buses", glob(b.dev, "i2c-*")) }

func glob(dir string, patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(filepath.Join(dir, pattern))
		paths = append(paths, matches...)
	}
	return paths
}

func present(what string, names []string) string {
	const most = 12
	switch {
	case len(names) == 0:
		return "no " + what + " are present"
	case len(names) > most:
		return fmt.Sprintf("%s present: %s and %d more", what, strings.Join(names[:most], ", "), len(names)-most)
	}
	return what + " present: " + strings.Join(names, ", ")
}
