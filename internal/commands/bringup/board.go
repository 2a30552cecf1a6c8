// Package bringup takes a robot from wired to working: Scan finds its devices,
// Doctor checks its board, and a Calibrator measures its sensors and joints.
package bringup

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/buses"
)

// Board is a Linux machine, as its /dev, /sys, /proc and /etc describe it.
// Looking at it opens no device: only its Buses do.
type Board struct {
	Root  string // the folder that holds those trees; empty for /
	Buses drivers.Buses
	// Access is access(2), for a path that includes the Root.
	Access func(path string, mode uint32) error
}

// ThisBoard is the machine that the program runs on.
func ThisBoard() Board { return Board{Buses: buses.New(), Access: unix.Access} }

// text returns a small file's content, or "" if it cannot be read.
func (b Board) text(path string) string {
	data, _ := os.ReadFile(b.Root + path)
	return strings.Trim(string(data), "\x00 \n")
}

func (b Board) exists(path string) bool {
	_, err := os.Stat(b.Root + path)
	return err == nil
}

// list returns the paths in a folder whose names match, with 2 before 10.
func (b Board) list(folder, pattern string) (paths []string) {
	entries, _ := os.ReadDir(b.Root + folder)
	for _, entry := range entries {
		if ok, _ := filepath.Match(pattern, entry.Name()); ok {
			paths = append(paths, folder+"/"+entry.Name())
		}
	}
	slices.SortStableFunc(paths, func(x, y string) int { return len(x) - len(y) })
	return paths
}

// node follows a path's links to the device. A missing one stays as it is.
func (b Board) node(path string) string {
	target, err := filepath.EvalSymlinks(b.Root + path)
	if err != nil {
		return path
	}
	return strings.TrimPrefix(target, b.Root)
}

// field returns the words after a label, in a file such as /proc/self/status.
func (b Board) field(path, label string) []string {
	for line := range strings.Lines(b.text(path)) {
		if rest, ok := strings.CutPrefix(line, label); ok {
			return strings.Fields(rest)
		}
	}
	return nil
}

func (b Board) model() string { return b.text("/sys/firmware/devicetree/base/model") }
func (b Board) isPi() bool    { return strings.Contains(b.model(), "Raspberry Pi") }
func (b Board) isJetson() bool {
	return strings.Contains(b.model(), "NVIDIA") || b.isCompatible("nvidia,tegra")
}

// isCompatible reports whether the device tree lists a kind of board or chip, or one whose name starts so.
func (b Board) isCompatible(kind string) bool {
	return strings.Contains(b.text("/sys/firmware/devicetree/base/compatible"), kind)
}

// stableName returns a name for a node that survives a replug, from the links
// in a folder such as /dev/serial. Devices without a serial number share one
// by-id name, which goes to either; if any has lost it, all go by their socket.
func (b Board) stableName(folder, node string) string {
	byID, byPath := map[string]string{}, map[string]string{}
	for _, link := range b.list(folder+"/by-id", "*") {
		byID[b.node(link)] = link
	}
	shared := false
	for _, link := range slices.Backward(b.list(folder+"/by-path", "*")) {
		byPath[b.node(link)] = link
		shared = shared || strings.Contains(link, "usb") && byID[b.node(link)] == ""
	}
	switch {
	case shared && byPath[node] != "":
		return byPath[node]
	case byID[node] != "":
		return byID[node]
	}
	return node
}

func (b Board) usbPorts() []string {
	return slices.Concat(b.list("/dev", "ttyACM*"), b.list("/dev", "ttyUSB*"))
}

// uarts returns the board's own serial ports. A PC has ttyS nodes with nothing
// behind them, so those count only where serial0 names one.
func (b Board) uarts() []string {
	ports := slices.Concat(b.list("/dev", "ttyAMA*"), b.list("/dev", "ttyTHS*"))
	if b.exists("/dev/serial0") {
		ports = slices.DeleteFunc(ports, func(port string) bool { return port == b.node("/dev/serial0") })
		ports = slices.Insert(ports, 0, "/dev/serial0")
	}
	return ports
}

// Camera is a camera that the kernel knows.
type Camera struct {
	Source string `json:"source"`
	Model  string `json:"model"`
}

var (
	piReceiver = regexp.MustCompile(`^(unicam|rp1-cfe)`)
	codecNode  = regexp.MustCompile(`^(bcm2835-(codec|isp)|pispbe|rpivid|rpi-hevc)|[-_](dec|enc)(oder)?$`)
)

// cameras leaves out codecs, and the further nodes that a camera has for metadata.
func (b Board) cameras() (found []Camera) {
	jetsons := 0
	for _, entry := range b.list("/sys/class/video4linux", "video*") {
		c := Camera{Model: b.text(entry + "/name")}
		switch {
		case piReceiver.MatchString(c.Model):
			c.Source = "csi:pi"
		case strings.HasPrefix(c.Model, "vi-output"):
			c.Source = fmt.Sprint("csi:jetson:", jetsons)
			jetsons++
		case codecNode.MatchString(c.Model), b.text(entry+"/index") != "0":
			continue
		default:
			c.Source = b.stableName("/dev/v4l", "/dev/"+filepath.Base(entry))
		}
		if !slices.ContainsFunc(found, func(other Camera) bool { return other.Source == c.Source }) {
			found = append(found, c)
		}
	}
	return found
}
