package bridge_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
)

func TestAnotherRobotIsImportedAndMarkedWhenEitherLinkIsDown(t *testing.T) {
	url, _ := newBroker(t)
	ours, theirs := mqtttest.NewProxy(t, url), mqtttest.NewProxy(t, url)
	r := rover(t, ours.URL, "import: [{robot: leader, components: [pose, device/health]}]")
	r.awaitValue("leader", "peer/link", "{false}")

	leader := startRig(t, "leader", "broker: '"+theirs.URL+"'")
	leader.set("self", "body/pose", body.Pose{X: 1, Y: 2})
	leader.set("imu", "device/health", device.Health{State: device.OK})
	r.awaitValue("leader", "peer/body-pose", "{1 2 0}")
	r.awaitValue("leader.imu", "peer/device-health", "{ok }")
	for _, proxy := range []*mqtttest.Proxy{theirs, ours} {
		r.awaitValue("leader", "peer/link", "{true}")
		proxy.Cut()
		r.awaitValue("leader", "peer/link", "{false}")
		r.awaitValue("leader.imu", "peer/link", "{false}")
		r.awaitValue("leader", "peer/body-pose", "{1 2 0}")
		proxy.Restore()
	}
	r.awaitValue("leader.imu", "peer/link", "{true}")
	leader.set("imu", "device/health", nil)
	r.awaitValue("leader.imu", "peer/device-health", "")
	r.awaitValue("self", "body/pose", "")
}

func TestEveryRobotButThisOneIsImported(t *testing.T) {
	url, client := newBroker(t)
	r := rover(t, url, "import: [{robot: '*', components: [body/pose]}]")
	r.set("self", "body/pose", body.Pose{X: 1})
	client.Await(pose, "")
	client.Send("cognet/other/self/body/pose", `{"x":5,"newer_field":[1]}`)
	r.awaitValue("other", "peer/body-pose", "{5 0 0}")
	r.awaitValue("rover", "peer/body-pose", "")
}

func TestAnyJSONTopicIsImported(t *testing.T) {
	url, client := newBroker(t)
	r := rover(t, url, `import: [
		{topic: home/+/climate, entity: room, component: home/climate, fields: {celsius: number, heating: boolean}, status: home/hub},
		{topic: home/door, entity: door, component: home/door, fields: {open: boolean}, timeout: 50ms}]`)
	client.Send("home/hub", "Online")
	client.Send("home/hall/climate", `{"celsius":"21.5","heating":"ON","rssi":-60}`)
	r.awaitValue("room.hall", "home/climate", "{21.5 true}")
	r.awaitValue("room.hall", "peer/link", "{true}")
	client.Send("home/hall/climate", `{"celsius":null}`)
	r.awaitHealth(device.Degraded, `cannot import "home/hall/climate": celsius: expected a number`)
	r.awaitValue("room.hall", "home/climate", "{21.5 true}")

	mqtttest.Until(t, "the door to be online", func() (online bool) {
		client.Send("home/door", "ON")
		r.do(func() {
			links, _ := r.world.Table("peer/link")
			row, _ := links.Find("door")
			online = links.Value(row).Field(0).Bool()
		})
		return online
	})
	r.awaitValue("door", "home/door", "{true}")
	r.awaitValue("door", "peer/link", "{false}")
}

func TestARetainedValueDoesNotPassForNews(t *testing.T) {
	url, client := newBroker(t)
	client.Retain("cognet/a/self/body/pose", fmt.Sprintf(`{"x":1,"_time":%q}`, time.Now().Add(-time.Hour).Format(time.RFC3339)))
	client.Retain("cognet/b/self/body/pose", `{"x":1}`)
	r := rover(t, url, "import: [{robot: '*', components: [body/pose]}]")
	if a, b := r.awaitValue("a", "peer/body-pose", "{1 0 0}"), r.awaitValue("b", "peer/body-pose", "{1 0 0}"); a.Round(time.Hour) != time.Hour || b.Round(time.Hour) != 24*time.Hour {
		t.Errorf("the ages are %v and %v", a, b)
	}
}

