package cli_test

import (
	"time"

	"github.com/cognet-robot/cognet/cli"
	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
)

// Creep drives ahead until the robot has gone some way.
type Creep struct {
	Distance float64 // m; a setting, as in systems: {creep: {distance: 2}}

	Pose engine.Reads[body.Pose]
	Auto engine.Writes[drive.Auto]
}

// Schedule runs it on every tick, since a command that is not renewed times out.
func (Creep) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s Creep) Run(engine.Tick) error {
	var command drive.Auto
	if pose, known := s.Pose.Get(engine.Self); known && pose.X < s.Distance {
		command.Linear = 0.2
	}
	s.Auto.Set(engine.Self, command)
	return nil
}

// This is the whole main function of a robot with a system of its own. The program
// has all of cognet's commands, and each of them knows the system:
//
//	go run . check robot.yaml
//	go run . run robot.yaml --sim --set systems.creep.distance=2
func ExampleMain() {
	cli.Main(cli.Systems(engine.Named("creep", Creep{Distance: 1})))
}

// Light is what a light meter measures.
type Light struct {
	Lux float64 `json:"lux"`
}

type meterSettings struct{ Bus string }

const meterAddress = 0x23

// meter is the driver.
type meter struct {
	settings meterSettings
	env      drivers.Env
	out      *drivers.Mailbox[Light]
}

func (meter) Open() error  { return nil }
func (meter) Close() error { return nil }

func (m meter) Poll() (next time.Duration, err error) {
	bus, err := m.env.Buses.I2C(m.settings.Bus)
	if err != nil {
		return 0, err
	}
	var lux [1]byte
	if err := bus.Tx(meterAddress, nil, lux[:]); err != nil {
		return 0, err
	}
	m.out.Put(Light{Lux: float64(lux[0])})
	return 100 * time.Millisecond, nil
}

// emulatedMeter stands in a room that has a window at x = 1.
type emulatedMeter struct{ pose func() body.Pose }

func (emulatedMeter) Reset(time.Duration) {}

func (m emulatedMeter) Tx(_ time.Duration, _, read []byte) error {
	read[0] = 20
	if m.pose().X > 1 {
		read[0] = 200
	}
	return nil
}

// This program adds a kind of sensor, for sensors: {eye: {kind: meter, bus: "1"}}.
// With its emulator, that config also runs under --sim and in scenarios.
func ExampleSensors() {
	kind := drivers.Sensor("meter", func(s meterSettings, env drivers.Env, out *drivers.Mailbox[Light]) drivers.Device {
		return meter{s, env, out}
	})
	emulator := emulate.SensorEmulator{Kind: "meter", Attach: func(w emulate.Wiring) error {
		var s meterSettings
		if err := w.Settings(&s); err != nil {
			return err
		}
		w.I2C(s.Bus, meterAddress, emulatedMeter{w.Pose})
		return nil
	}}
	cli.Main(
		cli.Sensors(kind.StaleAfter(time.Second)),
		cli.Exports(Light{}),
		cli.Emulators(emulate.Own{Sensors: []emulate.SensorEmulator{emulator}}),
	)
}
