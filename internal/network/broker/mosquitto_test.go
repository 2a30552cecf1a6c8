//go:build integration

package broker_test

import (
	"fmt"
	"net"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/network/broker"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

func TestMosquittoPassesTheSameProtocolTests(t *testing.T) {
	testProtocol(t, func(t *testing.T) string {
		return strings.TrimPrefix(mqtttest.StartMosquitto(t), "tcp://")
	})
}

func TestMosquittosClients(t *testing.T) {
	host, port, _ := net.SplitHostPort(start(t, broker.Options{Username: "me", Password: "sesame"}).Address())
	run := func(program string, more ...string) (string, error) {
		arguments := slices.Concat([]string{"-h", host, "-p", port, "-u", "me", "-P", "sesame", "-t", "a"}, more)
		output, err := exec.CommandContext(t.Context(), program, arguments...).CombinedOutput()
		return string(output), err
	}
	for _, version := range []string{"mqttv31", "mqttv311"} {
		for _, qos := range []string{"0", "1", "2"} {
			text := fmt.Sprint(version, " at QoS ", qos)
			if output, err := run("mosquitto_pub", "-V", version, "-q", qos, "-r", "-m", text); err != nil {
				t.Fatal(text, err, output)
			}
			mqtttest.Until(t, text, func() bool { // at QoS 0 the sender does not wait for the broker
				output, err := run("mosquitto_sub", "-V", version, "-q", qos, "-C", "1", "-W", "60")
				return err == nil && output == text+"\n"
			})
		}
	}
	if output, err := run("mosquitto_pub", "-V", "mqttv5", "-m", "x"); err == nil {
		t.Errorf("MQTT 5 was accepted: %s", output)
	}
}
