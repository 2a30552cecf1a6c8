package sim

import (
	"cmp"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/robot"
)

// chargedCell is a freshly charged cell's voltage, by battery.chemistry.
var chargedCell = map[string]float64{"lipo": 4.15, "li-ion": 4.15, "lifepo4": 3.35, "nimh": 1.35, "lead-acid": 2.1}

// New builds the rig for a robot's config.
func New(config *robot.Config, o Options) (*Rig, error) { return build(hardwareOf(config), o) }

// Check reports the problems in a config's sim section.
func Check(config *robot.Config) error {
	_, err := RealDevices(config)
	return err
}

// RealDevices returns what the config lists under sim.real.
func RealDevices(config *robot.Config) ([]string, error) {
	settings, err := hardwareOf(config).settings()
	return settings.Real, err
}

// hardwareOf picks out of a config what the rig is built from.
func hardwareOf(c *robot.Config) Hardware {
	h := Hardware{
		Inventory: c.Inventory(), IMUs: c.IMUs, Motors: c.Motors, Cameras: c.Cameras, Buttons: c.Buttons, Sim: c.Sim,
		FullVoltage: cmp.Or(c.Battery.Full, chargedCell[c.Battery.Chemistry]*float64(c.Battery.Cells)),
	}
	if d := c.Drive; d != nil {
		h.Drive = &emulate.Drive{
			Kind: d.Kind, Left: d.Left, Right: d.Right, WheelRadius: d.WheelRadius, Track: d.Track,
			Wheels: d.Wheels, Steering: d.Steering, Wheelbase: d.Wheelbase, BaseRadius: d.BaseRadius, Angles: d.Angles,
		}
		h.TopWheelSpeed = d.MaxSpeed / d.WheelRadius
	}
	if a := c.Avoid; a != nil {
		h.Outline.Radius = a.Radius
		for _, corner := range a.Polygon {
			if len(corner) == 2 { // the config's own check reports any other
				h.Outline.Corners = append(h.Outline.Corners, complex(corner[0], corner[1]))
			}
		}
	}
	return h
}
