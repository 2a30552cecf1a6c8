package bringup

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/host/devname"
)

func i2cFolder(number int) string { return fmt.Sprint("/sys/bus/i2c/devices/i2c-", number) }

func (b Board) adapter(number int) string { return b.text(i2cFolder(number) + "/name") }

// treeNode is the name of a bus's node in the device tree, if it has one. It is
// taken from the link, because a container hides the tree itself.
func (b Board) treeNode(number int) string {
	target, err := os.Readlink(b.Root + i2cFolder(number) + "/of_node")
	if err != nil {
		return ""
	}
	return filepath.Base(target)
}

// piOwnBuses are the nodes that do not reach a Raspberry Pi's header. Neither a bus's
// number nor its name tells: on a Pi 5 the numbers change with the kernel, and the names are alike.
var piOwnBuses = []string{
	"i2c@7e805000",                 // HDMI on a Pi 3
	"i2c@7ef04500", "i2c@7ef09500", // HDMI on a Pi 4
	"i2c@7d508200", "i2c@7d508280", // HDMI on a Pi 5
	"i2c@7e205000",           // the camera and display connectors of a Pi 3 or 4
	"i2c@80000", "i2c@88000", // those of a Pi 5
	"i2c@7d005600", // the bus by which a Pi 5 starts its RP1
}

// jetsonHeaders are the nodes behind header pins 3 and 5 and pins 27 and 28, by the board's chip.
var jetsonHeaders = map[string][]string{
	"nvidia,tegra210": {"i2c@7000c400", "i2c@7000c000"}, // Nano
	"nvidia,tegra186": {"i2c@c240000", "i2c@3160000"},   // TX2
	"nvidia,tegra194": {"i2c@31e0000", "i2c@c240000"},   // Xavier
	"nvidia,tegra234": {"i2c@c250000", "i2c@c240000"},   // Orin
}

var (
	// ownController matches what a node is compatible with, on any board.
	ownController = regexp.MustCompile(`hdmi|brcmstb-i2c|bpmp|dpaux`)
	// ownAdapter matches a bus's name, which is all that there is without a device tree.
	ownAdapter = regexp.MustCompile(`(?i)smbus|ddc|hdmi|gmbus|\baux\b|dpaux|bpmp|amdgpu|nvidia|nvkm|^(fef0[49]500|107d5082[08]0)\.i2c$`)
)

// isOwnBus reports whether a bus serves the board's own power, memory, cameras or displays.
func (b Board) isOwnBus(number int) bool {
	node, name, compatible := b.treeNode(number), b.adapter(number), b.text(i2cFolder(number)+"/of_node/compatible")
	switch {
	case strings.Contains(b.node(i2cFolder(number)), "/usb"), strings.Contains(name, "usb"), compatible == "i2c-gpio":
		return false // its user has added it
	case b.isJetson():
		return !b.onJetsonHeader(number, node)
	}
	return slices.Contains(piOwnBuses, node) || ownController.MatchString(compatible) || ownAdapter.MatchString(name)
}

func (b Board) onJetsonHeader(number int, node string) bool {
	for chip, nodes := range jetsonHeaders {
		if node != "" && b.isCompatible(chip) {
			return slices.Contains(nodes, node)
		}
	}
	// These are the numbers that NVIDIA's own trees give them.
	if strings.Contains(b.model(), "Orin") {
		return number == 1 || number == 7
	}
	return number <= 1
}

// i2cBuses separates the buses that a sensor may be wired to from the board's own.
// A multiplexer's channels count among those: each would show its parent's chips again.
func (b Board) i2cBuses() (wired, internal []int) {
	for _, path := range b.list("/dev", "i2c-*") {
		switch number, err := devname.I2C(path); {
		case err != nil:
		case b.isOwnBus(number), b.isMuxChannel(number):
			internal = append(internal, number)
		default:
			wired = append(wired, number)
		}
	}
	return wired, internal
}

func (b Board) isMuxChannel(number int) bool { return strings.Contains(b.adapter(number), "-mux") }

// busSpeed is in Hz, or zero where the device tree does not say.
func (b Board) busSpeed(number int) int {
	data, _ := os.ReadFile(b.Root + i2cFolder(number) + "/of_node/clock-frequency")
	if len(data) != 4 {
		return 0
	}
	if speed := binary.BigEndian.Uint32(data); speed >= 10_000 && speed <= 3_400_000 {
		return int(speed)
	}
	return 0
}

// kernelDriver names the driver that has claimed an address, if one has.
func (b Board) kernelDriver(bus int, address uint16) string {
	target, err := os.Readlink(fmt.Sprintf("%s/sys/bus/i2c/devices/%d-%04x/driver", b.Root, bus, address))
	if err != nil {
		return ""
	}
	return filepath.Base(target)
}
