// Command loop measures the running robot: what its tick allocates, how late it
// wakes, and the memory of the whole process.
package main

import (
	"fmt"
	"os"
	"time"

	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

const rover = "../configs/rover.yaml"

func main() { report.Main(allocations, lateness, memory) }

// allocations profiles every allocation while the rover drives in a circle on a
// virtual clock, and counts those made inside a tick.
func allocations() ([]report.Row, error) {
	const warmUp, ticks = 300, 3000
	config, err := robot.Load(rover, robot.Extensions{}, "cameras=null", "record.enabled=false", "mqtt.broker=off", "api.listen=off")
	if err != nil {
		return nil, err
	}
	c := clock.NewVirtual()
	defer c.Close()
	rig, err := sim.New(config, sim.Options{Clock: c})
	if err != nil {
		return nil, err
	}
	defer rig.Close()
	dir, err := os.MkdirTemp("", "cognet-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	r, err := robot.New(config, robot.Options{Buses: rig, Clock: c, Sim: true, StateDir: dir})
	if err == nil {
		err = r.Start()
	}
	drive := func(ticks int) int {
		return alloctest.CountInside("engine.(*World).Step", func() {
			for i := 0; err == nil && i < ticks/10; i++ {
				err = r.Set(engine.Self, "drive/teleop", []byte(`{"linear":0.3,"angular":0.5}`))
				c.Sleep(100 * time.Millisecond)
			}
		})
	}
	first := drive(warmUp)
	steady := drive(ticks)
	if err != nil {
		return nil, err
	}
	if travel := rig.Truth().Travel; first == 0 || travel < 1 {
		return nil, fmt.Errorf("nothing was measured: the first ticks made %d allocations, and the rover went %.1f m", first, travel)
	}
	return []report.Row{{
		Work: "Allocations per steady tick, the stock rover's plain systems", Ours: fmt.Sprintf("%d in %d ticks", steady, ticks),
		Result: fmt.Sprintf("%.2g", float64(steady)/ticks), Target: "0", Met: steady == 0,
	}}, r.Stop()
}
