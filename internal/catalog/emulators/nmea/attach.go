package nmea

import (
	"cmp"
	"errors"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
)

// World is where a receiver is. The simulator's wiring is one.
type World interface {
	// Origin is where on Earth the robot started, in degrees and in metres above sea level.
	Origin() (latitude, longitude, altitude float64)
	// FromOrigin is how far the sensor's mount is from there now, in metres.
	FromOrigin() (east, north float64)
}

// Attach connects a receiver that reports once a second.
func Attach(w emulate.Wiring) error {
	sim, ok := w.(interface {
		emulate.BusWiring
		World
	})
	if !ok {
		return errors.New("this wiring does not say where on Earth the robot is")
	}
	var s struct {
		Port string
		Baud int
	}
	if err := w.Settings(&s); err != nil {
		return err
	}
	w.Serial(s.Port, New(sim, Options{Baud: cmp.Or(s.Baud, 9600), Period: time.Second, Seed: sim.Seed()}))
	return nil
}
