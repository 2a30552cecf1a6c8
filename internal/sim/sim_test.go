package sim

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
	joints "github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/vision"
)

// trial is a robot on a rig, in lockstep.
type trial struct {
	*testing.T
	*Rig
	clock *clock.Virtual
	robot *robot.Robot
}

func load(t *testing.T, name string, own robot.Extensions, set ...string) *robot.Config {
	t.Helper()
	config, err := robot.Load("../../configs/"+name+".yaml", own, append(set, "record.enabled=false", "api.listen=off", "state_dir="+t.TempDir())...)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func start(t *testing.T, config *robot.Config, o Options) trial {
	t.Helper()
	c := clock.NewVirtual()
	o.Clock = c
	rig, err := New(config, o)
	if err != nil {
		t.Fatal(err)
	}
	r, err := robot.New(config, robot.Options{StateDir: t.TempDir(), Buses: rig, Cameras: rig.OpenCamera, Clock: c, Sim: true})
	if err != nil || r.Start() != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := r.Stop(); err != nil {
			t.Error(err)
		}
		rig.Close()
		c.Close()
	})
	c.Sleep(500 * time.Millisecond)
	return trial{t, rig, c, r}
}

func get[T any](s trial, e engine.Entity) (value T) {
	s.Helper()
	var ok bool
	if err := s.robot.Do(s.Context(), func(w *engine.World) { value, ok = engine.Get[T](w, e) }); err != nil || !ok {
		s.Fatalf("%s has no %T (%v)", e, value, err)
	}
	return value
}

func (s trial) set(e engine.Entity, component, json string, then time.Duration) {
	s.Helper()
	if err := s.robot.Set(e, component, []byte(json)); err != nil {
		s.Fatal(err)
	}
	s.clock.Sleep(then)
}

func (s trial) near(what string, got, want, tolerance float64) {
	s.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		s.Errorf("%s is %g, want %g", what, got, want)
	}
}

func TestSkidSteerScrubsAndTheMountedIMUFeelsIt(t *testing.T) {
	s := start(t, load(t, "jetson", robot.Extensions{}, "cameras=null", "sim.scrub=1.25", "imus.imu.mounting={forward: y, up: -z}"), Options{})
	s.set(engine.Self, "drive/teleop", `{"linear":0.3,"angular":1,"duration":2}`, time.Second)
	s.near("the speed", s.Truth().Linear, 0.3, 0.003)
	s.near("the turn", s.Truth().Angular, 0.8, 0.008)
	s.near("the gyro", get[body.IMU](s, "imu").Gyro.Z, 0.8, 0.02)
	s.near("the pull to the left", get[body.IMU](s, "imu").Accel.Y, 0.24, 0.1)
}

func TestTruthIsInTheJointsOwnFrame(t *testing.T) {
	const elbow = "motors.servos.joints.elbow_flex."
	s := start(t, load(t, "arm", robot.Extensions{}, elbow+"reverse=true", elbow+"offset=0.3", "sim.joints.elbow_flex.position=-0.7"), Options{})
	s.near("the start", get[joints.State](s, "elbow_flex").Position, -0.7, 0.003)
	s.set("elbow_flex", "joint/goal", `{"position":0.5}`, 2*time.Second)
	s.near("the truth", s.Truth().Joints["elbow_flex"].Position, 0.5, 0.003)
}

func TestIMUPlaysARecording(t *testing.T) {
	csv := "t,gx,gy,gz,ax,ay,az\n"
	for i := range 201 { // a turn that speeds up for 2 s, with one row lost
		if csv += fmt.Sprintf("%g,0,0,%g,0,0,9.81\n", 100+float64(i)/100, float64(i)/200); i == 50 {
			csv += "100.505,,,,,,\n"
		}
	}
	path := filepath.Join(t.TempDir(), "turn.csv")
	if err := os.WriteFile(path, []byte(csv), 0o600); err != nil {
		t.Fatal(err)
	}
	s := start(t, load(t, "rover", robot.Extensions{}, "cameras=null", "sim.imus.imu.recording="+path), Options{})
	s.clock.Sleep(time.Second)
	s.near("the gyro after 1.5 s", get[body.IMU](s, "imu").Gyro.Z, 0.75, 0.02)
	s.clock.Sleep(time.Second)
	s.near("the gyro after the end", get[body.IMU](s, "imu").Gyro.Z, 0, 0.01)
	s.near("the yaw", get[body.Attitude](s, engine.Self).Yaw, 1, 0.03)
}

