package bringup

import (
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/evdev"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

// checkDevices looks at every place that a device claims, and at the load on each shared bus.
func (e *examination) checkDevices(devices inventory.Inventory) {
	checks := map[drivers.BusKind]func(inventory.Device, drivers.Claim){
		drivers.OnI2C: e.checkOnI2C, drivers.OnSerial: e.checkOnSerial, drivers.OnVideo: e.checkOnVideo,
		drivers.OnPin: e.checkOnPin, drivers.OnPWM: e.checkOnPWM, drivers.OnCAN: e.checkOnCAN, evdev.Bus: e.checkOnInput,
	}
	for _, d := range devices {
		if d.Section == catalog.Cameras {
			if e.config.Cameras[d.Key].NeedsOpenCV() {
				e.checkOpenCV()
			}
			e.checkPlugins(e.config.Cameras[d.Key].Source)
		}
		for _, c := range d.Claims {
			if check := checks[c.Bus]; check != nil {
				check(d, c)
			}
		}
	}
	for _, load := range devices.Loads(e.measuredSpeed) {
		if load.Overloaded() {
			e.add(Fail, "bus load", load.Problem(), load.Fix())
		} else {
			e.add(OK, "bus load", load.Name+": "+load.Arithmetic(), "")
		}
	}
}

func (e *examination) checkWhatIsPluggedIn() {
	wired, _ := e.i2cBuses()
	if len(wired) == 0 {
		e.add(Warn, "i2c", "there is no I2C bus for sensors", e.enableI2C())
	}
	for _, number := range wired {
		e.checkAccess(devname.I2CNode(number))
	}
	for _, port := range slices.Concat(e.usbPorts(), e.uarts()) {
		e.checkPort(port)
	}
	for _, p := range e.pads(e.parts) {
		e.checkAccess(p.Path)
	}
	for _, c := range e.cameras() {
		e.checkOpenCV()
		e.checkPlugins(c.Source)
		if devname.Video(c.Source) != "" {
			e.checkAccess(c.Source)
		}
	}
}

func (e *examination) checkName(check, links, path string) {
	if stable := e.stableName(links, path); stable != path && e.config != nil {
		e.add(Warn, check, path+" may be another device after a replug or a reboot", "write "+stable+" in the config")
	}
}

func (e *examination) checkOnPin(d inventory.Device, _ drivers.Claim) {
	chips := e.list("/dev", "gpiochip*")
	if len(chips) == 0 {
		effect := d.Path() + " cannot reach its pins"
		if d.Section == catalog.Buttons {
			effect = "the stop button reads as pressed"
		}
		e.add(Fail, "gpio", "there is no /dev/gpiochip*, so "+effect, "run on the robot's board, or give its container that device")
	}
	for _, chip := range chips {
		e.checkAccess(chip)
	}
	if d.Section == catalog.Buttons && e.isJetson() && e.config.Buttons[d.Key].Pull != "external" {
		e.add(Fail, "gpio", d.Path()+" needs a pull-down, which a Jetson cannot set, so it reads as pressed",
			"fit 1 kΩ from the pin to ground, with at most 100 Ω in series with the contact, and set "+d.Path()+".pull: external")
	}
}

func (e *examination) checkOnCAN(d inventory.Device, c drivers.Claim) {
	folder := "/sys/class/net/" + c.Name
	flags, _ := strconv.ParseUint(e.text(folder+"/flags"), 0, 32)
	switch {
	case !e.exists(folder):
		e.add(Fail, "can", fmt.Sprintf("%s is on %s, which does not exist", d.Path(), c.Name), "plug the adapter in, or load its overlay; ip link lists the interfaces")
	case flags&unix.IFF_UP == 0:
		bitrate := "RATE"
		if c.Baud > 0 {
			bitrate = strconv.Itoa(c.Baud)
		}
		e.add(Fail, "can", c.Name+" is down", fmt.Sprintf("sudo ip link set %s up type can bitrate %s", c.Name, bitrate))
	default:
		e.add(OK, "can", c.Name+" is up", "")
	}
}
