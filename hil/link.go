package hil

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/cognet-robot/cognet/bridge"
	"github.com/cognet-robot/cognet/internal/host/dial"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/network/broker"
	"github.com/cognet-robot/cognet/robot"
)

const brokerPatience = 20 * time.Second

// link is the way that a scenario's inputs take to the robot.
type link interface {
	// broker is the robot's mqtt.broker.
	broker() string
	send(to *robot.Robot, m message) (sent bool, err error)
	// cut takes the broker away from the robot, or gives it back.
	cut(on bool)
	close()
}

func (r *run) newLink(robotName string) (link, error) {
	if r.result.Mode == lockstep {
		return &directLink{}, nil
	}
	l := &mqttLink{robot: robotName}
	if err := l.open(r.options.Broker); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

// directLink puts inputs straight into the queue that MQTT would put them in.
type directLink struct{ down bool }

func (*directLink) broker() string { return bridge.Off }
func (l *directLink) cut(on bool)  { l.down = on }
func (*directLink) close()         {}

func (l *directLink) send(to *robot.Robot, m message) (bool, error) {
	if l.down {
		return false, nil
	}
	err := to.Set(m.entity, m.component, []byte(m.json))
	if errors.Is(err, input.ErrFull) { // behind a hung tick
		return false, nil
	}
	return err == nil, err
}

// mqttLink publishes to a broker, which the robot reaches through a relay.
type mqttLink struct {
	robot  string
	own    *broker.Broker
	relay  *relay
	client mqtt.Client
}

func (l *mqttLink) open(address string) (err error) {
	if address == "" {
		if l.own, err = broker.Start(broker.Options{Listen: "127.0.0.1:0"}); err != nil {
			return err
		}
		address = "tcp://" + l.own.Address()
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "tcp" || u.Port() == "" || u.User != nil {
		return errors.New("the broker for a scenario must be a plain one without a password, such as tcp://127.0.0.1:1883")
	}
	if l.relay, err = newRelay(u.Host); err != nil {
		return err
	}
	l.client = mqtt.NewClient(mqtt.NewClientOptions().AddBroker(address).SetClientID("cognet-hil-" + rand.Text()[:8]).
		SetProtocolVersion(4).SetWriteTimeout(brokerPatience).SetAutoReconnect(false).SetCustomOpenConnectionFn(dialBroker))
	return settled(l.client.Connect())
}

func dialBroker(address *url.URL, _ mqtt.ClientOptions) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(context.Background(), brokerPatience)
	defer cancel()
	return dial.Context(ctx, "tcp", address.Host)
}

func settled(t mqtt.Token) error {
	if !t.WaitTimeout(brokerPatience) || t.Error() != nil {
		return fmt.Errorf("the scenario's broker cannot be reached: %w", cmp.Or(t.Error(), errors.New("it does not answer")))
	}
	return nil
}

func (l *mqttLink) broker() string { return "tcp://" + l.relay.address() }
func (l *mqttLink) cut(on bool)    { l.relay.cut(on) }

func (l *mqttLink) send(_ *robot.Robot, m message) (bool, error) {
	topic := fmt.Sprintf("cognet/%s/%s/%s/set", l.robot, m.entity, m.component)
	err := settled(l.client.Publish(topic, 0, false, m.json))
	return err == nil && !l.relay.isCut(), err
}

func (l *mqttLink) close() {
	if l.client != nil {
		l.client.Disconnect(100)
	}
	if l.relay != nil {
		l.relay.close()
	}
	if l.own != nil {
		l.own.Close()
	}
}
