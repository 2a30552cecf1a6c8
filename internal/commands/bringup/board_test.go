package bringup

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tree is a board's files. Content after "-> " is a link's target, and "gone"
// removes a file of an earlier tree. A file that says "forbidden" may not be opened.
type tree map[string]string

// pi is a Raspberry Pi 4 that is set up well, with an FTDI adapter and a webcam.
var pi = tree{
	"/sys/firmware/devicetree/base/model": "Raspberry Pi 4 Model B Rev 1.5\x00",
	"/sys/devices/system/cpu/online":      "0-3\n",
	"/etc/group":                          fmt.Sprintf("dialout:x:%d:\n", os.Getegid()),
	"/proc/cmdline":                       "console=tty1 root=PARTUUID=1 rootwait\n",
	"/proc/consoles":                      "tty1                 -WU (EC p  )    4:1\n",
	"/proc/self":                          "-> 900",
	"/proc/900/status":                    "Uid:\t1000\t1000\t1000\t1000\nGroups:\t\nCapEff:\t0000000000000000\n",
	"/proc/900/limits":                    "Max locked memory         8388608              8388608              bytes\nMax realtime priority     0                    0\n",

	"/dev/i2c-1": "", "/dev/i2c-20": "", "/dev/gpiochip0": "",
	"/sys/bus/i2c/devices/i2c-1/name":                    "bcm2835 (i2c@7e804000)\n",
	"/sys/bus/i2c/devices/i2c-1/of_node/clock-frequency": "\x00\x01\x86\xa0",
	"/sys/bus/i2c/devices/i2c-20/name":                   "fef04500.i2c\n",

	"/dev/ttyS0": "", "/dev/serial0": "-> ttyS0", "/dev/ttyUSB0": "",
	"/dev/serial/by-id/usb-FTDI_FT232R_A1-if00-port0":   "-> ../../ttyUSB0",
	"/dev/serial/by-path/platform-usb-0:1.1:1.0-port0":  "-> ../../ttyUSB0",
	"/sys/bus/usb-serial/devices/ttyUSB0/latency_timer": "1\n",

	"/dev/video0": "", "/dev/v4l/by-id/usb-Webcam-video-index0": "-> ../../video0",
	"/sys/class/video4linux/video0/name": "Webcam\nmotors: 1\x1b[2J\n", "/sys/class/video4linux/video0/index": "0\n",
	"/sys/class/video4linux/video1/name": "Webcam\n", "/sys/class/video4linux/video1/index": "1\n",
	"/sys/class/video4linux/video10/name": "bcm2835-codec-decode\n", "/sys/class/video4linux/video10/index": "0\n",
}

const ftdi = "/dev/serial/by-id/usb-FTDI_FT232R_A1-if00-port0"

func fakeBoard(t *testing.T, trees ...tree) Board {
	root := must(filepath.EvalSymlinks(t.TempDir()))
	for _, files := range trees {
		for path, content := range files {
			path = root + path
			must(0, os.RemoveAll(path))
			must(0, os.MkdirAll(filepath.Dir(path), 0o755))
			if target, isLink := strings.CutPrefix(content, "-> "); isLink {
				must(0, os.Symlink(target, path))
			} else if content != "gone" {
				must(0, os.WriteFile(path, []byte(content), 0o600))
				must(0, os.Chmod(path, 0o660))
			}
		}
	}
	return Board{Root: root, Access: func(path string, _ uint32) error {
		if data, _ := os.ReadFile(path); string(data) == "forbidden" {
			return fs.ErrPermission
		}
		return nil
	}}
}

func wantText(t *testing.T, got any, want ...string) {
	t.Helper()
	for _, text := range want {
		if !strings.Contains(fmt.Sprint(got), text) {
			t.Errorf("no %q in:\n%v", text, got)
		}
	}
}

func TestAJetsonShowsOnlyItsHeaderBusesAndItsCSICameras(t *testing.T) {
	b := fakeBoard(t, tree{
		"/sys/firmware/devicetree/base/model": "NVIDIA Jetson Orin Nano Developer Kit\x00",
		"/dev/i2c-0":                          "", "/dev/i2c-1": "", "/dev/i2c-4": "", "/dev/i2c-7": "",
		"/sys/class/video4linux/video0/name": "vi-output, imx219 9-0010", "/sys/class/video4linux/video1/name": "vi-output, imx219 10-0010",
	})
	wantText(t, fmt.Sprint(b.i2cBuses()), "[1 7] [0 4]")
	wantText(t, b.cameras(), "csi:jetson:0", "csi:jetson:1")
}

func TestAdaptersThatShareANameGoByTheirSockets(t *testing.T) {
	b := fakeBoard(t, pi, tree{"/dev/ttyUSB1": "", "/dev/serial/by-path/platform-usb-0:1.2:1.0-port0": "-> ../../ttyUSB1"})
	wantText(t, b.stableName("/dev/serial", "/dev/ttyUSB0"), "by-path/platform-usb-0:1.1")
	wantText(t, b.stableName("/dev/serial", "/dev/ttyUSB1"), "by-path/platform-usb-0:1.2")
}
