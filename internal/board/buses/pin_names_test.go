package buses

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func lookUp(k *fakeKernel, pin string) (position string, err error) {
	lines, err := k.board().freeLines([]string{pin})
	if err != nil {
		return "", err
	}
	return lines[0].position(), nil
}

func TestEveryNameThatPeriphGivesAPisPinMeansThatPin(t *testing.T) {
	table, err := os.ReadFile("testdata/periph-pi-names.txt")
	succeed(t, err)
	for board, header := range map[string]int{"Pi 3 B+": 0, "Pi 4 without names": 0, "Pi 4": 0, "Pi 5": 0, "early Pi 5": 4} {
		chips, err := boards[board](t).board().chips()
		succeed(t, err)
		checked := 0
		for row := range strings.Lines(string(table)) {
			names := strings.Fields(row)
			if names[0] == "#" {
				continue
			}
			for _, name := range append(names, "GPIO"+names[0]) {
				if board == "Pi 3 B+" && strings.HasSuffix(name, "_OUT") {
					continue // its device tree has these, and wins
				}
				if l, err := findLine(chips, name); err != nil || l.position() != fmt.Sprintf("gpiochip%d:%s", header, names[0]) {
					t.Errorf("on a %s, %s is %v (%v), and should be line %s", board, name, l, err, names[0])
				}
				checked++
			}
		}
		if checked < 250 {
			t.Errorf("only %d names were checked", checked)
		}
	}
}

func TestABoardsOwnNamesAndNumbersAreFound(t *testing.T) {
	for board, positions := range map[string]map[string]string{
		"Pi 3 B+":         {"0:14": "TXD1 txd1", "0:32": "TXD0", "0:40": "PWM0_OUT", "0:50": "GPIO50", "1:5": "CAM_GPIO0 GPIO509", "1:4": "gpiochip1:4"},
		"Pi 4":            {"0:17": "gpio17 GPIO529 529 gpiochip0:17", "0:2": "SDA1 GPIO514", "0:0": "ID_SDA", "1:5": "CAM_GPIO 575"},
		"Pi 5":            {"0:17": "GPIO588 gpiochip4:17 gpiochip0:17", "0:47": "2712_WAKE", "12:8": "gpiochip12-2712_WAKE", "10:20": "PWR_GPIO 532"},
		"early Pi 5":      {"4:17": "GPIO588 gpiochip4:17", "0:17": "gpiochip0:17 GPIO529", "4:47": "2712_WAKE", "2:8": "gpiochip2-2712_WAKE"},
		"Jetson Nano":     {"0:216": "GPIO216 216 GPIO09", "0:149": "GPIO01 GPIO149", "0:12": "SPI1_MOSI", "0:17": "GPIO17", "1:2": "GPIO506"},
		"Orin, JetPack 5": {"0:105": "PQ.05 GPIO453 453", "0:144": "PAC.06 GPIO492", "1:12": "PCC.00 GPIO328"},
		"Orin, JetPack 6": {"0:105": "PQ.05 pq.05 gpiochip0:105", "1:12": "PCC.00"},
	} {
		k := boards[board](t)
		for want, names := range positions {
			for name := range strings.FieldsSeq(names) {
				if got, err := lookUp(k, name); got != "gpiochip"+want {
					t.Errorf("on a %s, %s is %s (%v), and should be gpiochip%s", board, name, got, err, want)
				}
			}
		}
	}
}

func TestAnUnknownOrAmbiguousNameIsRefusedWithThoseThatExist(t *testing.T) {
	for _, c := range [][3]string{
		{"Pi 5", "P1_6", "GPIO0 to GPIO27 or a place on the header such as P1_11"},
		{"Pi 5", "-", "named pins present: ID_SDA, ID_SCL, GPIO2"},
		{"Pi 5", "", "there is no pin"},
		{"Pi 5", "gpiochip0:54", "there is no pin"},
		{"Pi 3 B+", "NC", "write gpiochip1:4 or gpiochip1:7"},
		{"Jetson Nano", "GPIO12", "write gpiochip0:194 or gpiochip0:12"},
		{"Jetson Nano", "P1_11", "GPIO0 to GPIO255, GPIO504 to GPIO511"},
		{"Orin, JetPack 5", "GPIO17", "GPIO348 to GPIO511"},
		{"Orin, JetPack 6", "GPIO453", "gpiochip0:0 to gpiochip0:163"},
		{"Orin, JetPack 6", "PQ05", `did you mean "PQ.05"?`},
	} {
		_, err := lookUp(boards[c[0]](t), c[1])
		wantError(t, err, c[2])
	}
	_, err := fakeBoard(t).Output("GPIO17", false)
	wantError(t, err, "or use --sim")
}

func TestTwinChipsAreToldApartByTheirNumbersAndNotByALinesName(t *testing.T) {
	const label = "an expander with a label that is too long for its node"
	k := newKernel(t, linux6, newChip(0, label, 1000, 8, "ESTOP"), newChip(1, label, 992, 8, "ESTOP"))
	for name, want := range map[string]string{"GPIO1001": "gpiochip0:1", "993": "gpiochip1:1", "gpiochip1-ESTOP": "gpiochip1:0"} {
		if got, err := lookUp(k, name); got != want {
			t.Errorf("%s is %s (%v)", name, got, err)
		}
	}
	_, err := lookUp(k, "ESTOP")
	wantError(t, err, "write gpiochip0:0 or gpiochip1:0")
}
