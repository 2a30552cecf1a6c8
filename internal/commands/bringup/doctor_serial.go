package bringup

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/drivers/motor"
)

func (e *examination) checkPorts() {
	present := slices.Concat(e.usbPorts(), e.uarts())
	if e.config == nil {
		for _, port := range present {
			e.checkPort(port)
		}
		return
	}
	for _, key := range sorted(e.config.Motors) {
		c := e.config.Motors[key]
		if e.exists(c.Port) {
			e.checkPort(c.Port)
		} else {
			e.add(Fail, "serial", fmt.Sprintf("motors.%s is on %s, which does not exist", key, c.Port), e.findPort(c.Port, present))
		}
		e.checkSerialLoad(key, c)
	}
}

func (e *examination) isRunning(name string) bool {
	return slices.ContainsFunc(e.running, func(p process) bool { return p.name == name })
}

func (e *examination) findPort(port string, present []string) string {
	isUSB := strings.Contains(port, "USB") || strings.Contains(port, "ACM") || strings.Contains(port, "/by-")
	fix := "plug the controller in, with a cable that carries data"
	switch {
	case !isUSB && e.isPi():
		fix = "put enable_uart=1 (on a Pi 5, dtparam=uart0=on) in /boot/firmware/config.txt and reboot"
	case isUSB && e.isRunning("brltty"):
		fix = "brltty is running, and takes some USB adapters for braille displays: unless you use one, sudo apt-get remove brltty, and replug"
	}
	if len(present) > 0 {
		fix += "; or use one of " + strings.Join(present, ", ")
	}
	return fix
}

func (e *examination) checkPort(port string) {
	node := e.node(port)
	name := filepath.Base(node)
	e.checkAccess(port)
	e.checkName("serial", "/dev/serial", port)
	if what, fix := e.console(node, e.running); what != "" {
		e.add(Fail, "console", port+" is "+what+", whose text would reach the motors", fix)
	} else if holders := e.holders(node, e.running); len(holders) > 0 {
		e.add(Fail, "serial", port+" is in use by "+strings.Join(holders, " and "), "stop that, unless it is this robot")
	} else {
		e.add(OK, "console", port+" is no console, and no program is seen to have it", "")
	}
	if strings.HasPrefix(name, "ttyACM") && e.isRunning("ModemManager") {
		e.add(Warn, "serial", "ModemManager may send modem commands to "+port+" when it is plugged in",
			"unless the robot has a modem, sudo systemctl disable --now ModemManager")
	}
	switch latency, err := strconv.Atoi(e.text("/sys/bus/usb-serial/devices/" + name + "/latency_timer")); {
	case err != nil: // only FTDI adapters have the timer
	case latency > 1:
		e.add(Warn, "usb latency", fmt.Sprintf("%s holds each reply back for up to %d ms", port, latency),
			`put ACTION=="add", SUBSYSTEM=="usb-serial", DRIVER=="ftdi_sio", ATTR{latency_timer}="1" in /etc/udev/rules.d/90-robot.rules, and replug`)
	default:
		e.add(OK, "usb latency", fmt.Sprintf("%s holds replies back for %d ms", port, latency), "")
	}
}

func (e *examination) checkSerialLoad(key string, c motor.Config) {
	size := specOf(c.Protocol, e.own.Protocols).CycleBytes
	if size == 0 || c.Baud <= 0 {
		return
	}
	load := float64(len(c.Joints)*size*10) * c.Rate / float64(c.Baud)
	sum := fmt.Sprintf("motors.%s: %d joints × %d bytes × 10 bits × %g reads a second is %.0f%% of %d baud", key, len(c.Joints), size, c.Rate, 100*load, c.Baud)
	if load > 1 {
		e.add(Warn, "bus load", fmt.Sprintf("%s, so there will be only %.0f reads", sum, c.Rate/load), "raise the baud rate, in the config and on the devices")
		return
	}
	e.add(OK, "bus load", sum, "")
}
