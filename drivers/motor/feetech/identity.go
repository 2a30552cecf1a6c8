package feetech

import (
	"cmp"
	"fmt"

	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

// The series of a Feetech servo. STS and SMS share one control table.
const (
	seriesSMS = 8
	seriesSTS = 9
	seriesHLS = 10
)

// modelNames goes by series and model.
var modelNames = map[[2]byte]string{
	{5, 4}: "SCS0009", {8, 44}: "SM8512BL", {9, 2}: "STS3032", {9, 3}: "STS3215", {9, 11}: "STS3250",
}

// protocol1Names is the Dynamixels on Protocol 1.0, which has the same framing.
// Their table starts with two bytes of model number, the firmware and the ID.
var protocol1Names = map[uint16]string{
	12: "AX-12", 18: "AX-18", 300: "AX-12W", 360: "MX-12W", 29: "MX-28", 310: "MX-64", 320: "MX-106",
}

// modelOf names a part from the first bytes of its table, and reports whether
// the rest is the table of the STS series.
func modelOf(id byte, identity []byte) (name string, known bool) {
	if name, ok := protocol1Names[servo.Registers{Data: identity}.U16(0)]; ok && identity[3] == id {
		return "Dynamixel " + name + " on Protocol 1.0", false
	}
	series, model := identity[stsModel], identity[stsModel+1]
	named := func(family string) string {
		return cmp.Or(modelNames[[2]byte{series, model}], fmt.Sprintf("%s model %d.%d", family, series, model))
	}
	switch lowFirst := identity[stsByteOrder] == 0; {
	case identity[stsByteOrder] == 1: // some of these have the series number of an STS
		return named("SCS"), false
	case lowFirst && series == seriesSTS:
		return named("STS"), true
	case lowFirst && series == seriesSMS:
		return named("SMS"), true
	case lowFirst && series == seriesHLS:
		return named("HLS"), false
	}
	return fmt.Sprintf("an unknown model whose table starts % x", identity), false
}

// identify asks once, and for no more than every part with this framing has.
func identify(bus *servo.Bus, id byte) error {
	identity, err := bus.ReadOnce(id, 0, stsIdentitySize)
	if err != nil {
		return err
	}
	if name, known := modelOf(id, identity); !known {
		return fmt.Errorf("it identifies as %s, whose registers differ from those of Feetech's STS series, so it was left alone: use an STS or SMS servo", name)
	}
	return nil
}
