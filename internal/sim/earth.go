package sim

import "github.com/cognet-robot/cognet/internal/scenery/plane"

// Origin is a place on Earth.
type Origin struct {
	Latitude  float64 `yaml:"latitude" min:"-85" max:"85" doc:"Degrees north."`
	Longitude float64 `yaml:"longitude" min:"-180" max:"180" doc:"Degrees east."`
	Altitude  float64 `yaml:"altitude" min:"-500" max:"9000" doc:"Metres above sea level."`
}

// SetDefaults implements the hook of yamlfile.
func (o *Origin) SetDefaults() { *o = Origin{Latitude: 51.4779, Longitude: -0.0015, Altitude: 45} }

// Origin and FromOrigin are what the emulator of a satellite receiver asserts of its wiring.
func (w *wiring) Origin() (latitude, longitude, altitude float64) {
	o := w.rig.settings.Origin
	return o.Latitude, o.Longitude, o.Altitude
}

// FromOrigin is where the sensor's mount is now, in metres.
func (w *wiring) FromOrigin() (east, north float64) {
	mount := w.rig.hardware.Inventory.Device(w.key).Mount
	sensor := plane.Advance(w.Pose(), mount.X, mount.Y, 0)
	return sensor.X, sensor.Y
}
