package robot_test

import (
	"fmt"
	"log"
	"os"
	"sync"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/safety"
)

// Beacon is a component of your own.
type Beacon struct{ Colour string }

// Warn is a system of your own. It lights the beacon while a stop is latched.
type Warn struct {
	Colour string // a setting, from the config's "systems" section

	Status engine.Reads[safety.Status]
	Beacon engine.Writes[Beacon]
}

func (Warn) Schedule() engine.Schedule { return engine.Schedule{} }

func (s Warn) Run(engine.Tick) error {
	var beacon Beacon
	if status, _ := s.Status.Get(engine.Self); status.Latched {
		beacon.Colour = s.Colour
	}
	s.Beacon.Set(engine.Self, beacon)
	return nil
}

// A program runs a robot with a system of its own, stops it as MQTT would, and
// then replays the recording. A robot with devices also needs Options.Buses.
func Example() {
	exitOn := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	stateDir, err := os.MkdirTemp("", "lighthouse")
	exitOn(err)
	defer os.RemoveAll(stateDir)

	extensions := robot.Extensions{Systems: []engine.System{engine.Named("warn", Warn{})}}
	config, err := robot.Parse("robot.yaml", []byte(`
version: 1
name: lighthouse
systems:
  warn: {colour: amber}
mqtt: {broker: "off"}
api: {listen: "off"}
record: {min_free: 0}
`), extensions)
	exitOn(err)

	lit := make(chan Beacon, 1) // so that the tick never waits
	var once sync.Once
	r, err := robot.New(config, robot.Options{StateDir: stateDir, AfterTick: func(w *engine.World) {
		if beacon, _ := engine.Get[Beacon](w, engine.Self); beacon.Colour != "" {
			once.Do(func() { lit <- beacon })
		}
	}})
	exitOn(err)
	exitOn(r.Start())
	exitOn(r.Set(engine.Self, "safety/stop", []byte(`{"engaged": true}`)))
	fmt.Println("the beacon is", (<-lit).Colour)
	exitOn(r.Stop())

	report, err := robot.Replay(r.Recordings()[0], robot.ReplayOptions{Extensions: extensions})
	exitOn(err)
	fmt.Println("the replay is identical:", report.Identical)
	// Output:
	// the beacon is amber
	// the replay is identical: true
}

// Checking a config opens no device, so a test can check a robot's file on any machine.
func ExampleParse() {
	_, err := robot.Parse("rover.yaml", []byte(`version: 1
name: rover
imus:
  imu: {chip: mpu6050, bus: "1", adress: 0x69}
`), robot.Extensions{})
	fmt.Println(err)
	// Output: rover.yaml:4: imus.imu.adress: unknown key; did you mean "address"?
}
