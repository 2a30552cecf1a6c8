package bridge_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
	"github.com/cognet-robot/cognet/types/vision"
)

func TestTheEmbeddedBrokerCarriesStatusInfoValuesAndSchemas(t *testing.T) {
	t.Parallel()
	r := startRig(t, "rover", "")
	client := mqtttest.Connect(t, r.Address(), everything)
	client.Await(status, "online")
	client.Await("cognet/rover/info", `"version":"1.2.3","config_hash":"c0ffee"`)
	r.set("self", "body/pose", body.Pose{X: 1.5, Y: math.NaN()})
	var got struct {
		Tick uint64    `json:"_tick"`
		Time time.Time `json:"_time"`
	}
	payload := client.Await(pose, `{"x":1.5,"y":null,"heading":0,"_tick":`)
	if err := json.Unmarshal([]byte(payload), &got); err != nil || got.Tick == 0 || time.Since(got.Time).Abs() > mqtttest.Patience {
		t.Errorf("%s: %v", payload, err)
	}
	client.Await("cognet/rover/info/schema/body/pose", `"unit":"rad"`)
	client.Await("cognet/rover/info/input/safety/stop", `"required":["engaged"]`)
}

func TestATakenPortSaysWhatToDo(t *testing.T) {
	url, _ := newBroker(t)
	err := newRig(t, "rover", "listen: '"+strings.TrimPrefix(url, "tcp://")+"'").Start()
	if err == nil || !strings.Contains(err.Error(), "mqtt.broker: "+url) {
		t.Fatal(err)
	}
}

func TestTheRateIsLimitedAndTheLastChangeGoesOut(t *testing.T) {
	url, client := newBroker(t)
	r, began := rover(t, url, ""), time.Now()
	for i := range 50 {
		r.set("self", "body/pose", body.Pose{X: float64(i + 1)})
	}
	client.Await(pose, `"x":50`)
	if n, most := len(client.Heard(pose)), int(time.Since(began)/(100*time.Millisecond))+1; n > most {
		t.Errorf("%d messages, where %d are allowed", n, most)
	}
}

func TestSafetyStatusGoesAtOnceAndShutdownSendsTheRest(t *testing.T) {
	url, client := newBroker(t)
	r := rover(t, url, "rate: 0.001")
	for i := range 3 {
		r.set("self", "body/pose", body.Pose{X: float64(i)})
		client.Await(pose, "")
		r.set("self", "safety/status", safety.Status{Reason: fmt.Sprint("reason ", i)})
		client.Await("cognet/rover/self/safety/status", fmt.Sprint("reason ", i))
	}
	r.Close()
	client.Await(status, "offline")
	if client.Await(pose, `"x":2`); len(client.Heard(pose)) != 2 {
		t.Error(client.Heard(pose))
	}
	late := mqtttest.Connect(t, url, everything)
	late.Await("cognet/rover/self/safety/status", "reason 2")
	if late.Await(status, "offline"); len(late.Heard(pose)) > 0 {
		t.Error("the pose was retained")
	}
}

func TestSettingsOfSingleComponents(t *testing.T) {
	url, client := newBroker(t)
	r := rover(t, url, "export: {pose: {enabled: false}, vision/frame: {full: true}, joint/state: {qos: 2, retain: true, repeat: 10ms, rate: 100}}")
	r.set("self", "body/pose", body.Pose{})
	r.set("front", "vision/frame", vision.Frame{Pixels: make([]byte, 6000)})
	r.set("front", "vision/preview", vision.Preview{JPEG: []byte("\xff\xd8" + strings.Repeat("x", 5000))})
	r.set("a b/+", "joint/state", joint.State{Position: 3})
	client.Await("cognet/rover/front/vision/frame", `"pixels":"AAAA`)
	client.Await("cognet/rover/front/vision/preview", `"jpeg":{"kind":"u8","length":5002}`)
	if image := client.Await("cognet/rover/front/vision/preview/jpeg", "\xff\xd8"); len(image) != 5002 {
		t.Errorf("the image has %d bytes", len(image))
	}
	const escaped = "cognet/rover/a%20b%2F%2B/joint/state"
	mqtttest.Until(t, "a repeat", func() bool { return len(client.Heard(escaped)) > 2 })
	if len(client.Heard(pose)) > 0 {
		t.Error("the pose went out")
	}
	r.Close()
	mqtttest.Connect(t, url, everything).Await(escaped, `"position":3`)
}

func TestAValueTooLargeToSendCostsOnlyItself(t *testing.T) {
	url, client := newBroker(t)
	r := rover(t, url, "export: {frame: {full: true}}")
	r.set("front", "vision/frame", vision.Frame{Pixels: make([]byte, 4<<20)})
	r.awaitHealth(device.Degraded, "cognet/rover/front/vision/frame is not sent")
	r.set("self", "body/pose", body.Pose{X: 1})
	client.Await(pose, `"x":1`)
}

func TestARemovalClearsItsRetainedTopicEvenAfterAnOutage(t *testing.T) {
	url, client := newBroker(t)
	proxy := mqtttest.NewProxy(t, url)
	r := rover(t, proxy.URL, "")
	const health = "cognet/rover/imu/device/health"
	r.set("imu", "device/health", device.Health{State: device.OK})
	client.Await(health, `"ok"`)
	proxy.Stall()
	r.set("imu", "device/health", nil)
	proxy.Cut()
	r.awaitHealth(device.Lost, "")
	proxy.Restore()
	mqtttest.Until(t, "an empty message", func() bool { heard := client.Heard(health); return heard[len(heard)-1] == "" })
}

func TestAfterAnOutageOnlyTheNewestValuesAndTheBacklogGoOut(t *testing.T) {
	url, client := newBroker(t)
	proxy := mqtttest.NewProxy(t, url)
	r := rover(t, proxy.URL, "rate: 1000, export: {joint/state: {backlog: 5}}")
	proxy.Cut()
	r.awaitHealth(device.Lost, "")
	client.Await(status, "offline")
	for i := range 50 {
		r.set("self", "body/pose", body.Pose{X: float64(i + 1)})
		r.set("left", "joint/state", joint.State{Position: float64(i + 1)})
	}
	proxy.Restore()
	r.awaitHealth(device.OK, "the last error was")
	r.set("self", "body/pose", body.Pose{X: 99})
	client.Await(pose, `"x":99`)
	const state = "cognet/rover/left/joint/state"
	client.Await(state, `"position":50`)
	if kept := client.Heard(state); len(kept) < 3 || len(kept) > 6 || len(client.Heard(pose)) > 2 {
		t.Errorf("the backlog: %q; the poses: %q", kept, client.Heard(pose))
	}
}

func TestAQuietBridgeCostsTheTickNoAllocation(t *testing.T) {
	r := newRig(t, "rover", "import: [{robot: leader, components: [pose]}]")
	r.set("self", "body/pose", body.Pose{X: 1})
	r.halt()
	r.do(func() {
		if n := alloctest.Count(1000, func() { r.tick(0) }); n != 0 {
			t.Errorf("%v allocations", n)
		}
	})
}
