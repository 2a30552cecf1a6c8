package bringup

import (
	"fmt"
	"maps"
	"strings"

	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

func (b Board) enableI2C() string {
	if b.isPi() {
		return "sudo raspi-config nonint do_i2c 0, and reboot"
	}
	return "sudo modprobe i2c-dev, and enable the header's I2C pins if the board needs that"
}

func (e *examination) checkI2C() {
	wired, _ := e.i2cBuses()
	if e.config == nil {
		if len(wired) == 0 {
			e.add(Warn, "i2c", "there is no I2C bus for sensors", e.enableI2C())
		}
		for _, number := range wired {
			e.checkAccess(devname.I2CNode(number))
		}
		return
	}
	atRealSpeed := maps.Clone(e.config.IMUs)
	for _, key := range sorted(e.config.IMUs) {
		c := e.config.IMUs[key]
		number, err := devname.I2C(c.Bus)
		if err != nil || !e.exists(devname.I2CNode(number)) {
			fix := e.enableI2C()
			if len(wired) > 0 {
				fix = fmt.Sprintf("set imus.%s.bus to one of %v, or %s", key, wired, fix)
			}
			e.add(Fail, "i2c", fmt.Sprintf("imus.%s is on I2C bus %s, which does not exist", key, c.Bus), fix)
			continue
		}
		e.checkAccess(devname.I2CNode(number))
		e.checkChip(key, c, number)
		if speed := e.busSpeed(number); speed != 0 && speed != c.BusSpeed {
			fix := fmt.Sprintf("set imus.%s.bus_speed: %d", key, speed)
			if e.isPi() && speed < c.BusSpeed {
				fix = fmt.Sprintf("put dtparam=i2c_arm_baudrate=%d in /boot/firmware/config.txt and reboot, or %s", c.BusSpeed, fix)
			}
			e.add(Warn, "i2c", fmt.Sprintf("%s runs at %d Hz, and the config says %d", devname.I2CNode(number), speed, c.BusSpeed), fix)
			c.BusSpeed = speed
			atRealSpeed[key] = c
		}
	}
	e.checkI2CLoad(atRealSpeed)
}

func (e *examination) checkChip(key string, c imu.Config, bus int) {
	// Without an address, only a driver of IMUs can be a rival; a clock at 0x68 is not.
	for _, entry := range e.list("/sys/bus/i2c/devices", fmt.Sprintf("%d-*", bus)) {
		var address uint16
		if _, err := fmt.Sscanf(entry[strings.LastIndexByte(entry, '-')+1:], "%x", &address); err != nil {
			continue
		}
		driver := e.kernelDriver(bus, address)
		isIMU := strings.HasPrefix(driver, "inv") || strings.Contains(driver, "lsm6") || strings.Contains(driver, "bno055")
		if driver != "" && (int(address) == c.Address || c.Address == 0 && isIMU) {
			e.add(Fail, "i2c", fmt.Sprintf("the kernel's driver %s has 0x%02x on %s, where imus.%s is looked for", driver, address, devname.I2CNode(bus), key),
				"remove the overlay that loads that driver, or move the IMU to its other address")
		}
	}
	if c.Chip == "bno055" && e.isPi() && strings.Contains(e.adapter(bus), "bcm2835") {
		e.add(Warn, "i2c", fmt.Sprintf("imus.%s stretches the clock, which garbles samples on this Pi's I2C controller", key),
			"use a software bus: dtoverlay=i2c-gpio in /boot/firmware/config.txt")
	}
}

func (e *examination) checkI2CLoad(configs map[string]imu.Config) {
	overloaded := false
	loads := imu.CheckAll(configs, func(key, problem string) {
		if cause, fix, ok := strings.Cut(problem, "): "); ok && strings.HasSuffix(key, ".rate") {
			overloaded = true
			e.add(Fail, "bus load", cause+")", fix)
		}
	}, e.own.Chips...)
	for _, load := range loads {
		if !overloaded { // or the load would leave out the IMU that was refused
			e.add(OK, "bus load", load.Bus+": "+load.Arithmetic, "")
		}
	}
}
