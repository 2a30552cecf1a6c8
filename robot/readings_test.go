package robot_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/gnss"
	ranging "github.com/cognet-robot/cognet/types/range"
	"github.com/cognet-robot/cognet/types/safety"
)

// repeater is a user's sensor that always measures the same.
type repeater[T any] struct {
	value T
	out   *drivers.Mailbox[T]
}

func (repeater[T]) Open() error  { return nil }
func (repeater[T]) Close() error { return nil }

func (r repeater[T]) Poll() (time.Duration, error) {
	r.out.Put(r.value)
	return 100 * time.Millisecond, nil
}

func repeating[T any](name string, value T) drivers.Kind {
	return drivers.Sensor(name, func(_ struct{}, _ drivers.Env, out *drivers.Mailbox[T]) drivers.Device {
		return repeater[T]{value, out}
	})
}

func kinds(all ...drivers.Kind) robot.Extensions { return robot.Extensions{Sensors: all} }

// postOnTheRight is too long to be recorded without a digest, were it any other component.
func postOnTheRight() ranging.Scan {
	s := ranging.Scan{AngleStep: math.Pi / 360, Ranges: slices.Repeat([]float64{math.Inf(1)}, 720)}
	s.Ranges[1], s.Ranges[2], s.Ranges[540] = math.NaN(), 3, 0.3
	return s
}

const (
	// facingLeft puts that post straight ahead of the body, 0.35 m from its middle.
	facingLeft = "mount: {x: 0.05, y: 0, yaw: 1.5707963}"
	avoiding   = "avoid={polygon: [[0.12, 0.1], [-0.12, 0.1], [-0.12, -0.1], [0.12, -0.1]]}"
)

func loadRover(own robot.Extensions, overrides ...string) (*robot.Config, error) {
	return robot.Load("../configs/rover.yaml", own, append([]string{"cameras=null", "api.listen=off", "mqtt.broker=off", "record.min_free=0"}, overrides...)...)
}

// pushAhead records a rover at full stick, and returns the file and the world as the run left it.
func pushAhead(t *testing.T, own robot.Extensions, overrides ...string) (file string, world *engine.World) {
	t.Helper()
	virtual, run := clock.NewVirtual(), recordedRun{t: t}
	defer virtual.Close()
	config, err := loadRover(own, overrides...)
	run.must(err)
	run.rig, err = sim.New(config, sim.Options{Clock: virtual})
	run.must(err)
	defer run.rig.Close()
	run.Robot, err = robot.New(config, robot.Options{Buses: run.rig, Clock: virtual, Sim: true, StateDir: t.TempDir(), AfterTick: func(w *engine.World) { world = w }})
	run.must(err)
	run.must(run.Start())
	for range 25 {
		run.must(run.Set(engine.Self, "drive/teleop", []byte(`{"linear": 0.8}`)))
		virtual.Sleep(100 * time.Millisecond)
	}
	return run.finish(), world
}

func wantReplayed(t *testing.T, file string, options robot.ReplayOptions, rerun ...string) {
	t.Helper()
	report, err := robot.Replay(file, options)
	if err != nil {
		t.Fatal(err)
	}
	if !report.Identical || report.Warnings != nil || slices.ContainsFunc(rerun, func(name string) bool { return !slices.Contains(report.Rerun, name) }) {
		t.Errorf("got %+v, with the difference %v", report, report.Difference)
	}
}

