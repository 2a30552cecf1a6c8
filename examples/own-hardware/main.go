// Own-hardware is cognet with two motor controllers and two range sensors of its
// own, and an emulator for each. It uses only cognet's public packages.
package main

import (
	"reflect"

	"github.com/cognet-robot/cognet/cli"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/emulate"
)

// Range is the distance to what is ahead of a sensor, of either model.
type Range struct {
	Distance float64 `json:"distance" unit:"m"`
}

func main() {
	cli.Main(
		cli.Protocols(Pico{}),
		cli.MotorDrivers(Hat{}),
		cli.Sensors(sonarKind, beamKind),
		cli.Components(engine.Component{Name: "ranger/range", Type: reflect.TypeFor[Range](), Exported: true}),
		cli.Systems(engine.Named("approach", Approach{Gap: 0.3})),
		cli.Emulators(emulate.Own{
			Motors: []emulate.MotorEmulator{
				{Protocol: "pico", New: newEmulatedPico},
				{Protocol: "hat", Attach: attachEmulatedHat},
			},
			Sensors: []emulate.SensorEmulator{
				{Kind: "sonar", Attach: attachEmulatedSonar},
				{Kind: "beam", Attach: attachEmulatedBeam},
			},
		}),
	)
}
