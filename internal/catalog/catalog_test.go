package catalog

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/hil/emulate"
)

var update = flag.Bool("update", false, "write the manual's table of names afresh")

func TestAPartIsFoundAsItsBoxHasIt(t *testing.T) {
	for _, c := range []struct {
		section     Section
		typed, want string
	}{
		{IMUs, "MPU-6050", "mpu6050"}, {IMUs, " mpu 6050 ", "mpu6050"}, {IMUs, "GY_521", "mpu6050"}, {IMUs, "MPU‑9250", "mpu9250"},
		{IMUs, "ICM-42688-P", "icm42688"}, {IMUs, "LSM6DS3TR-C", "lsm6ds3"}, {IMUs, "LSM6DSO32", "lsm6dso32"},
		{Motors, "RoboClaw", "roboclaw"}, {Motors, "Roboclaw 2×15A", "roboclaw"}, {Motors, "DYNAMIXEL XL430-W250-T", "dynamixel"},
		{Motors, "Feetech STS3215", "feetech"}, {Motors, "ST-3215-C018", "feetech"}, {Motors, "ros-arduino-bridge", "arduino"},
		// A near miss is another part, which a driver must not be given.
		{IMUs, "MPU-60500", ""}, {IMUs, "roboclaw", ""}, {IMUs, "auto", ""}, {Motors, "Dynamixel XL-320", ""}, {Motors, "Feetech SCS15", ""},
		{Motors, "", ""}, {Motors, "--", ""},
	} {
		if got, _ := Stock().Find(c.section, c.typed); got.Name != c.want {
			t.Errorf("%q under %s is %q, want %q", c.typed, c.section, got.Name, c.want)
		}
	}
}

type namedDriver struct {
	motor.Driver
	name string
}

func (d namedDriver) Spec() motor.Spec { return motor.Spec{Name: d.name} }

func TestAUsersOwnPartWinsOverOurs(t *testing.T) {
	c := With(Own{MotorDrivers: []motor.Driver{namedDriver{name: "xl430"}, namedDriver{name: "feetech"}, namedDriver{name: "Robo-Claw"}}})
	for typed, want := range map[string]string{"XL430": "own xl430", "STS3215": "own feetech", "roboclaw": "our roboclaw", "ROBOCLAW": "own Robo-Claw"} {
		p, _ := c.Find(Motors, typed)
		if got := map[bool]string{true: "own ", false: "our "}[p.Own] + p.Name; got != want {
			t.Errorf("%s is %s, want %s", typed, got, want)
		}
	}
}

func TestEveryRowHasADriverAndAnEmulatorAndNamesOfItsOwn(t *testing.T) {
	for _, p := range parts {
		complete := map[Section]bool{
			IMUs:    p.Chip != nil && p.Chip.Name() == p.Name && p.NewChip != nil,
			Motors:  p.Driver != nil && p.Driver.Spec().Name == p.Name && p.AttachMotors != nil,
			Sensors: p.Kind.Name() == p.Name && p.AttachSensor != nil,
		}
		if !complete[p.Section] {
			t.Errorf("%s lacks its driver or its emulator", p.Name)
		}
		for _, name := range append([]string{p.Name}, p.SoldAs...) {
			if got := parts.Name(p.Section, name); got != p.Name {
				t.Errorf("%s is a name of %s, and finds %s", name, p.Name, got)
			}
			still := func(time.Duration) emulate.Motion { return emulate.Motion{} }
			if _, err := EmulateChip(name, still, emulate.IMUOptions{}); err != nil && p.Section == IMUs {
				t.Error(err)
			}
		}
	}
}

func TestTheManualListsEveryPart(t *testing.T) {
	const file, heading = "../../docs/hardware.md", "| Under | Name | Also found as |\n|---|---|---|\n"
	table := heading
	for _, p := range parts {
		table += strings.ReplaceAll(fmt.Sprintf("| `%s` | `%s` | %s |\n", p.Section, p.Name, strings.Join(p.SoldAs, ", ")), "*", "…")
	}
	text, err := os.ReadFile(file)
	before, rest, found := strings.Cut(string(text), heading)
	if err != nil || !found {
		t.Fatalf("%s has no table of names: %v", file, err)
	}
	_, after, _ := strings.Cut("\n"+rest, "\n\n")
	current := before + table + "\n" + after
	if *update {
		if err := os.WriteFile(file, []byte(current), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if current != string(text) {
		t.Errorf("%s is out of date: run go test ./internal/catalog -update", file)
	}
	wiring, evidence, _ := strings.Cut(after, "\n## Evidence\n")
	evidence, _, _ = strings.Cut(evidence, "\n## ")
	for _, p := range parts {
		if !strings.Contains(Fold(wiring), Fold(p.Name)) {
			t.Errorf("%s does not say how %s is wired", file, p.Name)
		}
		if !strings.Contains(Fold(evidence), Fold(p.Name)) {
			t.Errorf("%s does not grade %s by its evidence", file, p.Name)
		}
	}
}
