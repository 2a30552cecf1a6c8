package robot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/types/power"
)

func inFolder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func wantProblems(t *testing.T, err error, want ...string) {
	t.Helper()
	problems, _ := errors.AsType[yamlfile.Problems](err)
	if len(problems) != len(want) {
		t.Fatalf("want %d problems, got:\n%v", len(want), err)
	}
	for i, p := range problems {
		place, fix, _ := strings.Cut(want[i], " … ")
		if !strings.Contains(p.Error(), place) || !strings.Contains(p.Message, fix) {
			t.Errorf("got %v\nwant %s", p, want[i])
		}
	}
}

func TestTheShippedConfigsAndTheVersion1SampleLoad(t *testing.T) {
	paths, _ := filepath.Glob("../configs/*.yaml")
	for _, path := range append(paths, "testdata/config-v1.yaml") {
		if _, err := Load(path, Extensions{}); err != nil {
			t.Error(err)
		}
	}
}

func TestFiveMistakesAreReportedTogetherWithLinesAndFixes(t *testing.T) {
	_, err := Parse("r.yaml", []byte(`version: 1
tick: 10
imus:
  imu: {chip: mpu6050, bus: "1", adress: 0x68}
motors:
  base:
    protocol: robocla
    port: /dev/ttyACM0
    joints:
      left: {id: 1, counts_per_turn: 1440}
      right: {id: 2, counts_per_turn: 1440}
drive: {left: left, right: rihgt, wheel_radius: 0.035, track: 0.18}
inputs: [drive/telop]
`), Extensions{})
	wantProblems(t, err, "r.yaml:2: tick … 10ms", `r.yaml:4: imus.imu.adress … "address"`, "r.yaml:7: motors.base.protocol … roboclaw",
		`r.yaml:12: drive.right … "right"`, `r.yaml:13: inputs[0] … "drive/teleop"`)
}

func TestMistakesAcrossSections(t *testing.T) {
	for text, want := range map[string]string{
		"version: 2":                            "version … upgrade",
		"name: my/bot":                          "name … letters",
		"tick: 2s":                              "tick … out of range",
		"imus: {self: {chip: mpu6050, bus: 1}}": "imus.self … choose another",
		"imus: {a: {chip: mpu6050, bus: 1}}\nbuttons: {a: {pin: GPIO4}}": ":2: buttons.a … rename one",
		"buttons: {a: {pin: P1_5, pull: external}}":                      "buttons.a.pin … fixed pull-up",
		"buttons: {a: {pin: P1_11}, b: {pin: 17}}":                       "buttons.b.pin … buttons.a uses GPIO17 too",
		"inputs: [safety/status]":                                        "written by both input and control/guard … one writer",
		"inputs: [auto]":                                                 "inputs[0] … one of drive/auto, joint/auto, safety/auto",
		"world: {dock: {pose: {z: 1}}}":                                  "world.dock.pose … z",
		"systems: {bumper: {reach: 1}}":                                  "systems.bumper … no such system",
		"sensors: {front: {kind: lidar}}":                                "sensors.front.kind … cli.Sensors",
		"beats: {slow: 0s}":                                              "beats.slow … positive",
		"name: ${COGNET_NOT_SET}":                                        "name … COGNET_NOT_SET",
		"- a list":                                                       ":1: … not a robot's config",
		"extends: nowhere.yaml":                                          "extends … cannot be read",
		"extends: r.yaml":                                                "extends … circle",
	} {
		t.Run(text, func(t *testing.T) {
			config, err := Parse("r.yaml", []byte(text), Extensions{})
			wantProblems(t, err, want)
			if config != nil {
				if _, err := New(config, Options{}); err == nil {
					t.Error("a robot was made of it all the same")
				}
			}
		})
	}
}