func TestAUsersLidarIsAvoidedExportedAndReplayedWithoutItsKind(t *testing.T) {
	const rules = `behaviors={variables: {near: 0.0}, rules: {look: {on: tick, do: [set: {near: "nearest(range.scan, -2, -1) ?? 0"}]}}}`
	for name, c := range map[string]struct {
		kind drivers.Kind
		more []string
	}{
		"a name of its own":       {repeating("mine", postOnTheRight()), nil},
		"the name of our lidar":   {repeating("ld19", postOnTheRight()).In("lidar"), nil},
		"the name of another":     {repeating("ina219", postOnTheRight()), nil},
		"beside ours, on its own": {repeating("mine", postOnTheRight()), []string{"sensors.top={kind: ld19, port: /dev/ttyUSB0}"}},
	} {
		t.Run(name, func(t *testing.T) {
			file, world := pushAhead(t, kinds(c.kind), append(c.more, avoiding, rules, fmt.Sprintf("sensors.range={kind: %s, %s}", c.kind.Name(), facingLeft))...)
			if table, _ := world.Table("range/scan"); !table.Component().Exported {
				t.Error("its scans are not exported")
			}
			wantReplayed(t, file, robot.ReplayOptions{Extensions: kinds(c.kind)}, "control/avoid", "behavior/rules")

			var heldBack uint64
			var last ranging.Scan
			wantReplayed(t, file, robot.ReplayOptions{AfterTick: func(w *engine.World) {
				last, _ = engine.Get[ranging.Scan](w, "range")
				if status, _ := engine.Get[safety.Status](w, engine.Self); status.HoldingBack == "range sees something in the way" {
					heldBack = w.Now().Tick - 1
				}
			}}, "control/avoid", "behavior/rules")
			if fmt.Sprint(last) != fmt.Sprint(postOnTheRight()) || heldBack == 0 {
				t.Fatalf("it held back on tick %d, and the last scan is %v", heldBack, last)
			}

			why, err := inquiry.Scope{}.Why(file, "twist", "", &heldBack)
			text, _ := json.Marshal(why)
			for _, want := range []string{`"control/avoid"`, `"avoid/wanted"`, `"range/scan"`, "a sensor's sample"} {
				if !strings.Contains(string(text), want) {
					t.Errorf("why does not name %s (%v)", want, err)
				}
			}
			if report, err := robot.Replay(file, robot.ReplayOptions{Overrides: []string{"avoid.margin=0.15"}}); err != nil || report.Identical || report.Difference.System != "control/avoid" {
				t.Errorf("with a wider margin the replay gave %+v, %v", report, err)
			}
		})
	}
}

// recordReadings records a lidar, a receiver with a fix and one without.
func recordReadings(t *testing.T, overrides ...string) string {
	nan := math.NaN()
	own := kinds(repeating("mine", postOnTheRight()),
		repeating("found", gnss.Fix{Fix: true, Latitude: 52.5, Longitude: -1.25, Altitude: nan, Accuracy: 2, VerticalAccuracy: 3}).In("gnss"),
		repeating("searching", gnss.Fix{Latitude: nan, Longitude: nan, Altitude: nan}).In("gnss"))
	file, _ := pushAhead(t, own, append(overrides, "sensors={top: {kind: mine, "+facingLeft+"}, gps: {kind: found, mount: {x: -0.1}}, indoors: {kind: searching}}")...)
	return file
}

func TestScansAndFixesAreRepeatedForFoxglove(t *testing.T) {
	data, err := os.ReadFile(recordReadings(t))
	if err != nil {
		t.Fatal(err)
	}
	last, reader := map[string]string{}, mcap.NewReader(bytes.NewReader(data), int64(len(data)))
	for m, err := reader.Next(); err == nil; m, err = reader.Next() {
		last[m.Channel.Topic] = string(m.Data)
	}
	for topic, wanted := range map[string][]string{
		"/top/range/scan":     {`"ranges":["Infinity","NaN",3,`},
		"/foxglove/top/scan":  {`"frame_id":"self","pose":{"position":{"x":0.05,"y":0,"z":0},"orientation":{"w":0.70710`, `"z":0.70710`, `"start_angle":0,"end_angle":6.2744`, `"ranges":[1e+39,1e+39,3,`},
		"/foxglove/gps/fix":   {`"frame_id":"gps","latitude":52.5,"longitude":-1.25,"altitude":0,`, `[2,0,0,0,2,0,0,0,9],"position_covariance_type":1`},
		"/foxglove/gps/mount": {`"parent_frame_id":"self","child_frame_id":"gps","translation":{"x":-0.1,`},
	} {
		for _, want := range wanted {
			if !strings.Contains(last[topic], want) {
				t.Errorf("%s lacks %s: %.400s", topic, want, last[topic])
			}
		}
	}
	if shown := last["/foxglove/indoors/fix"]; shown != "" || last["/indoors/gnss/fix"] == "" {
		t.Errorf("a receiver without a fix is shown as %q", shown)
	}
}
