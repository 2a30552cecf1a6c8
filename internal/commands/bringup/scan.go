package bringup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"

	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

// ScanOptions says where to look. With any Ports or Buses, nothing else is looked at.
type ScanOptions struct {
	Ports, Buses []string
	Parts        catalog.Catalog
	Protocols    []motor.Protocol // those to try on serial ports
	BusDrivers   motor.Drivers    // those to try on I2C and CAN
	// Emulated is the devices of an emulated board, whose places are the usual ones to look in.
	Emulated *inventory.Inventory
	// OnlyMotorsOnPorts saves the time that looking for sensors there would take.
	OnlyMotorsOnPorts bool
	Clock             clock.Clock
	// Progress is told of each try, by one goroutine at a time.
	Progress func(doing string)
}

// ScanResult is what a scan found.
type ScanResult struct {
	IMUs    []IMU    `json:"imus"`
	Motors  []Port   `json:"motors"`
	Cameras []Camera `json:"cameras"`
	Sensors []Sensor `json:"sensors"`
	// Controllers is the motors that are on no serial port.
	Controllers []Controller `json:"controllers"`
	// Notes says where nothing was found, and what was left alone and why.
	Notes []string `json:"notes"`
	// Config is all of the above as the text of a config.
	Config string `json:"config"`
}

// Empty reports whether no device was found.
func (v *ScanResult) Empty() bool {
	return len(v.IMUs)+len(v.Motors)+len(v.Controllers)+len(v.Cameras)+len(v.Sensors) == 0
}

func (v *ScanResult) note(format string, args ...any) {
	if note := printable(fmt.Sprintf(format, args...)); !slices.Contains(v.Notes, note) {
		v.Notes = append(v.Notes, note)
	}
}

// IMU is a chip that answered.
type IMU struct {
	Bus      string `json:"bus"`
	BusSpeed int    `json:"bus_speed,omitempty"`
	Address  int    `json:"address"`
	Chip     string `json:"chip"`
	Model    string `json:"model"`
}

// Port is a serial port and the motors that answered on it.
type Port struct {
	Port   string        `json:"port"`
	Joints []motor.Found `json:"joints"`
}

// Scan looks for IMUs, motors, cameras and other sensors. It sends only requests to read, and
// never opens a console or a port that another program is seen to hold.
func Scan(ctx context.Context, b Board, o ScanOptions) (*ScanResult, error) {
	v := &ScanResult{IMUs: []IMU{}, Motors: []Port{}, Cameras: []Camera{}, Sensors: []Sensor{}, Controllers: []Controller{}, Notes: []string{}}
	everywhere := len(o.Ports)+len(o.Buses) == 0
	if everywhere && o.Emulated != nil {
		o.Ports, o.Buses = v.emulatedPlaces(*o.Emulated)
	} else if everywhere {
		o.Ports, o.Buses = v.usualPlaces(b)
		v.Cameras = append(v.Cameras, b.cameras()...)
		v.notePWM(b)
	}
	v.scanBuses(b, o)
	if everywhere {
		v.scanPads(b, o.Parts)
	}
	if err := v.scanPorts(ctx, b, o); err != nil {
		return nil, err
	}
	if o.Emulated != nil && v.Empty() && len(v.Notes) == 0 {
		v.note("the config has no device on a serial port, I2C or CAN")
	}
	v.Config = v.config(o.Parts)
	return v, nil
}

func (v *ScanResult) usualPlaces(b Board) (ports, buses []string) {
	ports = b.usbPorts()
	if len(ports) == 0 {
		v.note("there is no USB serial port: check the controller's power, and that its cable carries data")
	}
	for _, uart := range b.uarts() {
		// A UART may lead to Bluetooth, or to a controller in simple serial mode, where any byte is a speed.
		v.note("%s was left alone, as UARTs are: if a controller in packet mode is on it, give --port %[1]s", uart)
	}
	wired, internal := b.i2cBuses()
	if len(wired) == 0 {
		v.note("there is no I2C bus for sensors: %s", b.enableI2C())
	}
	for _, number := range wired {
		buses = append(buses, strconv.Itoa(number))
	}
	if len(internal) > 0 {
		v.note("the board's own I2C buses %v were left alone: give --bus to scan one", internal)
	}
	return ports, append(buses, b.canInterfaces()...)
}

