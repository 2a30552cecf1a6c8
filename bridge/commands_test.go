package bridge_test

import (
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

var engaged, released = safety.Stop{Engaged: true}, safety.Stop{}

func TestCommandsAsDashboardsSendThem(t *testing.T) {
	url, client := newBroker(t)
	r := startRig(t, "rover", "broker: '"+url+"'")
	client.Await(status, "online") // which alone must be enough
	for _, c := range []struct {
		topic, payload string
		want           any
	}{
		{teleop, `{"linear":0.5,"angular":"-1"}`, drive.Teleop{Linear: 0.5, Angular: -1}},
		{teleop, `{"angular":2}`, drive.Teleop{Angular: 2}},
		{teleop + "/linear", `0.25`, drive.Teleop{Linear: 0.25}},
		{"cognet/rover/self/teleop/set", `{}`, drive.Teleop{}},
		{stop + "/engaged", `ON`, engaged},
		{stop, `{"engaged":"off"}`, released},
		{stop, `ON`, engaged},
		{stop, `{"engaged":true,"at":5}` + strings.Repeat(" ", 5<<20), engaged},
		{"cognet/rover/safety/stop/set", `true`, engaged},
	} {
		client.Send(c.topic, c.payload)
		r.awaitCommands(c.want)
	}
}

func TestBadCommandsMoveNothingAndAreExplained(t *testing.T) {
	url, client := newBroker(t)
	r := rover(t, url, "")
	for _, c := range [][3]string{
		{teleop, `{"linear":1`, "not JSON"},
		{teleop, `{"linear":"Infinity"}`, "not a finite number"},
		{teleop, `{"liner":1}`, `did you mean \"linear\"`},
		{teleop, `{"linear":1` + strings.Repeat(" ", 70_000) + `}`, "the limit is 65536"},
		{teleop, `{"linear":1}` + strings.Repeat(" ", 5<<20), "far too large"},
		{stop, `{}`, "engaged: missing"},
		{stop + "/engaged", ``, "expected true or false"},
		{pose + "/set", `{"x":1}`, "is not an input"},
		{"cognet/rover/left/drive/teleop/set", `{"linear":1}`, "cannot be set on the entity"},
	} {
		client.Publish(c[0], 0, false, c[1])
		if got := client.Await(errorsOut, c[2]); !strings.Contains(got, `"topic":"`+c[0]+`"`) {
			t.Errorf("%s does not name %s", got, c[0])
		}
	}
	client.Send(teleop, `{"linear":7}`)
	r.awaitCommands(drive.Teleop{Linear: 7})
	if heard := client.Heard(status); len(heard) != 1 {
		t.Errorf("the link did not last: %v", heard)
	}
}

func TestOfRetainedCommandsOnlyAStopIsObeyed(t *testing.T) {
	url, client := newBroker(t)
	retainedCommands(t, url, client)
}

func retainedCommands(t *testing.T, url string, client *mqtttest.Client) {
	t.Helper()
	client.Retain(teleop, `{"linear":1}`)
	client.Retain(stop, `{"engaged":false}`)
	client.Retain(stop+"/engaged", `ON`)
	r := rover(t, url, "")
	client.Await(errorsOut, teleop+`","error":"a retained command is never obeyed`)
	client.Await(errorsOut, stop+`","error":"a retained command is never obeyed`)
	client.Await(errorsOut, "this stop is retained")
	r.awaitCommands(engaged)
	client.Retain(teleop, `{"linear":2}`) // news while the robot listens, so it acts once
	r.awaitCommands(drive.Teleop{Linear: 2})
}

func TestAStopPassesAQueueAndIsNotUndoneByAnEarlierRelease(t *testing.T) {
	url, client := newBroker(t)
	proxy := mqtttest.NewProxy(t, url)
	r := rover(t, proxy.URL, "")
	proxy.StallFirst()
	client.Send(stop, `{"engaged":false}`)
	client.Send(teleop, `{"linear":1}`)
	client.Send(stop, `{"engaged":true}`)
	r.awaitCommands(engaged)
	proxy.Restore()
	client.Await(errorsOut, stop+`","error":"a stop was sent after this`)
	client.Send(stop, `{"engaged":false}`)
	r.awaitCommands(released)
}

func TestCommandsHeldUpByAStallAreRefusedButAStopIsNot(t *testing.T) {
	url, client := newBroker(t)
	stalledCommands(t, url, client)
}

func stalledCommands(t *testing.T, url string, client *mqtttest.Client) {
	t.Helper()
	proxy := mqtttest.NewProxy(t, url)
	r := rover(t, proxy.URL, "max_delay: 400ms, stop_link: false")
	proxy.Stall()
	client.Send(teleop, `{"linear":1}`)
	client.Send(stop, `{"engaged":true}`)
	client.Send(stop, `{"engaged":false}`)
	r.awaitHealth(device.Degraded, "max_delay")
	proxy.Restore()
	client.Await(errorsOut, teleop+`","error":"the network held this up`)
	client.Await(errorsOut, stop+`","error":"the network held this up`)
	r.awaitCommands(engaged)
	r.await("a command to be obeyed again", func() bool {
		client.Publish(teleop, 0, false, `{}`)
		return len(r.commands) > 0
	})
}

func TestAFloodOfBadInputIsNotAnsweredInKind(t *testing.T) {
	url, client := newBroker(t)
	r := rover(t, url, "")
	const flood = 3000
	for range flood {
		client.Publish(teleop, 0, false, `?`)
	}
	client.Send(stop, `{"engaged":true}`)
	r.awaitCommands(engaged)
	mqtttest.Until(t, "a count of the skipped", func() bool {
		client.Send(teleop, `?`)
		return strings.Contains(strings.Join(client.Heard(errorsOut), ""), `"skipped":`)
	})
	if n := len(client.Heard(errorsOut)); n > flood/2 {
		t.Errorf("%d explanations", n)
	}
}

func TestTwoRobotsOfOneNameSaySoAndOnlyStop(t *testing.T) {
	url, client := newBroker(t)
	first := rover(t, url, "")
	second := startRig(t, "rover", "broker: '"+url+"'")
	for _, r := range []*rig{first, second} {
		r.awaitHealth(device.Degraded, "has the same name")
		r.await("a line in the log", func() bool { return strings.Contains(r.log.String(), "duplicate robot name") })
	}
	client.Send(teleop, `{"linear":1}`)
	client.Send(stop, `{"engaged":true}`)
	first.awaitCommands(engaged)
	second.awaitCommands(engaged)
	client.Forget()
	second.Close()
	first.awaitHealth(device.OK, "")
	mqtttest.Until(t, "the one that is left to say online", func() bool {
		return strings.HasSuffix(strings.Join(client.Heard(status), " "), "offline online")
	})
}
