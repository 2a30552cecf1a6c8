package dynamixel

import (
	"cmp"
	"fmt"

	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

// dxlModels names the common servos that have the X series' control table.
// Those with no current unit report load in its place.
var dxlModels = map[uint16]struct {
	name    string
	ampUnit float64
}{
	30: {"MX-28", 0}, 311: {"MX-64", 0.00336}, 321: {"MX-106", 0.00336},
	1020: {"XM430-W350", 0.00269}, 1030: {"XM430-W210", 0.00269}, 1060: {"XL430-W250", 0}, 1070: {"XC430-W150", 0},
	1120: {"XM540-W270", 0.00269}, 1190: {"XL330-M077", 0.001}, 1200: {"XL330-M288", 0.001},
}

const xl320 = 350 // despite its name, it has a table of its own

// modelOf names a model, and reports whether it has the X series' control table.
func modelOf(number uint16) (name string, known bool) {
	if number == xl320 {
		return "XL-320", false
	}
	name = dxlModels[number].name
	return cmp.Or(name, fmt.Sprint("model ", number)), name != "" || number >= 1000 && number < 2000
}

// identify pings once. Every model answers that, whatever its settings.
func identify(bus *servo.Bus, id byte) error {
	reply, err := bus.Order(id, servo.Ping, dxlPingSize)
	if err != nil {
		return err
	}
	if name, known := modelOf(servo.Registers{Data: reply}.U16(0)); !known {
		return fmt.Errorf("it identifies as %s, which is not of the X series and has other registers, so it was left alone: "+
			"use an XL330, XL430, XC, XM, XH or XW servo, or an MX-28, MX-64 or MX-106 on Protocol 2.0", name)
	}
	return nil
}
