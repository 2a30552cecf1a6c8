package broker_test

import (
	"errors"
	"syscall"
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/cognet-robot/cognet/internal/broker"
	"github.com/cognet-robot/cognet/internal/mqtttest"
)

func start(t *testing.T, o broker.Options) *broker.Broker {
	t.Helper()
	o.Listen = "127.0.0.1:0"
	b, err := broker.Start(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

func TestOnlyItsUserGetsIn(t *testing.T) {
	url := "tcp://" + start(t, broker.Options{Username: "me", Password: "sesame"}).Address()
	for _, password := range []string{"", "wrong"} {
		token := mqtt.NewClient(mqtt.NewClientOptions().AddBroker(url).SetProtocolVersion(4).SetUsername("me").SetPassword(password)).Connect()
		if token.Wait(); token.Error() == nil {
			t.Errorf("the password %q was accepted", password)
		}
	}
	login := func(o *mqtt.ClientOptions) { o.SetUsername("me").SetPassword("sesame") }
	mqtttest.Connect(t, url, "none", login).Retain("a/b", "kept")
	mqtttest.Connect(t, url, "a/#", login).Await("a/b", "kept")
}

func TestTakenPortIsAnError(t *testing.T) {
	if _, err := broker.Start(broker.Options{Listen: start(t, broker.Options{}).Address()}); !errors.Is(err, syscall.EADDRINUSE) {
		t.Fatal(err)
	}
}
