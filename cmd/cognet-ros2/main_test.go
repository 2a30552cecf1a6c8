//go:build !ros2

package main

import (
	"strings"
	"testing"
)

// This is left out of a build with DDS, where the last case would join a domain on the real network.
func TestEachMistakeIsToldWithItsFix(t *testing.T) {
	t.Setenv("COGNET_URL", "")
	t.Setenv("COGNET_TOKEN", "")
	for _, c := range []struct {
		domainID, args string
		status         int
		want           string
	}{
		{"", "--domain 233", 2, "from 0 to 232"},
		{"233", "", 2, "from 0 to 232"},
		{"one", "", 2, "ROS_DOMAIN_ID"},
		{"", "--discovery all", 2, "localhost or subnet"},
		{"", "--peer 192.0.2.1", 2, "add --discovery subnet"},
		{"", `--discovery subnet --interface ${HOME}"/>`, 2, "such as wlan0"},
		{"", "--namespace rover-1", 2, "such as rover_1"},
		{"", "--source nav/command", 2, "add --cmd-vel"},
		{"", "--cmd-vel --source=", 2, "name an input"},
		{"", "--url rover.invalid:8080", 2, "set COGNET_TOKEN"},
		{"", "--config missing.yaml", 1, "missing.yaml"},
		{"one", "--domain 1", 1, "go build -tags ros2"},
	} {
		t.Setenv("ROS_DOMAIN_ID", c.domainID)
		var said strings.Builder
		status := execute(t.Context(), append(strings.Fields(c.args), "--state-dir", t.TempDir()), &said)
		if status != c.status || !strings.Contains(said.String(), c.want) {
			t.Errorf("%s: status %d: %s", c.args, status, &said)
		}
	}
}
