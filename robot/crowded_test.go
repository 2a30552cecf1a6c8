package robot_test

import (
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

// Spinner keeps the tick and its processor for as long as it is on.
type Spinner struct{ on *atomic.Bool }

func (Spinner) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s Spinner) Run(engine.Tick) error {
	s.spin()
	return nil
}

func (s Spinner) spin() {
	for s.on.Load() { // keeping the processor is its job
	}
}

// The tick spins, and so does a goroutine for each processor, as cameras and async systems might.
// Only the driver's own timeout is then left to stop the wheels. The RoboClaw's is far longer.
func TestTheMotorsStopAndTheHungSystemIsNamedWhileEveryProcessorIsBusy(t *testing.T) {
	spinner := Spinner{new(atomic.Bool)}
	config, err := robot.Load("../configs/rover.yaml", robot.Extensions{Systems: []engine.System{spinner}},
		"state_dir="+t.TempDir(), "cameras=null", "imus=null", "record.enabled=false", "api.listen=off", "mqtt.broker=off",
		"motors.base.watchdog=2s", "motors.base.reply_timeout=200ms")
	if err != nil {
		t.Fatal(err)
	}
	now := clock.NewReal()
	rig, err := sim.New(config, sim.Options{Clock: now})
	if err != nil {
		t.Fatal(err)
	}
	defer rig.Close()
	r, err := robot.New(config, robot.Options{Buses: rig, Clock: now, Sim: true})
	if err == nil {
		err = r.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = r.Stop() }()
	driven := func() bool { return rig.Truth().Joints["left"].Driven }
	mqtttest.Until(t, "the wheels turn", func() bool {
		return r.Set(engine.Self, "drive/teleop", []byte(`{"linear":0.3,"duration":2}`)) == nil && driven()
	})

	spinner.on.Store(true)
	defer spinner.on.Store(false)
	began := time.Now()
	for range runtime.GOMAXPROCS(0) {
		go spinner.spin()
	}
	mqtttest.Until(t, "the wheels stop", func() bool { return !driven() })
	if took, watchdog := time.Since(began), config.Motors["base"].Watchdog; took > watchdog*9/10 {
		t.Errorf("the wheels stopped after %v, so by the RoboClaw's own timeout of %v", took, watchdog)
	}
	mqtttest.Until(t, "the hung system is named", func() bool { return strings.HasSuffix(r.Status().Hung, "/spinner") })
}
