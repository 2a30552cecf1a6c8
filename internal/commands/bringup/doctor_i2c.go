package bringup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

func (b Board) enableI2C() string {
	if b.isPi() {
		return "sudo raspi-config nonint do_i2c 0, and reboot"
	}
	return "sudo modprobe i2c-dev, and enable the header's I2C pins if the board needs that"
}

// measuredSpeed is the speed that the board runs a claim's bus at, or zero if it does not say.
func (e *examination) measuredSpeed(c drivers.Claim) int {
	number, err := devname.I2C(c.Name)
	if c.Bus != drivers.OnI2C || err != nil {
		return 0
	}
	return e.busSpeed(number)
}

func (e *examination) checkOnI2C(d inventory.Device, c drivers.Claim) {
	number, err := devname.I2C(c.Name)
	if err != nil || !e.exists(devname.I2CNode(number)) {
		fix := e.enableI2C()
		if wired, _ := e.i2cBuses(); len(wired) > 0 {
			fix = fmt.Sprintf("set %s.bus to one of %v, or %s", d.Path(), wired, fix)
		}
		e.add(Fail, "i2c", fmt.Sprintf("%s is on I2C bus %s, which does not exist", d.Path(), c.Name), fix)
		return
	}
	e.checkAccess(devname.I2CNode(number))
	if e.isOwnBus(number) && !e.isMuxChannel(number) {
		fix := e.enableI2C()
		if wired, _ := e.i2cBuses(); len(wired) > 0 {
			fix = fmt.Sprintf("unless it is wired there, set %s.bus to one of %v", d.Path(), wired)
		}
		e.add(Warn, "i2c", fmt.Sprintf("%s is on %s, which is one of the board's own buses and not the header's", d.Path(), devname.I2CNode(number)), fix)
	}
	e.checkKernelDrivers(d, c.Address, number)
	if d.Part.StretchesClock && e.isPi() && strings.Contains(e.adapter(number), "bcm2835") {
		e.add(Warn, "i2c", d.Path()+" stretches the clock, which garbles samples on this Pi's I2C controller",
			"use a software bus: dtoverlay=i2c-gpio in /boot/firmware/config.txt")
	}
	if speed := e.busSpeed(number); speed != 0 && c.Baud != 0 && speed != c.Baud {
		fix := fmt.Sprintf("set the bus's speed in %s to %d", d.Path(), speed)
		if d.SpeedKey != "" {
			fix = fmt.Sprintf("set %s.%s: %d", d.Path(), d.SpeedKey, speed)
		}
		if e.isPi() && speed < c.Baud {
			fix = fmt.Sprintf("put dtparam=i2c_arm_baudrate=%d in /boot/firmware/config.txt and reboot, or %s", c.Baud, fix)
		}
		e.add(Warn, "i2c", fmt.Sprintf("%s runs at %d Hz, and the config says %d", devname.I2CNode(number), speed, c.Baud), fix)
	}
}

// checkKernelDrivers looks for a driver of the kernel's that has the device's
// address. For a chip that probes, only a driver of the same sort of chip is in
// the way; that of a clock at 0x68 is not.
func (e *examination) checkKernelDrivers(d inventory.Device, wanted uint16, bus int) {
	for _, entry := range e.list("/sys/bus/i2c/devices", fmt.Sprintf("%d-*", bus)) {
		var address uint16
		if _, err := fmt.Sscanf(entry[strings.LastIndexByte(entry, '-')+1:], "%x", &address); err != nil {
			continue
		}
		driver := e.kernelDriver(bus, address)
		sameSort := slices.ContainsFunc(e.parts.In(d.Section), func(p catalog.Part) bool {
			return p.KernelDriver != "" && strings.Contains(driver, p.KernelDriver)
		})
		if driver != "" && (address == wanted || wanted == 0 && sameSort) {
			e.add(Fail, "i2c", fmt.Sprintf("the kernel's driver %s has 0x%02x on %s, where %s is looked for", driver, address, devname.I2CNode(bus), d.Path()),
				"remove the overlay that loads that driver, or move the chip to its other address")
		}
	}
}