func TestServingWarnsOfADoubtfulRecording(t *testing.T) {
	csv := "t,gx,gy,gz,ax,ay,az\n"
	for i := range 50 { // in milliseconds and in g, neither of which the header says
		csv += fmt.Sprintf("%d,0,0,0,0,0,1\n", 10*i)
	}
	path := filepath.Join(t.TempDir(), "still.csv")
	if err := os.WriteFile(path, []byte(csv), 0o600); err != nil {
		t.Fatal(err)
	}
	config := load(t, "rover", robot.Extensions{}, "cameras=null", "sim.imus.imu.recording="+path)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var log strings.Builder
	if err := Serve(ctx, config, Options{Links: t.TempDir()}, slog.New(slog.NewTextHandler(&log, nil)), func(map[string]string) { cancel() }); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(log.String(), "an IMU recording is doubtful") || !strings.Contains(log.String(), path) {
		t.Errorf("logged %q", log.String())
	}
}

func TestCameraSeesTheBallsAndLeavesAFileToTheRealOpener(t *testing.T) {
	config := load(t, "rover", robot.Extensions{}, "cameras.front={source: /dev/video0, width: 160, height: 120}", "cameras.film={source: film.avi}",
		"tracker.color=blue", `sim.balls.other={x: 1, y: 0.2, color: "#143cdc"}`)
	s := start(t, config, Options{Cameras: func(_ drivers.Clock, key string, _ camera.Config) (camera.Source, error) {
		return nil, errors.New("opened " + key + " for real")
	}})
	if seen := get[vision.Blobs](s, "front"); len(seen.Blobs) != 1 || seen.Largest.X >= 0 {
		t.Errorf("want one blue ball on the left, got %+v", seen)
	}
	s.near("its bearing", s.Truth().Balls["other"].Bearing, math.Atan(0.2), 1e-9)
	s.near("the default ball's distance", s.Truth().Balls["ball"].Distance, 1.5, 1e-9)
	if health := get[device.Health](s, "film"); !strings.Contains(health.Error, "opened film for real") {
		t.Errorf("got %+v", health)
	}
}

type (
	gap         struct{ Centimetres int }
	sonarConfig struct{ Address uint16 }
	sonar       struct {
		sonarConfig
		env drivers.Env
		out *drivers.Mailbox[gap]
	}
	emulatedSonar struct{ emulate.Wiring }
)

func (sonar) Open() error  { return nil }
func (sonar) Close() error { return nil }
func (s sonar) Poll() (time.Duration, error) {
	bus, err := s.env.Buses.I2C("3")
	reply := []byte{0}
	if err == nil {
		err = bus.Tx(s.Address, nil, reply)
		s.out.Put(gap{int(reply[0])})
	}
	return 20 * time.Millisecond, err
}

func (emulatedSonar) Reset(time.Duration) {}
func (e emulatedSonar) Tx(_ time.Duration, _, r []byte) error {
	r[0] = byte(200 - 100*e.Pose().X)
	return nil
}

func TestOwnSensorBringsItsEmulator(t *testing.T) {
	kind := drivers.Sensor("sonar", func(c sonarConfig, env drivers.Env, out *drivers.Mailbox[gap]) drivers.Device {
		return sonar{c, env, out}
	})
	config := load(t, "rover", robot.Extensions{Sensors: []drivers.Kind{kind}}, "cameras=null", "sensors.nose={kind: sonar, address: 0x70}")
	if health := get[device.Health](start(t, config, Options{}), "nose"); !strings.Contains(health.Error, "give the device an emulator") {
		t.Errorf("without an emulator it is %+v", health)
	}
	s := start(t, config, Options{Own: emulate.Own{Sensors: []emulate.SensorEmulator{{Kind: "sonar", Attach: func(w emulate.Wiring) error {
		var c sonarConfig
		err := w.Settings(&c)
		w.I2C("3", c.Address, emulatedSonar{w})
		return err
	}}}}})
	s.set(engine.Self, "drive/teleop", `{"linear":0.5,"duration":1}`, 2*time.Second)
	s.near("the gap", float64(get[gap](s, "nose").Centimetres), 156, 2)
}

func TestMistakesInTheSimSection(t *testing.T) {
	for set, want := range map[string]string{
		"sim.imus.imo.noise=2":               `did you mean "imu"`,
		"sim.joints.lefft.position=1":        `did you mean "left"`,
		"sim.real=frnot":                     `did you mean "front"`,
		"sim.balls.ball.color=pink":          "is not a colour",
		"sim.bals={}":                        `did you mean "balls"`,
		"sim.imus.imu.chip=mpu1":             "no emulator for the chip",
		"sim.imus.imu.recording=no.csv":      "cannot be read",
		"sim.imus.imu.recording=sim_test.go": "sim_test.go: ",
		"sim.real=front":                     "cannot follow a virtual clock",
	} {
		if _, err := New(load(t, "rover", robot.Extensions{}, set), Options{Clock: clock.NewVirtual()}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", set, err, want)
		}
	}
}
