package broker_test

import (
	"bytes"
	"fmt"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/cognet-robot/cognet/internal/network/broker"
)

var megabyte = strings.Repeat("x", 1<<20)

// rig is a broker with a password, and a robot that reads the topic "stop".
type rig struct {
	*broker.Broker
	t     *testing.T
	robot *wire
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, Broker: start(t, broker.Options{
		Username: "me", Password: "sesame", StopClient: "robot-stop",
		IsStop: func(_ string, payload []byte) bool { return string(payload) == "ON" },
	})}
	r.connectRobot()
	return r
}

func (r *rig) connectRobot() {
	r.robot = connect(r.t, r.Address(), "robot-stop", as(r.RobotLogin())).subscribe("stop", 0)
}

func (r *rig) client(id string, adjust ...func(*packets.ConnectPacket)) *wire {
	r.t.Helper()
	return connect(r.t, r.Address(), id, append(adjust, as("me", "sesame"))...)
}

// expectStopsArrive sends one in each way, each from a new client.
func (r *rig) expectStopsArrive() {
	r.t.Helper()
	for qos := range byte(3) {
		for _, retain := range []bool{false, true} {
			r.client("").publish("stop", "ON", qos, retain)
			r.robot.expect("stop=ON")
		}
	}
}

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// These tests are not parallel, because they weigh the heap.
func TestNothingThatClientsDoKeepsAStopOut(t *testing.T) {
	const crowd = 600 // more than there are places for
	for name, trouble := range map[string]func(*rig){
		"silent sockets": func(r *rig) {
			for range crowd {
				dial(r.t, r.Address())
			}
		},
		"half a login": func(r *rig) {
			for range crowd {
				dial(r.t, r.Address()).raw(0x10, 100, 0)
			}
		},
		"idle clients": func(r *rig) {
			for range crowd {
				r.client("")
			}
		},
		"departed subscribers": func(r *rig) {
			for i := range 1100 {
				r.client(fmt.Sprint(i), lasting).subscribe("frames", 1).leave()
			}
			sender := r.client("")
			for range 64 {
				sender.publish("frames", megabyte, 1, false)
			}
			r.client("0", lasting) // as new, since it was the oldest
		},
		"frozen subscribers": func(r *rig) {
			sender := r.client("")
			for i := range 16 {
				r.client("").subscribe(fmt.Sprint(i), byte(i%3))
				sender.publish(fmt.Sprint(i), strings.Repeat(megabyte, 4), 1, false)
			}
		},
		"large retained messages": func(r *rig) {
			sender := r.client("")
			for i := range 64 {
				sender.publish(fmt.Sprint(i), megabyte, 1, true)
			}
		},
		"many retained messages": func(r *rig) {
			sender := r.client("")
			for i := range 17_000 {
				sender.send(message(fmt.Sprint("a/", i), "x", 0, true))
			}
			sender.subscribe("a/16383", 0).expect("a/16383=x retained")
			sender.subscribe("a/16384", 0).expectNothing()
			r.robot.publish("status", "online", 1, true)
			sender.subscribe("status", 0).expect("status=online retained")
		},
		"many subscriptions": func(r *rig) {
			for i := range 100 {
				w := r.client("")
				w.send(subscription(0, fmt.Sprint(i, strings.Repeat("/", 4000))))
				w.next()
			}
			r.robot.subscribe(strings.Repeat("/", 8000), 0)
		},
		"large messages that never end": func(r *rig) {
			for range 50 {
				r.client("").raw(0x30, 0x80, 0x80, 0x80, 4, 0, 1, 'a') // of 8 MiB
			}
		},
		"a message over the limit": func(r *rig) {
			w := r.client("")
			w.raw(0x30, 0xff, 0xff, 0xff, 0x7f)
			w.expect("closed")
		},
		"the robot's client id": func(r *rig) {
			r.client("robot-stop").leave()
			r.client("robot-stop", lasting)
		},
	} {
		t.Run(name, func(t *testing.T) {
			before := heap()
			r := newRig(t)
			operator := r.client("operator")
			trouble(r)
			r.expectStopsArrive()
			operator.publish("stop", "ON", 1, false)
			r.robot.expect("stop=ON")
			if grown := heap() - before; grown > 48<<20 {
				t.Errorf("the heap grew by %d MB", grown>>20)
			}
		})
	}
}

func TestTheRobotKeepsAConnectionThatItMadeInACrowd(t *testing.T) {
	r := newRig(t)
	r.robot.leave()
	for range 300 { // more than can be protected
		r.client("")
	}
	r.connectRobot()
	for range 300 {
		dial(t, r.Address())
	}
	r.expectStopsArrive()
}

func TestAFloodIsHeldBackAndNothingForTheRobotIsDropped(t *testing.T) {
	r := newRig(t)
	var packet bytes.Buffer
	if err := message("stop", megabyte[:50_000], 0, false).Write(&packet); err != nil {
		t.Fatal(err)
	}
	// A slow machine may end the flood early, which does no harm.
	flooder, sent := r.client(""), 0
	for {
		_ = flooder.SetWriteDeadline(time.Now().Add(300 * time.Millisecond))
		if _, err := flooder.Write(packet.Bytes()); err != nil {
			break
		}
		if sent++; sent == 2000 { // far more than the sockets hold
			t.Fatal("the flood was not held back")
		}
	}
	r.client("").publish("stop", "ON", 2, false)
	before := r.robot.skipTo("stop=ON")
	if before > 150 { // all but a few of them are in the robot's socket
		t.Errorf("the stop waited behind %d messages", before)
	}
	for range sent - before {
		r.robot.expect("stop=50000 bytes")
	}
}

func TestAClientThatReadsNothingCanStillStop(t *testing.T) {
	r := newRig(t)
	frozen, sender := r.client("").subscribe("frames", 0), r.client("")
	for range 40 {
		sender.publish("frames", megabyte, 1, false)
	}
	sender.publish("frames", "newest", 1, false)
	frozen.send(message("stop", "ON", 1, false))
	r.robot.expect("stop=ON")
	if kept := frozen.skipTo("frames=newest"); kept > 34 {
		t.Errorf("%d MB were kept for it", kept)
	}
}

func TestAStopBehindALargeMessageThatFindsNoRoomArrives(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.FillLargePackets()
	w := r.client("")
	w.publish("stop", megabyte, 1, false)
	w.publish("stop", "ON", 1, false)
	r.robot.expect("stop=ON")
}

func TestAStopNeedsNoMoreOfItsSender(t *testing.T) {
	r := newRig(t)
	for qos := range byte(3) { // it hangs up without reading even the CONNACK
		var all bytes.Buffer
		_ = hello("", as("me", "sesame")).Write(&all)
		_ = message("stop", "ON", qos, false).Write(&all)
		w := dial(t, r.Address())
		w.raw(all.Bytes()...)
		_ = w.Conn.(*net.TCPConn).CloseWrite()
		r.robot.expect("stop=ON")
	}
	w := r.client("")
	for range 2 { // the id of an unfinished handshake is used again
		w.send(message("stop", "ON", 2, false))
		r.robot.expect("stop=ON")
	}
}

func TestOnlyAStopWaitsForARobotThatIsConnecting(t *testing.T) {
	r := newRig(t)
	w := r.client("")
	w.publish("stop", "ON", 1, false)
	r.robot.expect("stop=ON")
	r.robot.leave()
	r.connectRobot()
	r.robot.leave() // the stop that it had did not come again

	w.publish("stop", "ON", 1, false)
	w.publish("stop", "OFF", 1, false)
	r.connectRobot()
	r.robot.expect("stop=ON")
	r.robot.expectNothing()
}
