//go:build integration

package bridge_test

import (
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/safety"
)

func TestAStopGetsThroughAMosquittoThatForbidsRetainOrQoS(t *testing.T) {
	const both = "retain_available false\nmax_qos 0"
	for name, c := range map[string]struct{ broker, section, said string }{
		"retain":           {"retain_available false", "", "forbids retained messages, so the robot does without: change the broker's rules, or set mqtt.no_retain: true"},
		"QoS 1":            {"max_qos 0", "", "forbids QoS 1, so the robot does without: change the broker's rules, or set mqtt.max_qos: 0"},
		"QoS 2":            {"max_qos 1", "export: {body/pose: {qos: 2}}", "forbids QoS 2, so the robot does without: change the broker's rules, or set mqtt.max_qos: 1"},
		"both":             {both, "client_id: only, stop_link: false", "set mqtt.no_retain: true and mqtt.max_qos: 0"},
		"both, configured": {both, "no_retain: true, max_qos: 0, export: {body/pose: {qos: 2, retain: true}}", "<nil>"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMosquitto(t, c.broker)
			must(t, m.Start())
			client := mqtttest.Connect(t, m.URL(), everything)
			r := startRig(t, "rover", "broker: '"+m.URL()+"', "+c.section)
			r.set("self", "body/pose", body.Pose{X: 1})
			r.awaitHealth(device.OK, c.said)
			client.Await(pose, `"x":1`)
			client.Publish(stop, 0, false, "ON")
			r.awaitCommands(safety.Stop{Engaged: true})
			if strings.Contains(c.broker, "retain") {
				mqtttest.Connect(t, m.URL(), status).Await(status, "online") // though it joins later
			}
			client.Forget()
			r.Close()
			client.Await(status, "offline")
		})
	}
}

func TestAnOldRetainedOnlineIsReportedByARobotThatCannotReplaceIt(t *testing.T) {
	url, _ := newBroker(t)
	client := mqtttest.Connect(t, url, status)
	client.Retain(status, "online")
	client.Await(status, "online")
	rover(t, url, "no_retain: true").awaitHealth(device.OK, "will look online when it is gone")
}

func TestALimitOnTheSizeOfMessagesIsSuspected(t *testing.T) {
	m := newMosquitto(t, "max_packet_size 250")
	must(t, m.Start())
	startRig(t, "rover", "broker: '"+m.URL()+"'").awaitHealth(device.Lost, "limits on the size")
}

func TestABrokerThatMerelyDropsTheLinkIsNotSaidToForbidAnything(t *testing.T) {
	url, _ := newBroker(t)
	proxy := mqtttest.NewProxy(t, url)
	r := rover(t, proxy.URL, "")
	proxy.Cut()
	proxy.Restore()
	r.awaitHealth(device.OK, "connected now")
}
