package robot

import (
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/logic/avoid"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/gnss"
	"github.com/cognet-robot/cognet/types/power"
	ranging "github.com/cognet-robot/cognet/types/range"
)

// reading is a stock component that a sensor writes, whether its kind is ours or a user's.
type reading struct {
	engine.Component              // under its usual name
	standIn          drivers.Kind // measures it, in a replay by a program that lacks the real kind
}

func readingOf[T any]() reading {
	var zero T
	return reading{engine.ComponentOf(zero), drivers.Sensor("recorded", func(map[string]any, drivers.Env, *drivers.Mailbox[T]) drivers.Device { return nil })}
}

var readings = []reading{readingOf[ranging.Scan](), readingOf[ranging.Distance](), readingOf[gnss.Fix](), readingOf[power.Meter]()}

// readingBy returns the first reading that passes a test, or a zero one.
func readingBy(wanted func(reading) bool) reading {
	if i := slices.IndexFunc(readings, wanted); i >= 0 {
		return readings[i]
	}
	return reading{}
}

// usualName is empty for a type that is not a stock reading.
func usualName(t reflect.Type) string {
	return readingBy(func(r reading) bool { return r.Type == t }).Name
}

// nameInWorld returns the name that a type has in this robot.
func (r *Robot) nameInWorld(t reflect.Type) string {
	for _, c := range r.world.Components() {
		if c.Type == t {
			return c.Name
		}
	}
	return ""
}

// describeSensors says what a recording needs to know of the sensors.
func (r *Robot) describeSensors() (sensors []recording.Sensor) {
	for _, d := range r.config.devices.In(catalog.Sensors) {
		measured := d.Measures().Type
		sensors = append(sensors, recording.Sensor{
			Key: d.Key, Own: d.Part.Own, Component: r.nameInWorld(measured), Stock: usualName(measured),
			Mount: body.Pose{X: d.Mount.X, Y: d.Mount.Y, Heading: d.Mount.Yaw},
		})
	}
	return sensors
}

// takeRecordedSensors makes the sensors what they were to the program that made a recording,
// which may have had kinds of its own, under our names too, and names to which ours gave way.
func (c *Config) takeRecordedSensors(header *recording.Header) {
	for i := range c.devices {
		d := &c.devices[i]
		recorded := header.Sensor(d.Key)
		if isStockSensor(*d) && slices.Contains(header.Started, asideName(d.System)) {
			d.System = asideName(d.System)
		}
		// A file that does not list its sensors still shows by their systems whose kinds they were.
		if isStockSensor(*d) && (recorded.Own || !slices.Contains(header.Started, d.System)) {
			d.Part = catalog.Part{}
		}
		stock := readingBy(func(r reading) bool { return r.Name == recorded.Stock })
		if stock.Type == nil {
			continue
		}
		if d.Part.Name == "" {
			// It is in no family, so no system is made for it, and the recorded one is stood in for.
			d.Part, d.System = catalog.Part{Section: catalog.Sensors, Name: stock.standIn.Name(), Kind: stock.standIn, Own: true}, ""
			d.Mount = avoid.Mount{X: recorded.Mount.X, Y: recorded.Mount.Y, Yaw: recorded.Mount.Heading}
		}
		if nameOfType(c.extensions.Components, stock.Type) == "" && recorded.Component != "" {
			c.extensions.Components = append(slices.Clip(c.extensions.Components), engine.Component{Name: recorded.Component, Type: stock.Type})
		}
	}
}
