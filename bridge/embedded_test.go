package bridge_test

import (
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/device"
)

func TestNobodyCanTakeTheRobotsPlaceOnItsOwnBroker(t *testing.T) {
	t.Parallel()
	r := rover(t, "embedded", "client_id: fixed")
	client := mqtttest.Connect(t, r.Address(), status)
	client.Await(status, "online")
	for _, id := range []string{"fixed", "fixed-stop"} {
		mqtttest.Connect(t, r.Address(), "none", func(o *mqtt.ClientOptions) { o.SetClientID(id) }).Send(stop, `{"engaged":true}`)
		r.awaitCommands(engaged)
	}
	r.awaitHealth(device.OK, "<nil>")
	if heard := client.Heard(status); len(heard) != 1 {
		t.Errorf("the link did not last: %v", heard)
	}
}

func TestAStopSentBeforeTheRobotHasConnectedIsObeyed(t *testing.T) {
	t.Parallel()
	for _, section := range []string{"stop_link: true", "stop_link: false"} {
		r := newRig(t, "rover", section)
		r.do(func() { // which holds up the ticks
			if err := r.Start(); err != nil {
				t.Fatal(err)
			}
			t.Cleanup(r.Close)
			client := mqtttest.Connect(t, r.Address(), "none")
			client.Send(stop, `{"engaged":true}`)
		})
		r.awaitCommands(engaged)
	}
}
