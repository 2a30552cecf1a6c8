package robot_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

func TestARobotWithoutSomeDevicesPassesTheCheck(t *testing.T) {
	for _, without := range [][]string{
		{"imus=null"},
		{"cameras=null"},
		{"drive=null", "motors=null"},
		{"imus=null", "cameras=null", "drive=null", "motors=null"},
		{"motors.base.joints={left: {id: 1, mode: duty}, right: {id: 2, mode: duty}}"},
	} {
		config, err := robot.Load("../configs/rover.yaml", robot.Extensions{}, without...)
		if err != nil {
			t.Fatalf("%v: %v", without, err)
		}
		c := clock.NewVirtual()
		rig, err := sim.New(config, sim.Options{Clock: c})
		if err != nil {
			t.Fatal(err)
		}
		r, _ := robot.New(config, robot.Options{Buses: rig, Cameras: rig.OpenCamera, Clock: c, Sim: true, StateDir: t.TempDir()})
		if err := r.Start(); err != nil {
			t.Fatal(err)
		}
		c.Sleep(300 * time.Millisecond)
		if err := r.Do(t.Context(), func(w *engine.World) {
			for _, s := range w.Systems() {
				if s.Stats.Failures > 0 || s.Stats.Runs == 0 {
					t.Errorf("%v: %s has %+v", without, s.Name, s.Stats)
				}
			}
		}); err != nil {
			t.Error(err)
		}
		_ = r.Stop()
		rig.Close()
		c.Close()
	}
}

func TestASideNeedsADrivenWheel(t *testing.T) {
	const idler = "motors.base.joints.idler={address: 0x81, id: 1, mode: passive, counts_per_turn: 100}"
	_, err := robot.Load("../configs/rover.yaml", robot.Extensions{}, idler, "drive.right=idler")
	if err == nil || !strings.Contains(err.Error(), "drive.right: every wheel here (idler) is passive") {
		t.Errorf("with only a passive wheel, got %v", err)
	}
	if _, err := robot.Load("../configs/rover.yaml", robot.Extensions{}, idler, "drive.right=[idler, right]"); err != nil {
		t.Errorf("with a driven wheel beside it, got %v", err)
	}
}
