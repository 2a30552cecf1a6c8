package lidar

import "github.com/cognet-robot/cognet/hil/emulate"

// Settings are the keys that every lidar has in a config.
type Settings struct {
	Port       string
	Mask       [][2]float64 // is the driver's business: the scene has no parts of the robot
	UpsideDown bool
}

// SceneOf returns what a sensor in the simulator sees, and the seed of its noise.
func SceneOf(w emulate.Wiring) (Scene, uint64) {
	wiring := w.(emulate.BusWiring)
	return wiring.Range, wiring.Seed()
}
