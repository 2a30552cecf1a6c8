package robot_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/network/broker"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

// The robot imports its joint goals, so its other routes carry joint/auto in their place.
const stopLabConfig = `
name: lab
motors:
  base: {protocol: roboclaw, port: a, joints: {left: {id: 1, counts_per_turn: 1440}, right: {id: 2, counts_per_turn: 1440}}}
  arm: {protocol: feetech, port: b, joints: {elbow: {id: 1}}}
drive: {left: left, right: right, wheel_radius: 0.035, track: 0.18}
buttons: {red: {pin: GPIO17}}
inputs: [drive/teleop, joint/auto, marker]
mqtt: {max_delay: 1m, keep_alive: 30s, import: [{topic: pendant, entity: elbow, component: joint/goal}]}
api: {listen: "127.0.0.1:0", token: secret}
record: {enabled: false}
`

// Marker follows the commands down a route, to show that they have arrived.
type Marker struct {
	N int `json:"n"`
}

// stopLab is a simulated robot, with real connections on each of its routes.
type stopLab struct {
	*testing.T
	robot    *robot.Robot
	clock    clock.Clock
	rig      *sim.Rig
	api      string
	routes   []*route
	toBroker *mqtttest.Proxy
	toRobot  *mqtttest.Proxy
	sender   *mqtttest.Client
	socket   *websocket.Conn
	cuts     int
	markers  int

	mu     sync.Mutex
	status safety.Status
	marker int
	did    conduct
}

// conduct is what a robot did in any tick of some stretch of time.
type conduct struct{ moved, auto, unlatched bool }

type route struct {
	name string
	// prepare sends a command as far as it gets while the route is held up, and
	// returns the rest of its way.
	prepare func(command) (arrive func())
	held    []func()
	ordered bool
}

func (r *route) send(c command, held bool) {
	arrive := r.prepare(c)
	if !held && !r.ordered {
		arrive()
	} else if r.held = append(r.held, arrive); !held {
		r.flush()
	}
}

func (r *route) flush() {
	for _, arrive := range r.held {
		arrive()
	}
	r.held = nil
}

func (l *stopLab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func newStopLab(t *testing.T) *stopLab {
	l := &stopLab{T: t, clock: clock.NewReal()}
	b, err := broker.Start(broker.Options{Listen: "127.0.0.1:0"})
	l.must(err)
	t.Cleanup(b.Close)
	l.toBroker, l.toRobot = mqtttest.NewProxy(t, "tcp://"+b.Address()), mqtttest.NewProxy(t, "tcp://"+b.Address())
	l.sender = mqtttest.Connect(t, l.toBroker.URL, "nothing")

	config, err := robot.Parse("lab.yaml", []byte(stopLabConfig), robot.Extensions{Components: []engine.Component{engine.ComponentOf(Marker{})}}, "mqtt.broker="+l.toRobot.URL)
	l.must(err)
	l.rig, err = sim.New(config, sim.Options{Clock: l.clock, InMemory: true})
	l.must(err)
	t.Cleanup(l.rig.Close)
	l.robot, err = robot.New(config, robot.Options{Buses: l.rig, Clock: l.clock, Sim: true, StateDir: t.TempDir(), AfterTick: l.observe})
	l.must(err)
	l.must(l.robot.Start())
	t.Cleanup(func() { _ = l.robot.Stop() })
	for _, e := range l.robot.Endpoints() {
		if u, _ := url.Parse(e.Address); e.Name == "dashboard" {
			l.api = u.Host
		}
	}
	l.openDashboard()
	l.routes = []*route{
		{name: "http, new connection", prepare: func(c command) func() { return l.overHTTP(c, false) }},
		{name: "http, kept connection", prepare: func(c command) func() { return l.overHTTP(c, true) }},
		{name: "dashboard", prepare: l.overDashboard, ordered: true},
		{name: "program", prepare: l.inProgram},
		{name: "mqtt", prepare: func(c command) func() { return l.overMQTT(c, false) }},
		{name: "mqtt, retained", prepare: func(c command) func() { return l.overMQTT(c, true) }},
	}
	return l
}

func (l *stopLab) observe(w *engine.World) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.status, _ = engine.Get[safety.Status](w, engine.Self)
	marker, _ := engine.Get[Marker](w, engine.Self)
	l.marker = marker.N
	for _, key := range []engine.Entity{"left", "elbow"} {
		command, _ := engine.Get[joint.Command](w, key)
		l.did.moved = l.did.moved || command.Move
	}
	l.did.auto = l.did.auto || l.status.Auto
	l.did.unlatched = l.did.unlatched || !l.status.Latched
}