func TestHardwareThatIsGivenTwiceIsRefusedHoweverItIsSpelt(t *testing.T) {
	const servo = "{protocol: feetech, port: %s, joints: {%s: {id: 1}}}"
	for text, want := range map[string]string{
		"imus: {a: {chip: mpu6050, bus: 1}, b: {chip: mpu6050, bus: i2c-1}}": "imus.b.address … a is also at 0x68",
		"imus: {a: {chip: mpu6050, bus: one}}":                               "imus.a.bus … give its number",
		"buttons: {a: {pin: GPIO17}, b: {pin: GPIO17}}":                      "buttons.b.pin … buttons.a uses GPIO17 too",
		"buttons: {a: {pin: gpio17}, b: {pin: 17}}":                          "buttons.b.pin … buttons.a uses GPIO17 too",
		"cameras: {a: {source: 0}, b: {source: /dev/video0}}":                "cameras.b.source … cameras.a uses /dev/video0 too",

		fmt.Sprintf("motors: {a: "+servo+", b: "+servo+"}", "/dev/ttyACM0", "x", "/dev//ttyACM0", "y"): "motors.b.port … one entry",
	} {
		t.Run(text, func(t *testing.T) {
			_, err := Parse("r.yaml", []byte(text), Extensions{})
			wantProblems(t, err, want)
		})
	}
	apart := "buttons: {a: {pin: GPIO17}, b: {pin: GPIO27}}\ncameras: {c: {source: clip.mp4}, d: {source: clip.mp4}}"
	if _, err := Parse("r.yaml", []byte(apart), Extensions{}); err != nil {
		t.Error(err)
	}
}

func TestExtendsOverridesAndTheEnvironmentAreLayered(t *testing.T) {
	t.Setenv("SECRET", "hunter2")
	dir := inFolder(t, map[string]string{
		"fleet/base.yaml": "tick: 20ms\nname: base\ncameras: {a: {source: clip.avi}, b: {source: 'rtsp://me:hunter2@127.0.0.1/x'}}\n",
		"one.yaml":        "extends: fleet/base.yaml\nname: one\nmqtt: {username: me, password: '${SECRET}'}\n",
	})
	c, err := Load(filepath.Join(dir, "one.yaml"), Extensions{}, "cameras.a.fps=5")
	if err != nil {
		t.Fatal(err)
	}
	got := []any{c.Name, c.Tick, c.MQTT.Password, c.Cameras["a"].FPS, c.Cameras["a"].Source}
	if want := []any{"one", 20 * time.Millisecond, "hunter2", 5.0, filepath.Join(dir, "fleet/clip.avi")}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if public := string(c.publicYAML()); strings.Contains(public, "hunter2") || !strings.Contains(public, "20ms") {
		t.Errorf("the public form is:\n%s", public)
	}
}

type Alarm struct{ On bool }

type LowBattery struct {
	Below   float64
	Battery engine.Reads[power.Battery]
	Alarm   engine.Writes[Alarm]
}

func (s LowBattery) Run(engine.Tick) error {
	battery, _ := s.Battery.Get(engine.Self)
	s.Alarm.Set(engine.Self, Alarm{battery.Voltage < s.Below})
	return nil
}

func TestOwnSystemsGetTheirSettingsAndStartingValues(t *testing.T) {
	own := Extensions{Systems: []engine.System{LowBattery{Below: 9}}}
	for settings, want := range map[string]bool{"": false, "systems: {low-battery: {below: 11}}": true, "systems: {robot/low-battery: {below: 11}}": true} {
		config, err := Parse("r.yaml", []byte("world: {self: {battery: {voltage: 10}}}\n"+settings), own)
		if err != nil {
			t.Fatal(err)
		}
		r, _ := New(config, Options{})
		r.world.Step(0)
		if got, ok := engine.Get[Alarm](r.world, engine.Self); !ok || got.On != want {
			t.Errorf("%q: got %v, %v", settings, got, ok)
		}
	}
}

func FuzzParse(f *testing.F) {
	paths, _ := filepath.Glob("../configs/*.yaml")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		f.Add(data)
	}
	f.Add([]byte("motors: {a: , b: {joints: {c: }}}\nimus: {d: }\ncameras: {e: }\nsensors: {f: }\nworld: {g: {pose: }}\ndrive: {}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		config, err := Parse(filepath.Join(t.TempDir(), "r.yaml"), data, Extensions{})
		if err == nil {
			if _, err := New(config, Options{}); err != nil {
				t.Fatalf("it passed the check, but: %v", err)
			}
		}
	})
}

func TestACamerasPasswordIsNotRecordedEvenIfItsAddressLacksAScheme(t *testing.T) {
	for source, kept := range map[string]string{
		"rtsp://admin:hunter2@cam.invalid/live": "cam.invalid", "admin:hunter2@cam.invalid/live": "admin", "clips/hall.mp4": "clips/hall.mp4",
	} {
		config, _ := Parse("r.yaml", []byte("cameras: {front: {source: '"+source+"'}}"), Extensions{})
		public := string(config.publicYAML())
		if strings.Contains(public, "hunter2") || !strings.Contains(public, kept) {
			t.Errorf("%s is recorded as:\n%s", source, public)
		}
	}
}
