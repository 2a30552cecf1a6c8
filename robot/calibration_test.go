package robot_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/body"
)

// withSavedCalibration returns an arm that reaches for a goal far beyond its
// range. The sample gives its elbow a zero of 0.25 and a range of -0.5 to 0.75.
func withSavedCalibration(t *testing.T, simulated bool, overrides ...string) (*robot.Config, string) {
	t.Helper()
	config, err := robot.Parse("arm.yaml", []byte(`
imus: {imu: {chip: mpu6050}}
motors: {servos: {protocol: feetech, port: /dev/ttyACM0, joints: {elbow: {id: 3, max_speed: 5}, lead: {id: 4, mode: passive}}}}
inputs: [joint/goal]
record: {min_free: 0}
sim: {joints: {lead: {position: 2}}}
`), robot.Extensions{}, append(overrides, "state_dir="+t.TempDir(), "motors.servos.joints.elbow.follows=lead")...)
	if err != nil {
		t.Fatal(err)
	}
	path := calibration.Path(config.StateDir, simulated)
	sample, err := calibration.Load("../internal/board/calibration/testdata/v1.json")
	if err == nil {
		err = calibration.Update(path, func(f *calibration.File) { *f = sample })
	}
	if err != nil {
		t.Fatal(err)
	}
	return config, path
}

func TestSavedCalibrationIsAppliedUnlessTheConfigSaysOtherwiseAndReplaysAlone(t *testing.T) {
	const elbow = "motors.servos.joints.elbow."
	for _, c := range []struct {
		name        string
		simulated   bool
		set         []string
		reach, gyro float64 // the elbow's true angle, before any saved offset; what the gyro reads about x
		warning     string
	}{
		{"saved", true, nil, 0.75, -0.012, ""},
		{"reversed", true, []string{elbow + "reverse=true"}, 0.5, -0.012, ""},
		{"own offset", true, []string{elbow + "offset=0.1"}, 0.65, -0.012, "the calibrated 0.25"},
		{"narrower", true, []string{elbow + "max=0.1"}, 0.35, -0.012, ""},
		{"wider", true, []string{elbow + "max=1"}, 0.75, -0.012, "beyond the calibrated end"},
		{"wider below", true, []string{elbow + "min=-2", "sim.joints.lead.position=-2"}, -0.5, -0.012, "so -0.75 is used"},
		{"own bias", true, []string{"imus.imu.calibration.gyro_bias=[0.1, 0, 0]"}, 0.75, -0.1, "in place of the value"},
		{"another chip", true, []string{"imus.imu.chip=lsm6dsox"}, 0.75, 0, "is of a mpu6050"},
		{"the real robot's", false, nil, 2, 0, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			config, path := withSavedCalibration(t, c.simulated, c.set...)
			virtual, run := clock.NewVirtual(), recordedRun{t: t}
			defer virtual.Close()
			rig, err := sim.New(config, sim.Options{Clock: virtual})
			run.must(err)
			defer rig.Close()
			var gyro float64
			run.Robot, err = robot.New(config, robot.Options{Buses: rig, Clock: virtual, Sim: true, AfterTick: func(w *engine.World) {
				sample, _ := engine.Get[body.IMU](w, "imu")
				gyro += (sample.Gyro.X - gyro) / 10
			}})
			run.must(err)
			run.must(run.Start())
			virtual.Sleep(time.Second)
			run.must(run.Set(engine.Self, "safety/auto", []byte(`{"enabled": true}`)))
			virtual.Sleep(1500 * time.Millisecond)
			if got := rig.Truth().Joints["elbow"].Position; math.Abs(got-c.reach) > 0.01 || math.Abs(gyro-c.gyro) > 0.003 {
				t.Errorf("the elbow is at %.3f and the gyro reads %.4f", got, gyro)
			}
			if got := strings.Join(run.Warnings(), "\n"); !strings.Contains(got, c.warning) || c.warning == "" && got != "" {
				t.Errorf("warnings: %s", got)
			}
			recording := run.finish()
			for _, options := range []robot.ReplayOptions{{Config: config}, {}} {
				report, err := robot.Replay(recording, options)
				if run.must(err); !report.Identical || report.Ticks < 150 {
					t.Errorf("%+v", report)
				}
				run.must(os.RemoveAll(path))
			}
		})
	}
}

func TestARobotRefusesACalibrationThatItCannotTrust(t *testing.T) {
	for override, want := range map[string]string{
		"motors.servos.joints.elbow.id=5":  "the range of id 3",
		"motors.servos.joints.elbow.min=1": "with the calibration in",
		"name=damaged":                     "calibration.json is damaged",
	} {
		config, path := withSavedCalibration(t, false, override)
		if strings.Contains(want, filepath.Base(path)) {
			if err := os.Truncate(path, 100); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := robot.New(config, robot.Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", override, err)
		}
	}
}
