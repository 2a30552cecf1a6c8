package bringup

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
)

func (e *examination) checkOnSerial(d inventory.Device, c drivers.Claim) {
	if e.exists(c.Name) {
		e.checkPort(c.Name)
	} else {
		e.add(Fail, "serial", fmt.Sprintf("%s is on %s, which does not exist", d.Path(), c.Name), e.findPort(c.Name, slices.Concat(e.usbPorts(), e.uarts())))
	}
	if c.Load <= 0 || c.Baud <= 0 {
		return
	}
	sum := fmt.Sprintf("%s: %s is %.0f%% of %d baud", d.Path(), cmp.Or(d.Traffic, "its traffic"), 100*c.Load, c.Baud)
	if c.Load > 1 {
		e.add(Warn, "bus load", fmt.Sprintf("%s, so there will be only %.0f%% of the readings", sum, 100/c.Load), "raise the baud rate, in the config and on the devices")
	} else {
		e.add(OK, "bus load", sum, "")
	}
}

func (e *examination) isRunning(name string) bool {
	return slices.ContainsFunc(e.running, func(p process) bool { return p.name == name })
}

func (e *examination) findPort(port string, present []string) string {
	isUSB := strings.Contains(port, "USB") || strings.Contains(port, "ACM") || strings.Contains(port, "/by-")
	fix := "plug the device in, with a cable that carries data"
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
		e.add(Fail, "console", port+" is "+what+", whose text would reach the device", fix)
	} else if holders := e.holders(node, e.running); len(holders) > 0 {
		e.add(Fail, "serial", port+" is in use by "+strings.Join(holders, " and "), "stop that, unless it is this robot")
	} else {
		e.add(OK, "console", port+" is no console, and no program is seen to have it", "")
	}
	e.checkModemManager(port, name)
	switch latency, err := strconv.Atoi(e.text("/sys/bus/usb-serial/devices/" + name + "/latency_timer")); {
	case err != nil: // only FTDI adapters have the timer
	case latency > 1:
		e.add(Warn, "usb latency", fmt.Sprintf("%s holds each reply back for up to %d ms", port, latency),
			`put ACTION=="add", SUBSYSTEM=="usb-serial", DRIVER=="ftdi_sio", ATTR{latency_timer}="1" in /etc/udev/rules.d/90-robot.rules, and replug`)
	default:
		e.add(OK, "usb latency", fmt.Sprintf("%s holds replies back for %d ms", port, latency), "")
	}
}

// checkModemManager reads what udev has recorded of a USB port, which is what
// ModemManager goes by. That runs as root and takes no lock, so nothing else keeps it off.
func (e *examination) checkModemManager(port, name string) {
	if !e.isRunning("ModemManager") || !strings.HasPrefix(name, "ttyACM") && !strings.HasPrefix(name, "ttyUSB") {
		return
	}
	record := "/run/udev/data/c" + e.text("/sys/class/tty/"+name+"/dev")
	property := func(key string) string { return strings.Join(e.field(record, "E:"+key+"="), " ") }
	if property("ID_MM_PORT_IGNORE") == "1" || property("ID_MM_DEVICE_IGNORE") == "1" && property("ID_MM_DEVICE_PROCESS") != "1" {
		e.add(OK, "serial", "a udev rule keeps ModemManager off "+port, "")
		return
	}
	match := fmt.Sprintf("KERNEL==%q", name)
	if vendor, model := property("ID_VENDOR_ID"), property("ID_MODEL_ID"); vendor != "" && model != "" {
		match = fmt.Sprintf("ENV{ID_VENDOR_ID}==%q, ENV{ID_MODEL_ID}==%q", vendor, model)
	}
	e.add(Warn, "serial", "no udev rule keeps ModemManager off "+port+", so it may send modem commands there, even while cognet has the port",
		`put SUBSYSTEM=="tty", `+match+`, ENV{ID_MM_DEVICE_IGNORE}="1" in /etc/udev/rules.d/90-robot.rules, and replug; or, unless the robot has a modem, sudo systemctl disable --now ModemManager`)
}