// emulatedPlaces returns where some devices are wired, and notes those that no scan can find.
func (v *ScanResult) emulatedPlaces(devices inventory.Inventory) (ports, buses []string) {
	for _, d := range devices {
		before, onPins := len(ports)+len(buses), false
		for _, c := range d.Claims {
			switch c.Bus {
			case drivers.OnSerial:
				ports = append(ports, c.Name)
			case drivers.OnI2C, drivers.OnCAN:
				buses = append(buses, c.Name)
			case drivers.OnPin, drivers.OnPWM:
				onPins = true
			}
		}
		if onPins && len(ports)+len(buses) == before {
			v.note("%s is wired to plain pins or PWM, which answer nothing, so no scan can find it: copy its entry from this config", d.Path())
		}
	}
	return ports, buses
}

// unclaimedBus hides the addresses that belong to another driver.
type unclaimedBus struct {
	i2c.Bus
	claimed func(address uint16) bool
}

func (u unclaimedBus) Tx(address uint16, w, r []byte) error {
	if u.claimed(address) {
		return errors.New("no such device or address")
	}
	return u.Bus.Tx(address, w, r)
}

func (v *ScanResult) scanBuses(b Board, o ScanOptions) {
	seen := map[string]bool{}
	for _, name := range o.Buses {
		switch number, err := devname.I2C(name); {
		case seen[devname.Bus(name)]:
		case b.isCAN(name):
			v.scanCAN(b, o, name)
		case err != nil:
			v.note("%v", err)
		default:
			v.scanI2C(b, o, number)
		}
		seen[devname.Bus(name)] = true
	}
}

func (v *ScanResult) scanI2C(b Board, o ScanOptions, number int) {
	name, node := strconv.Itoa(number), devname.I2CNode(number)
	o.Progress("looking for chips on " + node)
	bus, err := b.Buses.I2C(name)
	if err != nil {
		v.note("%v", err)
		return
	}
	bus = unclaimedBus{bus, func(address uint16) bool {
		driver := b.kernelDriver(number, address)
		if driver != "" {
			v.note("0x%02x on %s was left alone: the kernel's driver %s has it", address, node, driver)
		}
		return driver != ""
	}}
	// Each search is kept from the addresses that those before it have explained.
	var known []uint16
	rest := unclaimedBus{bus, func(address uint16) bool { return slices.Contains(known, address) }}
	env := o.env(oneI2CBus{b.Buses, rest})

	imus, err := imu.Probe(bus, o.Clock, o.Parts.Chips()...)
	for _, f := range imus {
		v.IMUs = append(v.IMUs, IMU{Bus: name, BusSpeed: b.busSpeed(number), Address: int(f.Address), Chip: f.Chip, Model: f.Model})
		known = append(known, f.Address)
	}
	if err == nil {
		var controllers []Controller
		controllers, err = findControllers(env, o.BusDrivers, drivers.OnI2C, name)
		for _, c := range controllers {
			v.Controllers, known = append(v.Controllers, c), append(known, uint16(c.Address))
		}
	}
	if err == nil {
		var sensors []Sensor
		sensors, err = findSensors(env, o.Parts, drivers.OnI2C, name)
		for _, s := range sensors {
			v.Sensors, known = append(v.Sensors, s), append(known, uint16(s.Address))
		}
	}
	if err != nil {
		v.note("%s: %v", node, err)
	} else if v.noteStrangers(rest, number, o)+len(known) == 0 {
		v.note("no chip that is known answers on %s: check its power, and that SDA and SCL are not swapped", node)
	}
}

func (o ScanOptions) env(buses drivers.Buses) drivers.Env {
	return drivers.Env{Clock: o.Clock, Buses: buses, Log: slog.New(slog.DiscardHandler)}
}
