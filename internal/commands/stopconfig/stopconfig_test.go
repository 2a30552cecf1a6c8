package stopconfig

import (
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/catalog"
)

func readString(text string, overrides ...string) Robot {
	var r reader
	return r.robot(r.salvage("robot.yaml", text), overrides, catalog.Stock())
}

func TestABaudRateIsGuessedOnlyIfTheOneGivenIsNone(t *testing.T) {
	for baud, want := range map[string][]int{
		"":                                    {0},
		"baud: 9600,":                         {9600},
		"baud: 9600, baud: 19200,":            {9600, 19200},
		"baud: 96,":                           {57600, 115200},
		`baud: "${COGNET_TEST_UNSET}",`:       {57600, 115200},
		`baud: "${COGNET_TEST_UNSET:-9600}",`: {9600},
	} {
		var got []int
		for _, c := range readString("motors: {base: {protocol: arduino, " + baud + " port: p, joints: {left: {id: 1}}}}").Controllers[0].Readings {
			got = append(got, c.Baud)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", baud, got, want)
		}
	}
}

func TestAProtocolIsNeverGuessed(t *testing.T) {
	if got := readString("motors: {base: {protocol: sabertooth, port: p}}").Controllers[0].Readings; len(got) != 1 || got[0].Protocol != "sabertooth" {
		t.Errorf("got %+v", got)
	}
}

func TestOverridesApplyAndRemove(t *testing.T) {
	got := readString("motors: {a: {port: p}, b: {port: q}}", "motors.a=null", "motors.b.port=r", "motors.b.port", "state_dir=s", "api.token=t")
	if len(got.Controllers) != 1 || got.Controllers[0].Readings[0].Port != "r" || got.StateDir != "s" || got.API.Token != "t" {
		t.Errorf("got %+v", got)
	}
}

func FuzzRead(f *testing.F) {
	const sound = "motors:\n  base: {protocol: feetech, port: p, joints: {left: {id: 1}}}\n"
	f.Add(sound)
	f.Add("a: [\nmotors:\n  base:\n    joints: [{id: 1}, x]\n    joints: {a: 1, a: {id: \"\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range readString(text).Controllers {
			if len(c.Readings) == 0 || len(c.Readings) > maxReadings || len(c.Readings[0].Joints) == 0 {
				t.Fatalf("nothing would be said of %+v", c)
			}
		}
		// Whatever is wrong with a line of another section, the motors are found, or a gap is reported.
		got := readString(sound + "name: " + strings.NewReplacer("\n", " ", "\r", " ").Replace(text))
		if len(got.Controllers) != 1 && len(got.Gaps) == 0 {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestAControllerIsFoundByTheNameOnItsBox(t *testing.T) {
	if got := readString("motors: {base: {protocol: RoboClaw 2x7A, port: p, joints: {left: {id: 1}}}}").Controllers[0].Readings[0]; got.Protocol != "roboclaw" {
		t.Errorf("got %q", got.Protocol)
	}
}

func TestAnAddressIsTriedAsGivenAndNeverGuessed(t *testing.T) {
	for address, want := range map[string][]int{
		"":                              {0},
		"adress: 0x41,":                 {0x41},
		"address: 0x41, address: 0x42,": {0x41, 0x42},
		"address: forty,":               {unknown},
	} {
		var got []int
		for _, c := range readString("motors: {base: {protocol: own, " + address + " joints: {left: {id: 1}}}}").Controllers[0].Readings {
			got = append(got, c.Address)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", address, got, want)
		}
	}
}

func TestABusThatCannotBeReadIsNotTakenForTheUsualOne(t *testing.T) {
	for bus, want := range map[string]string{"": "", "bus: 3,": "3", "bus: [3],": unknownBus, `bus: "${COGNET_TEST_UNSET}",`: unknownBus} {
		if got := readString("motors: {base: {protocol: own, " + bus + " joints: {left: {id: 1}}}}").Controllers[0].Readings[0].Bus; got != want {
			t.Errorf("%s: got %q, want %q", bus, got, want)
		}
	}
}
