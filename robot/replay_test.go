package robot_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/robot/replaytest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
)

type (
	Trail  struct{ X float64 }
	Behind struct{ X float64 }
)

// trailer is a lagged system, and measurer a plain one that reads it.
type trailer struct {
	Pose  engine.Reads[body.Pose]
	Trail engine.Writes[Trail]
}

func (trailer) Schedule() engine.Schedule { return engine.Schedule{Lag: 2} }

func (s trailer) Run(engine.Tick) error {
	pose, _ := s.Pose.Get(engine.Self)
	s.Trail.Set(engine.Self, Trail{pose.X})
	return nil
}

type measurer struct {
	Offset float64 `yaml:"offset"`
	Key    string  `yaml:"key" secret:"true"`
	Pose   engine.Reads[body.Pose]
	Trail  engine.Reads[Trail]
	Behind engine.Writes[Behind]
}

func (s measurer) Run(engine.Tick) error {
	pose, _ := s.Pose.Get(engine.Self)
	trail, _ := s.Trail.Get(engine.Self)
	s.Behind.Set(engine.Self, Behind{pose.X - trail.X + s.Offset})
	return nil
}

var trailing = robot.Extensions{Systems: []engine.System{trailer{}, measurer{}}}

// recordedRun is a simulated robot that is being recorded.
type recordedRun struct {
	*robot.Robot
	t   *testing.T
	rig *sim.Rig
}

func startRecorded(t *testing.T, c clock.Clock, path string, overrides ...string) recordedRun {
	t.Helper()
	run := recordedRun{t: t}
	config, err := robot.Load(path, trailing, append(overrides, "api.listen=off", "record.min_free=0")...)
	run.must(err)
	run.rig, err = sim.New(config, sim.Options{Clock: c})
	run.must(err)
	t.Cleanup(run.rig.Close)
	run.Robot, err = robot.New(config, robot.Options{Buses: run.rig, Cameras: run.rig.OpenCamera, Clock: c, Sim: true, StateDir: t.TempDir()})
	run.must(err)
	run.must(run.Start())
	t.Cleanup(func() { _ = run.Stop() })
	return run
}

func (r recordedRun) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r recordedRun) finish() string {
	r.must(r.Stop())
	return r.Recordings()[0]
}

func (r recordedRun) awaitHealth(entity engine.Entity, state device.State) {
	r.t.Helper()
	mqtttest.Until(r.t, fmt.Sprint(entity, " is ", state), func() bool {
		var health device.Health
		_ = r.Do(r.t.Context(), func(w *engine.World) { health, _ = engine.Get[device.Health](w, entity) })
		return health.State == state
	})
}

// driveOn sends commands by MQTT until the rover has gone some way further.
func (r recordedRun) driveOn(client *mqtttest.Client) {
	from := r.rig.Truth().Pose.X
	mqtttest.Until(r.t, "the rover moves", func() bool {
		client.Send("cognet/rover/self/drive/teleop/set", `{"linear": 0.5}`)
		return r.rig.Truth().Pose.X > from+0.03
	})
}

