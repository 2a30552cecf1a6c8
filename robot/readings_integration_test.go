//go:build integration

package robot_test

import (
	"encoding/json"
	"os/exec"
	"testing"
)

func TestScansAndFixesFitFoxglovesOwnSchemas(t *testing.T) {
	file := recordReadings(t, "record.every_write=true") // or the fix, which stands still, has one message a second
	check := exec.Command("node", "../internal/recorder/interop/check.mjs", file)
	check.Stderr = t.Output()
	out, err := check.Output()
	var counts map[string]int
	if err != nil || json.Unmarshal(out, &counts) != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for shown, written := range map[string]string{"/foxglove/top/scan": "/top/range/scan", "/foxglove/gps/fix": "/gps/gnss/fix", "/foxglove/gps/mount": "/gps/gnss/fix"} {
		if counts[shown] < 20 || counts[shown] != counts[written] {
			t.Errorf("@mcap/core read %d on %s, and %d on %s", counts[shown], shown, counts[written], written)
		}
	}
}
