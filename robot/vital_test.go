package robot_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/safety"
)

type Depth struct{ Metres float64 }

// gauge delivers a value on every poll, unless it is silent.
type gauge struct {
	out    *drivers.Mailbox[Depth]
	silent *atomic.Bool
}

func (gauge) Open() error  { return nil }
func (gauge) Close() error { return nil }

func (g gauge) Poll() (time.Duration, error) {
	if !g.silent.Load() {
		g.out.Put(Depth{1})
	}
	return 10 * time.Millisecond, nil
}

func TestAVitalSensorStopsTheRobotAndItsRunReplaysWithoutItsKind(t *testing.T) {
	for name, config := range map[string]string{
		"marked": "sensors: {well: {kind: Gauge, vital: true}}",
		"listed": "sensors: {well: {kind: gauge}}\nvital: [well]",
	} {
		t.Run(name, func(t *testing.T) {
			var silent, failing atomic.Bool
			kind := drivers.Sensor("gauge", func(_ struct{}, _ drivers.Env, out *drivers.Mailbox[Depth]) drivers.Device {
				return gauge{out, &silent}
			})
			own := robot.Extensions{Sensors: []drivers.Kind{kind.In("depth").StaleAfter(50 * time.Millisecond)}}
			virtual, run := clock.NewVirtual(), recordedRun{t: t}
			defer virtual.Close()
			c, err := robot.Parse("r.yaml", []byte(config), own, "api.listen=off", "mqtt.broker=off", "record.min_free=0")
			run.must(err)
			var status safety.Status
			run.Robot, err = robot.New(c, robot.Options{Clock: virtual, StateDir: t.TempDir(), BeforeRun: func(system string) {
				if system == "depth/sense" && failing.Load() {
					panic("injected")
				}
			}, AfterTick: func(w *engine.World) {
				status, _ = engine.Get[safety.Status](w, engine.Self)
			}})
			run.must(err)
			run.must(run.Start())
			expect := func(wait time.Duration, reason string) {
				t.Helper()
				virtual.Sleep(wait)
				if status.Stopped != (reason != "") || !strings.Contains(status.Reason, reason) {
					t.Errorf("got %+v, want the reason %q", status, reason)
				}
			}
			expect(time.Second, "")
			silent.Store(true)
			expect(80*time.Millisecond, "well is lost")
			silent.Store(false)
			expect(time.Second, "")
			failing.Store(true)
			expect(30*time.Millisecond, "depth/sense failed")
			failing.Store(false)
			expect(time.Second, "")
			run.must(run.Do(t.Context(), func(w *engine.World) { err = w.SetPaused("depth/sense", true) }))
			run.must(err)
			expect(time.Second, "depth/sense was switched off")

			if report, err := robot.Replay(run.finish(), robot.ReplayOptions{}); err != nil || !report.Identical {
				t.Errorf("the stock program replays it as %+v: %v", report, err)
			}
		})
	}
}

func TestOnlyADeviceCanBeVital(t *testing.T) {
	_, err := robot.Parse("r.yaml", []byte("imus: {imu: {chip: GY-521}}\nvital: [imus]"), robot.Extensions{})
	if err == nil || !strings.HasPrefix(err.Error(), `r.yaml:2: vital: the config has no device called "imus"`) {
		t.Errorf("got %v", err)
	}
}