func TestAnImportedGoalIsHeldToTheRulesOfACommand(t *testing.T) {
	url, client := newBroker(t)
	client.Retain("pendant", `{"position":1}`)
	r := startRig(t, "rover", "broker: '"+url+"', import: [{topic: pendant, entity: elbow, component: joint/goal}, {topic: mark, entity: mark, component: a/mark, fields: {n: number}}]")
	marks := 0
	expectGoal := func(want string) {
		t.Helper()
		marks++
		client.Send("mark", fmt.Sprint(marks))
		r.awaitValue("mark", "a/mark", fmt.Sprintf("{%d}", marks))
		r.awaitValue("elbow", "joint/goal", want)
	}
	r.awaitHealth(device.Degraded, "a retained command is never obeyed")
	expectGoal("")
	send := func(position int, at string) {
		client.Send("pendant", fmt.Sprintf(`{"position":%d,"_time":"2026-01-01T%sZ"}`, position, at))
	}
	send(1, "12:00:00")
	send(2, "12:00:01")
	send(3, "12:00:01") // a clock that counts whole seconds
	expectGoal("{3}")
	client.Send("pendant", `{"position":4}`)
	send(1, "12:00:00") // these two are sent again
	send(3, "12:00:01")
	expectGoal("{4}")
	send(5, "11:00:00") // the clock was set back
	expectGoal("{5}")
}

func TestAnImportedSourceOfMotionIsACommandToo(t *testing.T) {
	url, client := newBroker(t)
	client.Retain("dock", `{"linear":1}`)
	r := startRig(t, "rover", "broker: '"+url+"', import: [{topic: dock, entity: self, component: dock/command, fields: {linear: number, angular: number}}]")
	r.awaitHealth(device.Degraded, "a retained command is never obeyed")
	client.Send("dock", `{"linear":2,"last":{"angular":3}}`)
	r.awaitValue("self", "dock/command", "{NaN 2}") // it is never searched for a field
}

func TestARemovedImportGivesUpItsPlace(t *testing.T) {
	url, client := newBroker(t)
	r := rover(t, url, "import: [{topic: t/+, entity: tag, component: a/tag, fields: {n: number}}]")
	each := func(payload, want string) {
		for i := range 1024 {
			if client.Send(fmt.Sprint("t/", i), payload); i%128 == 127 { // in steps that the queue has room for
				r.awaitValue(engine.Entity(fmt.Sprint("tag.", i)), "a/tag", want)
			}
		}
	}
	each("1", "{1}")
	client.Send("t/new", "2")
	r.awaitHealth(device.Degraded, "which is the limit")
	each("", "")
	r.awaitValue("tag.1023", "peer/link", "")
	client.Send("t/new", "2")
	r.awaitValue("tag.new", "a/tag", "{2}")
}

func TestAMessageWithoutTheFieldsIsNoFreshZero(t *testing.T) {
	url, client := newBroker(t)
	r := rover(t, url, "import: [{topic: home/+, entity: room, component: home/air, fields: {Humidity: number, Temperature: number}}]")
	client.Send("home/shed", `{"temperature":1}`)
	r.awaitHealth(device.Degraded, `there is "temperature"`)
	client.Send("home/Front hall", `{"DS18B20":{"Temperature":21.5}}`)
	r.awaitValue("room.Front hall", "home/air", "{0 21.5}")
	r.awaitValue("room.shed", "home/air", "")
	r.awaitValue("room.shed", "peer/link", "")
}

func TestBadPathsAndLimitsAreExplained(t *testing.T) {
	const topic = "import: [{topic: a, entity: a, component: a/b, "
	for section, want := range map[string]string{
		topic + "fields: {warm: boolean}, paths: {wram: a.b}}]": `did you mean "warm"`,
		topic + "fields: {warm: boolean}, paths: {warm: ''}}]":  "the keys that lead",
		topic + "fields: {a.warm: boolean}}]":                   "under paths",
		"max_qos: 3":                                            "no QoS 3",
	} {
		if _, err := plan(section); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", section, err, want)
		}
	}
}
