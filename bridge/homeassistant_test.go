package bridge_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/power"
	"github.com/cognet-robot/cognet/types/safety"
	"github.com/cognet-robot/cognet/types/vision"
)

func TestHomeAssistantIsOfferedEntitiesThatWork(t *testing.T) {
	url, client := newBroker(t)
	r := rover(t, url, "home_assistant: {enabled: true, rate: 20, sensors: [joint/state.temperature]}")
	r.set("self", "power/battery", power.Battery{Voltage: 12})
	r.set("self", "safety/status", safety.Status{})
	r.set("left", "joint/state", joint.State{})
	r.set("front", "vision/preview", vision.Preview{JPEG: []byte("\xff\xd8")})

	const discovery = "homeassistant/device/cognet_rover/config"
	var document struct {
		Device       struct{ Identifiers []string }
		Origin       struct{ Name string }
		Availability string `json:"availability_topic"`
		Components   map[string]map[string]string
	}
	if err := json.Unmarshal([]byte(client.Await(discovery, `"camera"`)), &document); err != nil {
		t.Fatal(err)
	}
	if len(document.Device.Identifiers) != 1 || document.Origin.Name == "" || document.Availability != status {
		t.Errorf("%+v", document)
	}
	offered, ids := document.Components, map[string]bool{}
	for key, entity := range offered {
		if ids[entity["unique_id"]] || !regexp.MustCompile(`^[\w-]+$`).MatchString(entity["unique_id"]) || entity["name"] == "" || entity["platform"] == "" {
			t.Errorf("%s: %v", key, entity)
		}
		ids[entity["unique_id"]] = true
		if field := regexp.MustCompile(`value_json\['(\w+)'\]`).FindStringSubmatch(entity["value_template"]); field != nil {
			client.Await(entity["state_topic"], `"`+field[1]+`":`)
		}
	}
	if heat := offered["left_joint_state_temperature"]; heat["unit_of_measurement"] != "°C" || offered["left_joint_state_current"] != nil {
		t.Errorf("%v", offered)
	}
	client.Await(offered["front_vision_preview"]["topic"], "\xff\xd8")
	for key, want := range map[string]any{"forward": drive.Teleop{Linear: 0.2, Duration: 1}, "right": drive.Teleop{Angular: -0.8, Duration: 1}, "stop": engaged, "release": released} {
		client.Send(offered[key]["command_topic"], offered[key]["payload_press"])
		r.awaitCommands(want)
	}

	mqtttest.Connect(t, url, discovery).Await(discovery, `"camera"`)
	client.Forget()
	client.Send("homeassistant/status", "online")
	client.Await(discovery, `"camera"`)
	client.Await(offered["self_power_battery_voltage"]["state_topic"], `"voltage":12`)
}
