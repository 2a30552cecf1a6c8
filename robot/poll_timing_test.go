package robot_test

import (
	"testing"
	"time"

	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

// timedBuses is the stock rover's buses. They note how long each tick's samples
// had waited for it, and how long its command then waited for the port.
type timedBuses struct {
	drivers.Buses
	clock *clock.Virtual

	motorReadAt, imuReadAt time.Duration
	unanswered             []time.Duration // the ticks since the last write to the port
	worst                  waits
}

type waits struct{ motorSample, imuSample, command time.Duration }

func (b *timedBuses) afterTick(*engine.World) {
	now := b.clock.Now()
	b.worst.motorSample = max(b.worst.motorSample, now-b.motorReadAt)
	b.worst.imuSample = max(b.worst.imuSample, now-b.imuReadAt)
	b.unanswered = append(b.unanswered, now)
}

func (b *timedBuses) Serial(path string, baud int) (drivers.Port, error) {
	port, err := b.Buses.Serial(path, baud)
	return timedPort{port, b}, err
}

type timedPort struct {
	drivers.Port
	buses *timedBuses
}

func (p timedPort) Read(into []byte) (int, error) {
	defer func() { p.buses.motorReadAt = p.buses.clock.Now() }()
	return p.Port.Read(into)
}

func (p timedPort) Write(data []byte) (int, error) {
	if b := p.buses; len(b.unanswered) > 0 {
		b.worst.command, b.unanswered = max(b.worst.command, b.clock.Now()-b.unanswered[0]), nil
	}
	return p.Port.Write(data)
}

func (b *timedBuses) I2C(name string) (i2c.Bus, error) {
	bus, err := b.Buses.I2C(name)
	return timedI2C{bus, b}, err
}

type timedI2C struct {
	i2c.Bus
	buses *timedBuses
}

func (i timedI2C) Tx(address uint16, w, r []byte) error {
	defer func() { i.buses.imuReadAt = i.buses.clock.Now() }()
	return i.Bus.Tx(address, w, r)
}

func TestSamplesAreFreshAtTheTickAndItsCommandsLeaveAtOnce(t *testing.T) {
	// The polls are 20 ms apart, which suits no tick of 15 ms.
	for _, tickAtFirst := range []string{"20ms", "15ms"} {
		// Polls differ in length, and are timed for the longest: a sample more is over a millisecond of I2C.
		const fresh = 1500 * time.Microsecond
		if w := longestWaits(t, tickAtFirst); w.motorSample > fresh || w.imuSample > fresh || w.command > 0 {
			t.Errorf("with a tick of %s at first, the longest waits were %+v", tickAtFirst, w)
		}
	}
}

// longestWaits starts the stock rover with one tick, changes that to 20 ms, and
// watches while the rover speeds up, when each tick has a new command.
func longestWaits(t *testing.T, tickAtFirst string) waits {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	c := clock.NewVirtual()
	t.Cleanup(c.Close)
	config, err := robot.Load("../configs/rover.yaml", robot.Extensions{}, "cameras=null", "record.enabled=false", "imus.imu.poll=20ms", "tick="+tickAtFirst)
	must(err)
	rig, err := sim.New(config, sim.Options{Clock: c})
	must(err)
	t.Cleanup(rig.Close)
	buses := &timedBuses{Buses: rig, clock: c}
	r, err := robot.New(config, robot.Options{Buses: buses, Clock: c, Sim: true, StateDir: t.TempDir(), AfterTick: buses.afterTick})
	must(err)
	must(r.Start())
	t.Cleanup(func() { _ = r.Stop() })
	c.Sleep(time.Second)
	must(r.SetTicking(true, 20*time.Millisecond))
	c.Sleep(time.Second)

	must(r.Set(engine.Self, "drive/teleop", []byte(`{"linear":0.8,"duration":0.5}`)))
	c.Sleep(100 * time.Millisecond)
	buses.worst = waits{}
	c.Sleep(200 * time.Millisecond)
	return buses.worst
}