// until repeats an action, which may be nil, until a condition on the last tick holds.
func (l *stopLab) until(what string, action func(), holds func() bool) {
	l.Helper()
	mqtttest.Until(l, what, func() bool {
		if action != nil {
			action()
			l.awaitTicks()
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		return holds()
	})
}

func (l *stopLab) awaitTicks() {
	end := l.robot.Status().Tick + 2
	mqtttest.Until(l, "two ticks", func() bool { return l.robot.Status().Tick >= end })
}

func (l *stopLab) forgetWhatItDid() { l.whatItDid() }

func (l *stopLab) whatItDid() (did conduct) {
	l.mu.Lock()
	defer l.mu.Unlock()
	did, l.did = l.did, conduct{}
	return did
}

func (l *stopLab) release() {
	l.until("a release", func() { l.inProgram(release) }, func() bool { return !l.status.Stopped && l.status.Since > 0 })
}

// stop first lets go what stands in its own way. Other routes stay held up.
func (l *stopLab) stop(r *route, stop command) {
	if r.send(stop, false); strings.HasPrefix(r.name, "mqtt") {
		l.holdMQTT(false, false)
	}
	l.until("the stop", nil, func() bool { return l.status.Latched })
	if r.name == "mqtt, retained" { // or it would stop the robot at every reconnection, and hide what else does
		l.sender.Retain("cognet/lab/self/safety/stop/set", "")
	}
}

func (l *stopLab) pressButton() {
	press, err := l.rig.Fault("press", "red")
	l.must(err)
	l.must(press(true, 0))
	l.until("the button's stop", nil, func() bool { return l.status.Latched })
	l.must(press(false, 0))
	mqtttest.Until(l, "the button to be let go", func() (free bool) {
		l.must(l.robot.Do(l.Context(), func(w *engine.World) {
			button, _ := engine.Get[safety.Button](w, "red")
			free = !button.Pressed
		}))
		return free
	})
}

func (l *stopLab) showThatEveryRouteMovesIt() {
	for _, r := range l.routes {
		l.forgetWhatItDid()
		l.until("motion over "+r.name, func() { r.send(release, false); r.send(teleop, false) }, func() bool { return l.did.moved })
		l.until("stillness", func() { l.forgetWhatItDid(); l.inProgram(command{"self", "drive/teleop", "{}"}) }, func() bool { return !l.did.moved })
	}
	l.until("an imported goal", func() { l.overMQTT(goal, false) }, func() bool { return l.did.moved })
}

func (l *stopLab) holdMQTT(toBroker, toRobot bool) {
	for proxy, held := range map[*mqtttest.Proxy]bool{l.toBroker: toBroker, l.toRobot: toRobot} {
		if held {
			proxy.Stall()
		} else {
			proxy.Restore()
		}
	}
}

func (l *stopLab) flushToBroker() {
	l.toBroker.Restore()
	l.sender.Send("nobody", "") // the broker takes one client's messages in order
}

// deliverAll returns once the robot has acted on all that was sent.
func (l *stopLab) deliverAll(reconnect bool) {
	if reconnect {
		l.cuts++
		l.toRobot.Cut()
		l.openDashboard()
	}
	l.toRobot.Restore()
	for _, r := range l.routes {
		r.flush()
	}
	for _, over := range []func(command) func(){l.overDashboard, func(c command) func() { return l.overMQTT(c, false) }} {
		l.markers++
		marker := command{"self", "marker", fmt.Sprintf(`{"n":%d}`, l.markers)}
		l.until("a marker", func() { over(marker)() }, func() bool { return l.marker == l.markers })
	}
}

// asInput sends a goal as joint/auto, since only the import may write joint/goal.
func asInput(c command) command {
	if c == goal {
		c.component = "joint/auto"
	}
	return c
}

func (l *stopLab) inProgram(c command) func() {
	c = asInput(c)
	l.must(l.robot.Set(engine.Entity(c.entity), c.component, []byte(c.value)))
	return func() {}
}

func (l *stopLab) overMQTT(c command, retain bool) func() {
	topic := fmt.Sprintf("cognet/lab/%s/%s/set", c.entity, c.component)
	if c == goal {
		topic = "pendant"
	}
	l.sender.Publish(topic, 1, retain, c.value) // the proxies hold it up
	return func() {}
}

func (l *stopLab) openDashboard() {
	socket, _, err := websocket.Dial(l.Context(), "ws://"+l.api+"/api/v1/ecs/lab/dashboard/ws?token=secret", nil) //nolint:bodyclose // Dial closes it.
	l.must(err)
	socket.SetReadLimit(-1)
	l.socket = socket
	l.Cleanup(func() { _ = socket.CloseNow() })
	go func() {
		for err := error(nil); err == nil; {
			_, _, err = socket.Read(l.Context())
		}
	}()
}

func (l *stopLab) overDashboard(c command) func() {
	c = asInput(c)
	text := fmt.Appendf(nil, `{"entity_id":%q,"component":%q,"value":%s,"seen_ms":%d}`, c.entity, c.component, c.value, l.clock.Now().Milliseconds())
	return func() { l.must(l.socket.Write(l.Context(), websocket.MessageText, text)) }
}

// connect returns a function that makes a request on a new connection.
func (l *stopLab) connect() (request func(method, route, body string), conn net.Conn) {
	conn, err := net.Dial("tcp", l.api)
	l.must(err)
	replies := bufio.NewReader(conn)
	return func(method, route, body string) {
		r, _ := http.NewRequest(method, "http://"+l.api+"/api/v1/ecs/lab/coordinator/"+route+"?token=secret", strings.NewReader(body))
		l.must(r.Write(conn))
		reply, err := http.ReadResponse(replies, r)
		l.must(err)
		defer reply.Body.Close()
		if text, _ := io.ReadAll(reply.Body); reply.StatusCode != http.StatusOK {
			l.Fatalf("%s: %s", reply.Status, text)
		}
	}, conn
}

func (l *stopLab) overHTTP(c command, kept bool) func() {
	c = asInput(c)
	request, conn := l.connect()
	if kept {
		request("GET", "status", "")
	} else { // connections are accepted in order, so after this the first one has been
		later, conn := l.connect()
		later("GET", "status", "")
		l.must(conn.Close())
	}
	return func() {
		request("POST", "mutations", fmt.Sprintf(`{"mutations":[{"entity_id":%q,"set_components":{%q:%s}}]}`, c.entity, c.component, c.value))
		l.must(conn.Close())
	}
}
