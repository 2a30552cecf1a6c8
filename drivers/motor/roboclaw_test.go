package motor

import (
	"encoding/binary"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/power"
)

func clawRig(t *testing.T, mode Mode) (*rig, *emulate.RoboClaw) {
	r := newRig(t, pair("roboclaw", mode))
	return r, r.device.(*emulate.RoboClaw)
}

func TestTwoRoboClawsShareAPortAndMixModes(t *testing.T) {
	c := pair("roboclaw", Velocity)
	c.Joints["c"] = Joint{Address: 0x81, ID: 1, Mode: Duty, FullSpeed: 10, MaxTorque: 0.2}
	c.Joints["d"] = Joint{Address: 0x81, ID: 2, CountsPerTurn: 500}
	r := running(t, c).move()
	for key, want := range map[string]float64{"a": 3, "b": 3, "c": 2, "d": 3} {
		_, speed := r.truth(key)
		near(t, key, speed, want, 0.02)
	}
	if s := r.state("c"); s.Position != 0 || s.Velocity != 0 || s.Current != 1.52 {
		t.Fatalf("a wheel without an encoder reports %+v", s)
	}
	r.device.(emulate.Chain)[0] = emulate.Chain{} // the first board falls silent
	r.await(device.Lost, "0x80", 400*ms)
	r.within(150*ms, "the second board stops", func() bool { return !r.shafts["c"].State().Driven && !r.shafts["d"].State().Driven })
}

func TestRoboClawReportsItsSupplyAndWarnings(t *testing.T) {
	r, claw := clawRig(t, Velocity)
	claw.Status = 1 << 29 // "boot" is no fault
	r.ready().line.SetSupply(10.4)
	claw.Status = 1 << 19
	r.await(device.Degraded, "main battery low warning", 200*ms)
	r.move()
	if supply, _ := engine.Get[power.Supply](r.world, "bus"); supply.Voltage != 10.4 {
		t.Fatalf("supply %+v", supply)
	}
}

func TestReleasingARoboClawsEStopResumesNothing(t *testing.T) {
	r, claw := clawRig(t, Duty)
	r.ready().move()
	claw.Status = 1
	r.await(device.Lost, "e-stop", 200*ms)
	claw.Status = 0
	r.staysStill(2 * time.Second)
}

func TestAnUntunedRoboClawIsRefused(t *testing.T) {
	r, claw := clawRig(t, Velocity)
	claw.Untuned = true
	r.start().await(device.Lost, "M1 (a) has no velocity tuning", time.Second)
}

func TestARoboClawWithTheFactorysTuningIsWarnedOfAndStillDrives(t *testing.T) {
	r, claw := clawRig(t, Velocity)
	claw.FactoryTuning = true
	r.start().await(device.Degraded, "a reports the factory's velocity PID", time.Second)
	r.move().neverLost()
	claw.Status = 1 << 20
	r.await(device.Degraded, "temperature warning", 200*ms)

	r, claw = clawRig(t, Duty) // which needs no tuning
	claw.FactoryTuning = true
	r.ready()
}

func TestARoboClawThatDoesNotAcknowledgeItsTimeoutComesUpWithItSet(t *testing.T) {
	for _, mode := range wheelModes {
		r, claw := clawRig(t, mode)
		claw.NoShortAcks = true
		r.ready().move().neverLost()
		r.line.Unplug()
		r.stops(protocol.DefaultWatchdog + 20*ms)
	}
}

// deafToTimeouts is a RoboClaw that neither acknowledges nor obeys command 14.
type deafToTimeouts struct{ *emulate.RoboClaw }

func (d deafToTimeouts) Receive(now time.Duration, request []byte) []byte {
	if request[1] == 14 {
		return nil
	}
	return d.RoboClaw.Receive(now, request)
}

func TestARoboClawWhoseTimeoutCannotBeSetGetsADeadMan(t *testing.T) {
	r, claw := clawRig(t, Velocity)
	r.line = emulate.NewLine(r.clock, deafToTimeouts{claw}, 1)
	r.ready().move().line.Unplug()
	r.stops(protocol.DefaultWatchdog + 20*ms)

	r, claw = clawRig(t, Duty)
	r.line = emulate.NewLine(r.clock, deafToTimeouts{claw}, 1)
	r.start().await(device.Lost, "its serial timeout could not be set", 2*time.Second)
}

func TestARoboClawIsNeverAskedForMoreThanItsTunedSpeed(t *testing.T) {
	r, _ := clawRig(t, Velocity)
	r.ready().commands["a"] = joint.Command{Move: true, Velocity: 1e300}
	r.await(device.Degraded, "QPPS", 200*ms)
	near(t, "the speed asked", r.shafts["a"].State().Drive.Speed, r.shafts["a"].FullSpeed(), 0.01)
}

func TestOldRoboClawFirmwareGetsADeadManInsteadOfATimeout(t *testing.T) {
	r, claw := clawRig(t, Velocity)
	claw.OldFirmware, claw.Status = true, 1<<20
	r.start().await(device.Degraded, "temperature warning", 2*time.Second)
	r.move().line.Unplug()
	r.stops(protocol.DefaultWatchdog + 20*ms)

	r, claw = clawRig(t, Duty)
	claw.OldFirmware = true
	r.start().await(device.Lost, "allow_no_watchdog", 2*time.Second)
}

func TestARebootThatKeepsTheTimeoutShowsInTheCounts(t *testing.T) {
	for _, driven := range []time.Duration{0, 5 * time.Second} {
		r, claw := clawRig(t, Velocity)
		claw.SavedTimeout = 3
		r.ready().move().run(driven)
		before := r.state("a").Position
		r.line.Reset()
		r.await(device.Lost, "restarted", 300*ms)
		r.await(device.OK, "", time.Second)
		near(t, "a", r.state("a").Position, before, 0.1)
	}
}

func TestRoboClawCountsWrapWithoutAJump(t *testing.T) {
	r, claw := clawRig(t, Velocity)
	sealed := func(packet []byte) []byte {
		return binary.BigEndian.AppendUint16(packet, protocol.CRC16(0x1021, 0, packet))
	}
	claw.Receive(0, sealed([]byte{0x80, 22, 0x7F, 0xFF, 0xFF, 0x00})) // M1 rises through 2³¹
	claw.Receive(0, sealed([]byte{0x80, 23, 0, 0, 1, 0}))             // M2 falls through zero
	r.ready().move().run(time.Second)
	for key := range r.shafts {
		position, _ := r.truth(key)
		near(t, key, r.state(key).Position, position, 0.1)
	}
	r.await(device.OK, "", 0)
}
