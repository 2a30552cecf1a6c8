package robot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

func TestAShutdownStopsTheWheelsFirstOrSaysThatItCouldNot(t *testing.T) {
	for name, c := range map[string]struct {
		hung, severed bool
		want          string
	}{
		"plain":                   {want: "<nil>"},
		"around a hung system":    {hung: true, want: "<nil>"},
		"with the cable just cut": {severed: true, want: "motors.base did not confirm its stop"},
	} {
		t.Run(name, func(t *testing.T) {
			config, err := robot.Load("../configs/rover.yaml", robot.Extensions{}, "cameras=null", "record.enabled=false")
			if err != nil {
				t.Fatal(err)
			}
			now := clock.NewVirtual()
			defer now.Close()
			rig, err := sim.New(config, sim.Options{Clock: now})
			if err != nil {
				t.Fatal(err)
			}
			defer rig.Close()
			var hang time.Duration
			r, _ := robot.New(config, robot.Options{Buses: rig, Clock: now, Sim: true, StateDir: t.TempDir(), BeforeRun: func(string) {
				if hang > 0 {
					now.Sleep(hang)
				}
			}})
			if err := r.Start(); err != nil {
				t.Fatal(err)
			}
			driven := func() bool { return rig.Truth().Joints["left"].Driven }
			for range 50 {
				_ = r.Set("self", "drive/teleop", []byte(`{"linear": 0.3, "duration": 2}`))
				now.Sleep(10 * time.Millisecond)
			}
			if c.hung {
				hang = time.Hour
				now.Sleep(20 * time.Millisecond)
			}
			before, soonAfter := driven(), true
			now.Go(func() { now.Sleep(50 * time.Millisecond); soonAfter = driven() }) // sooner than any timeout
			rig.Sever(c.severed)
			err = r.Stop()
			if now.Sleep(time.Second); !before || soonAfter != c.severed || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("driven before: %v, and soon after: %v; the error is %v", before, soonAfter, err)
			}
		})
	}
}
