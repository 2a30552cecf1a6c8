//go:build integration

package coordinator_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestFoxglovesOwnClientWatchesDrivesAndStopsTheRover(t *testing.T) {
	t.Parallel()
	r := startRobot(t, "rover", t.TempDir(), "sim.walls=[[2, -3, 2, 3]]", "drive.max_speed=0.4", "record.video=[front]", "record.enabled=true", "record.min_free=0",
		"sensors={lidar: {kind: ld19, port: /dev/ttyUSB0}, gps: {kind: nmea, port: /dev/ttyACM1}}",
		"cameras.front={source: /dev/video0, width: 160, height: 120, fps: 5, lens: {width: 640, height: 480, fx: 500, fy: 500, cx: 320, cy: 240}}")
	address := strings.Replace(r.url, "http", "ws", 1) + roverPath + "foxglove?token=" + r.token
	if out, err := exec.CommandContext(t.Context(), "node", "foxglove/interop/drive.mjs", address).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	r.expect("GET entities/self", "", 200, `"latched":true`)
	r.awaitHalt()
}
