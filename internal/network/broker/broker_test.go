package broker_test

import (
	"errors"
	"sync/atomic"
	"syscall"
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/cognet-robot/cognet/internal/network/broker"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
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

func TestItNeedsNoDisk(t *testing.T) {
	t.Setenv("TMPDIR", "/dev/null/nowhere")
	newRig(t).expectStopsArrive()
}

func TestClosingSendsWhatIsQueued(t *testing.T) {
	b := start(t, broker.Options{})
	reader := connect(t, b.Address(), "").subscribe("status", 0)
	dial(t, b.Address()) // one that says nothing does not hold it up
	connect(t, b.Address(), "").publish("status", "offline", 1, false)
	b.Close()
	reader.expect("status=offline", "closed")
}

func TestABadFilterIsRefusedAlone(t *testing.T) {
	w := connect(t, start(t, broker.Options{}).Address(), "")
	w.send(subscription(1, "a/#/b", "a+", "", "a/+"))
	w.expect("SUBACK [128 128 128 1]")
}

func TestAMessageThatTwoFiltersMatchComesOnce(t *testing.T) {
	at := start(t, broker.Options{}).Address()
	reader := connect(t, at, "").subscribe("a/#", 0).subscribe("+/b", 1)
	connect(t, at, "").publish("a/b", "x", 1, false)
	reader.expect("a/b=x qos1 id1")
	reader.expectNothing()
}

func TestMoreMessagesThanMayBeInFlightAllArrive(t *testing.T) {
	url := "tcp://" + start(t, broker.Options{}).Address()
	reader, sender := mqtttest.Connect(t, url, "none"), mqtttest.Connect(t, url, "none")
	var heard atomic.Int32
	reader.Subscribe("a", 2, func(mqtt.Client, mqtt.Message) { heard.Add(1) }).Wait()
	for i := range 1000 {
		sender.Publish("a", byte(1+i%2), false, "x")
	}
	mqtttest.Until(t, "all of them", func() bool { return heard.Load() == 1000 })
}
