package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/types/body"
)

// TestMain lets the test binary stand in for the program, so that the tests go through cli.Main.
func TestMain(m *testing.M) {
	if os.Getenv("OWN_HARDWARE_MAIN") != "" {
		main()
	}
	os.Exit(m.Run())
}

// cognet runs the program, and returns what it printed and whether it succeeded.
func cognet(t *testing.T, args ...string) (output string, ok bool) {
	command := exec.CommandContext(t.Context(), os.Args[0], args...)
	command.Env = append(os.Environ(), "OWN_HARDWARE_MAIN=1")
	printed, err := command.CombinedOutput()
	return string(printed), err == nil
}

func TestTheScenariosPass(t *testing.T) {
	if output, ok := cognet(t, "hil", "run", "wall.yaml", "blind.yaml", "killed.yaml", "--strict"); !ok {
		t.Fatal(output)
	}
}

func TestCheckAndDoctorCoverOurOwnHardware(t *testing.T) {
	for _, c := range []struct{ command, set, want string }{
		{"check", "sensors.low.address=0x30", "sensors.low.address: motors.base uses 0x30 on /dev/i2c-1 too"},
		{"check", "imus.imu={chip: MPU-6050, address: 0x70}", "sensors.low.address: imus.imu uses 0x70 on /dev/i2c-1 too"},
		{"check", "sensors.rear={kind: beam, port: /dev//ttyUSB0}", "sensors.rear.port: sensors.front uses /dev/ttyUSB0 too"},
		{"check", "imus.imu={chip: mpu6050, rate: 500};motors.base.rate=500", "motors.base: /dev/i2c-1 cannot carry this"},
		{"check", "motors.base.settings.brakes=true", "motors.base.settings.brakes"},
		{"check", "motors.base.bus=one", `motors.base: "one" is not an I2C bus`},
		{"check", "motors.base.allow_no_watchdog=false", "hat has no watchdog"},
		{"check", "sensors.front.vital=perhaps", "sensors.front.vital"},
		{"doctor", "motors.base.bus=999", "motors.base is on I2C bus 999, which does not exist"},
		{"doctor", "sensors.low.bus=999", "sensors.low is on I2C bus 999, which does not exist"},
		{"doctor", "sensors.front.port=/dev/none", "sensors.front is on /dev/none, which does not exist"},
	} {
		args := []string{c.command, "hat.yaml"}
		for set := range strings.SplitSeq(c.set, ";") {
			args = append(args, "--set", set)
		}
		if output, ok := cognet(t, args...); ok || !strings.Contains(output, c.want) {
			t.Errorf("%q: want a failure with %q, got:\n%s", args, c.want, output)
		}
	}
}

func TestScanFindsBothSensors(t *testing.T) {
	output, ok := cognet(t, "scan", "--sim", "hat.yaml")
	if !ok || !strings.Contains(output, `{kind: "sonar", bus: "1", address: 0x70}`) || !strings.Contains(output, `{kind: "beam", port: "/dev/ttyUSB0"}`) {
		t.Fatal(output)
	}
}

func FuzzBeamFrames(f *testing.F) {
	f.Add([]byte("\xAA\x55\xAA"))
	f.Fuzz(func(t *testing.T, noise []byte) {
		frame := (&emulatedBeam{pose: func() body.Pose { return body.Pose{} }}).Speak(0)
		var last Range
		keep := func(r Range) { last = r }
		rest := decodeBeam(noise, keep)
		if decodeBeam(append(rest, frame...), keep); len(rest) >= beamFrame || last.Distance != wallX {
			t.Fatalf("read %v behind %q", last, noise)
		}
	})
}

func FuzzPicoLines(f *testing.F) {
	f.Add([]byte("e 12"), int32(-5), int32(70000))
	f.Fuzz(func(t *testing.T, noise []byte, left, right int32) {
		_, inNoise := find(noise, 'e')
		if got, ok := find(append(noise, line('e', left, right)...), 'e'); !ok || !inNoise && got != [2]int32{left, right} {
			t.Fatalf("found %v behind %q", got, noise)
		}
		newEmulatedPico(nil).Receive(0, noise)
	})
}
