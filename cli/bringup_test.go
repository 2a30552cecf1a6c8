package cli

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/commands/bringup"
)

// onBareBoard runs a command on a board with no devices, and returns its stdout.
func onBareBoard(t *testing.T, line string, status int, want string) string {
	t.Helper()
	thisBoard = func() bringup.Board {
		return bringup.Board{Root: os.DevNull, Access: func(string, uint32) error { return nil }}
	}
	defer func() { thisBoard = bringup.ThisBoard }()
	var stdout, stderr bytes.Buffer
	got := (&app{stdin: strings.NewReader(""), stdout: &stdout, stderr: &stderr}).execute(t.Context(), strings.Fields(line))
	if got != status || !strings.Contains(stdout.String()+stderr.String(), want) || strings.Contains(line, "--json") && !json.Valid(stdout.Bytes()) {
		t.Errorf("%s: status %d, want %d and %q\n%s%s", line, got, status, want, &stdout, &stderr)
	}
	return stdout.String()
}

func TestWhatScanPrintsPassesCheck(t *testing.T) {
	for name, want := range map[string]string{"rover": "chip: mpu6050", "arm": "{id: 6}  # STS3215", "jetson": "address: 0x81", "arduino": "protocol: arduino"} {
		pasted := filepath.Join(t.TempDir(), "robot.yaml")
		if err := os.WriteFile(pasted, []byte(onBareBoard(t, "scan --sim ../configs/"+name+".yaml", 0, want)), 0o600); err != nil {
			t.Fatal(err)
		}
		onBareBoard(t, "check "+pasted, 0, "is fine")
	}
}

func TestBringUpCommandsExitAndPrintAsPromised(t *testing.T) {
	state := " --set state_dir=" + t.TempDir()
	rover, arm := " ../configs/rover.yaml"+state, " ../configs/arm.yaml"+state
	for _, c := range []struct {
		line       string
		status     int
		text, json string
	}{
		{"scan", 1, "no USB serial port", `"code":"nothing_found"`},
		{"scan --sim ../configs/rover.yaml --bus 1", 0, "address: 0x68", `"motors":[]`},
		{"scan --sim ../configs/kits/l298n.yaml", 1, "found:\n  motors.base is wired to plain pins or PWM", `"code":"nothing_found"`},
		{"check ../configs/kits/l298n.yaml --set motors.base.settings.wiring.2.pwm=13", 1, "header has no PWM channel 13", `"ok":false`},
		{"scan --protocol canbus", 2, "roboclaw", `"code":"usage"`},
		{"doctor", 0, "fix:  sudo modprobe i2c-dev", `"level":"warn"`},
		{"doctor" + arm, 1, "/dev/ttyACM0, which does not exist", `"code":"not_ready"`},
		{"doctor --set tick=1h" + rover, 1, "a tick of 1h", `"check":"config"`},
		{"calibrate", 2, "needs a command", `"code":"usage"`},
		{"calibrate gyro --sim" + rover + " compass", 2, "IMUs: imu", `"code":"usage"`},
		{"calibrate gyro --sim" + arm, 1, "has no IMU", `"code":"not_calibrated"`},
		{"calibrate mag --sim" + rover, 1, "Nothing was saved", `"code":"not_calibrated"`},
		{"calibrate joints --sim" + rover, 1, "no arm joint", `"code":"not_calibrated"`},
		{"calibrate joints --sim" + arm + " griper", 2, `did you mean "gripper"`, `"code":"usage"`},
		{"calibrate joints" + arm, 1, "run it in a terminal", `"code":"not_calibrated"`},
		{"calibrate joints --sim" + arm + " gripper", 0, "gripper: offset 0.000, min -0.1", `"joints":{"gripper":{"id":6`},
	} {
		onBareBoard(t, c.line, c.status, c.text)
		onBareBoard(t, c.line+" --json", c.status, c.json)
	}
}

func TestCalibrationsAddUpAndADamagedOneIsKept(t *testing.T) {
	state := t.TempDir()
	rover := " ../configs/rover.yaml --set imus.imu.chip=mpu9250 --set sim.imus.imu.gyro_bias.z=0.07 --set state_dir=" + state
	for step, want := range map[string]string{"gyro": "imu: gyro_bias [", "accel": "to do: level, upside down", "mag": "24 of 24"} {
		onBareBoard(t, "calibrate "+step+" --sim"+rover, 0, want)
	}
	path := calibration.Path(state, true)
	saved, err := calibration.Load(path)
	if got := saved.IMUs["imu"]; err != nil || len(got.AccelScale)+len(got.MagSoftIron) != 12 || math.Abs(got.GyroBias[2]-0.07) > 0.001 {
		t.Fatalf("%v: %+v", err, saved)
	}
	if _, err := os.Stat(calibration.Path(state, false)); err == nil {
		t.Error("the simulator calibrated the real robot")
	}
	onBareBoard(t, "calibrate gyro --sim --set imus.imu.calibration.gyro_bias=[0,0,0]"+rover, 0, "remove it to use that")

	for _, damaged := range []string{path, calibration.Path(state, false)} {
		if err := os.WriteFile(damaged, []byte("{"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, command := range []string{"calibrate gyro --sim", "check", "doctor"} {
		onBareBoard(t, command+rover, 1, "calibration.json is damaged")
	}
}
