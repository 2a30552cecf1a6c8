package robot_test

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/board/guardian"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/safety"
)

// rigWithoutGuardian is a rig on which every guardian fails to start.
type rigWithoutGuardian struct {
	*sim.Rig
	clock clock.Clock
}

func (r rigWithoutGuardian) Guardian() (*guardian.Simulation, drivers.Buses) {
	simulation := &guardian.Simulation{Clock: r.clock}
	simulation.Kill()
	return simulation, r.Rig
}

// runWithoutGuardian runs the Feetech rover for a second, and returns its status and its log.
func runWithoutGuardian(t *testing.T, stateDir string, overrides ...string) (status safety.Status, log string) {
	t.Helper()
	config, err := robot.Load("../hil/scenarios/robots/feetech.yaml", robot.Extensions{}, append(overrides, "mqtt.broker=off", "record.enabled=false")...)
	if err != nil {
		t.Fatal(err)
	}
	virtual := clock.NewVirtual()
	defer virtual.Close()
	rig, err := sim.New(config, sim.Options{Clock: virtual})
	if err != nil {
		t.Fatal(err)
	}
	var lines bytes.Buffer
	r, err := robot.New(config, robot.Options{
		Buses: rigWithoutGuardian{rig, virtual}, Clock: virtual, Sim: true, StateDir: stateDir, Log: slog.New(slog.NewTextHandler(&lines, nil)),
		AfterTick: func(w *engine.World) { status, _ = engine.Get[safety.Status](w, engine.Self) },
	})
	if err == nil {
		err = r.Start()
	}
	if err == nil {
		virtual.Sleep(time.Second)
		err = r.Stop()
	}
	if err != nil {
		t.Fatal(err)
	}
	return status, lines.String()
}

func TestWheelsWithoutAWatchdogWaitForAGuardian(t *testing.T) {
	status, log := runWithoutGuardian(t, t.TempDir())
	if !status.Stopped || status.Reason != "the guardian is lost" || strings.Count(log, "it cannot be started") != 1 {
		t.Errorf("got %+v:\n%s", status, log)
	}
}

func TestAnArmAloneAndWheelsWithAWatchdogNeedNoGuardian(t *testing.T) {
	for _, overrides := range [][]string{
		{"drive=null", "inputs=[]", "motors.base.joints.left=null", "motors.base.joints.right=null"},
		{"motors.base.protocol=dynamixel", "motors.base.allow_no_watchdog=false"},
	} {
		if status, log := runWithoutGuardian(t, t.TempDir(), overrides...); status.Stopped {
			t.Errorf("%v: got %+v:\n%s", overrides, status, log)
		}
	}
}

func TestARobotWhoseStateDirCannotBeMadeStartsLatched(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if status, log := runWithoutGuardian(t, filepath.Join(file, "state")); !status.Latched || !strings.Contains(log, "state_dir cannot be made") {
		t.Errorf("got %+v:\n%s", status, log)
	}
}