func TestAnEventfulRunReplaysAndAChangedWheelIsFoundAtOnce(t *testing.T) {
	const config = "../configs/rover.yaml"
	run := startRecorded(t, clock.NewReal(), config, "mqtt.listen=127.0.0.1:0", "mqtt.max_delay=1m", "mqtt.keep_alive=30s",
		"cameras.front.width=160", "cameras.front.height=120", "api.token=hunter2-hunter2-hunter2", "systems.measurer={offset: 2, key: hunter3}")
	endpoints := run.Endpoints()
	client := mqtttest.Connect(t, endpoints[slices.IndexFunc(endpoints, func(e robot.Endpoint) bool { return e.Name == "mqtt" })].Address, "cognet/rover/status")
	run.awaitHealth("recorder", device.OK)
	run.driveOn(client)
	for _, paused := range []bool{true, false} {
		mqtttest.Until(t, "odometry is switched", func() (switched bool) {
			_ = run.Do(t.Context(), func(w *engine.World) { switched = w.SetPaused("odometry", paused) == nil })
			return switched
		})
		run.driveOn(client)
	}
	unplug, err := run.rig.Fault("unplug", "base")
	run.must(err)
	run.must(unplug(true, 0))
	run.awaitHealth("base", device.Lost)
	run.must(unplug(false, 0))
	run.driveOn(client)
	file := run.finish()

	report, err := robot.Replay(file, robot.ReplayOptions{Extensions: trailing})
	run.must(err)
	standIns := fmt.Sprint(report.StandIns)
	if !report.Identical || !slices.Contains(report.Rerun, "robot/measurer") || !strings.Contains(standIns, "robot/trailer lagged") || !strings.Contains(standIns, "perceive/blobs async") {
		t.Errorf("got %+v, with the difference %v", report, report.Difference)
	}

	var moved uint64 // the first tick in which a wheel is told to turn
	_, err = inquiry.Log(file, inquiry.Filter{Components: []string{"joint/command"}}, func(w *inquiry.Write, _ json.RawMessage) error {
		var command struct{ Velocity float64 }
		err := json.Unmarshal(w.Value, &command)
		if moved == 0 && command.Velocity != 0 {
			moved = w.Tick
		}
		return err
	})
	run.must(err)
	changed, err := robot.Load(config, trailing, "drive.wheel_radius=0.0351", "systems.measurer.offset=2")
	run.must(err)
	report, err = robot.Replay(file, robot.ReplayOptions{Config: changed})
	if run.must(err); report.Identical || report.Difference.Tick != moved || report.Difference.Field != "velocity" {
		t.Errorf("the difference is %v, want one in tick %d", report.Difference, moved)
	}

	why, err := inquiry.Scope{}.Why(file, "joint/command", "left", &moved)
	run.must(err)
	if text, _ := json.Marshal(why); !strings.Contains(string(text), "cognet/rover/self/drive/teleop/set") {
		t.Errorf("the command is not traced to its message: %s", text)
	}
	reader, err := recording.Open(file)
	run.must(err)
	defer reader.Close()
	if text := reader.Header.Config; strings.Contains(text, "hunter") || !strings.Contains(text, "offset: 2") {
		t.Errorf("the recorded config is\n%s", text)
	}
}

// failures collects what a test helper reports.
type failures struct {
	testing.TB
	text string
}

func (f *failures) Errorf(format string, args ...any) { f.text += fmt.Sprintf(format, args...) }

func TestARecordingIsARegressionTestThatNeedsNoOtherFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "configs")
	if err := os.CopyFS(dir, os.DirFS("../configs")); err != nil {
		t.Fatal(err)
	}
	virtual := clock.NewVirtual()
	t.Cleanup(virtual.Close)
	run := startRecorded(t, virtual, filepath.Join(dir, "square.yaml"), "cameras=null", "record.file_age=1s")
	virtual.Sleep(500 * time.Millisecond)
	run.must(run.Set(engine.Self, "safety/auto", []byte(`{"enabled": true}`)))
	virtual.Sleep(1500 * time.Millisecond)
	run.finish()
	run.must(os.RemoveAll(dir))
	files := run.Recordings()
	if len(files) < 2 || run.rig.Truth().Pose.X < 0.05 {
		t.Fatalf("%d files, and the rover is at %+v", len(files), run.rig.Truth().Pose)
	}

	for _, file := range files {
		replaytest.Identical(t, file, robot.ReplayOptions{Extensions: trailing})
	}
	replaytest.Identical(t, files[1], robot.ReplayOptions{Extensions: trailing, Strict: true})
	_, err := robot.Replay(files[1], robot.ReplayOptions{Overrides: []string{"systems.measurer.offset=1"}})
	if !strings.Contains(fmt.Sprint(err), "can have no effect: robot/measurer was not run: this program does not have it") {
		t.Errorf("a setting of a missing system gave %v", err)
	}
	for want, options := range map[string]robot.ReplayOptions{
		"robot/trailer was recorded but not run":           {Extensions: robot.Extensions{Systems: []engine.System{measurer{}}}, Rerun: true},
		"robot/measurer was recorded but not run":          {},
		"system robot/measurer, entity self, robot/behind": {Extensions: robot.Extensions{Systems: []engine.System{trailer{}, measurer{Offset: 1e-9}}}},
	} {
		got := &failures{TB: t}
		if replaytest.Identical(got, files[1], options); !strings.Contains(got.text, want) {
			t.Errorf("the helper reported %q, want %q", got.text, want)
		}
	}
}
