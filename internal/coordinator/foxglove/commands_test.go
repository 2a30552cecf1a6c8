package foxglove

import (
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

const ahead = `{"linear":{"x":0.3,"y":0,"z":0},"angular":{"x":0,"y":0,"z":0}}`

func (r *rig) writes() uint64 { return r.world.Version(engine.Self) }

func (r *rig) isStopped() bool {
	stop, _ := engine.Get[safety.Stop](r.world, engine.Self)
	return stop.Engaged
}

func TestATwistAndTheComponentsOwnFormDrive(t *testing.T) {
	for _, payload := range []string{
		`{"linear":{"x":0.3,"y":-0.1,"z":0},"angular":{"x":0,"y":0,"z":2}}`,
		`{"linear":{"x":0.3,"y":-0.1},"angular":{"z":2}}`,
		`{"linear":0.3,"lateral":-0.1,"angular":2,"duration":0}`,
	} {
		r := newRig(t, Robot{})
		r.answerPing()
		r.publish(teleopTopic, payload)
		r.expectTold("")
		if got, _ := engine.Get[drive.Teleop](r.world, engine.Self); got != (drive.Teleop{Linear: 0.3, Lateral: -0.1, Angular: 2}) {
			t.Errorf("%s gave %+v", payload, got)
		}
	}
}

func TestAllElseIsRefusedWithItsReason(t *testing.T) {
	for _, c := range []struct{ topic, payload, reason string }{
		{"/self/safety/stop", `{"engaged":false}`, "to release one"},
		{"/estop", `{"data":false}`, "to release one"},
		{"/self/safety/stop.engaged", `false`, "to release one"},
		{"/self/safety/auto", `{"enabled":true}`, "turn auto on"},
		{"/self/safety/auto", `{}`, "turn auto on"},
		{"/self/drive/auto", `{"linear":0}`, `nothing on "/self/drive/auto"`},
		{"/self/body/pose", `{"x":1}`, "publish on /self/drive/teleop"},
		{"/cmd_vel", ahead, "publish on /self/drive/teleop"},
		{"/clicked_point", `{"point":{"x":1}}`, "nothing on"},
		{teleopTopic, `{"linear":0.3,"duration":5}`, "a duration is not taken"},
		{teleopTopic, `{"linear":{"x":0.3,"z":1}}`, "only in the plane"},
		{teleopTopic, `{"linear":{"x":1e999}}`, "linear.x"},
		{teleopTopic, `{"linear":{"x":0.3},"linear":{"x":0}}`, "linear"},
		{teleopTopic, `{"speed":1}`, "speed"},
		{teleopTopic, `{"linear":0.3}` + strings.Repeat(" ", maxMessage), "128 KiB"},
	} {
		r := newRig(t, Robot{})
		r.answerPing()
		r.publish(c.topic, c.payload)
		if r.expectTold(c.reason); r.writes() != 0 {
			t.Errorf("%.80s on %s was written", c.payload, c.topic)
		}
	}
}

func TestMotionNeedsAFreshPing(t *testing.T) {
	r := newRig(t, Robot{})
	r.publish(teleopTopic, ahead)
	r.expectTold("no ping has been answered")
	r.answerPing()
	r.tick(oldestPing)
	r.publish(teleopTopic, ahead)
	r.expectTold("")
	r.tick(ms)
	r.publish(teleopTopic, ahead)
	if r.expectTold("too slow"); r.writes() != 1 {
		t.Errorf("%d commands were written, want the second", r.writes())
	}
}

func TestACommandThatMayPredateAStopIsNotObeyedAfterItsRelease(t *testing.T) {
	r := newRig(t, Robot{})
	r.answerPing()
	r.tick(10 * ms)
	r.set(engine.Self, safety.Stop{Engaged: true}, false)
	r.tick(10 * ms)
	r.set(engine.Self, safety.Stop{}, false)
	r.publish(teleopTopic, ahead)
	r.expectTold("before the latest stop")
	r.answerPing()
	r.publish(teleopTopic, ahead)
	if r.expectTold(""); r.writes() != 3 {
		t.Errorf("%d writes, want the stop, the release and one command", r.writes())
	}
}

func TestWhatPlainlyAsksForAStopStopsWithoutAnyPing(t *testing.T) {
	for _, c := range [][2]string{
		{"/self/safety/stop", `{"engaged":true}`}, {"/self/safety/stop", `{"data":true}`}, {"/self/safety/stop", `{}`},
		{"/self/safety/stop", `STOP`}, {"/self/safety/stop", `{"engaged":true,"stamp":{"sec":0}}`}, {"/self/safety/stop", `{"engaged":true` + strings.Repeat(" ", maxMessage)},
		{"safety/stop", `true`}, {"/rover/Safety/Stop/set", `1`}, {"/e_stop", `{"data":true}`}, {"/emergency_stop/", ``},
		{"/self/safety/stop.engaged", `true`}, {"/self/safety/stop/engaged", `true`}, {"cognet/rover/self/safety/stop/set/engaged", `ON`},
		{teleopTopic, `{"linear":0.3,"stop":true}`}, {"/anything", `{"safety/stop":{"engaged":true}}`},
	} {
		r := newRig(t, Robot{})
		if r.publish(c[0], c[1]); !r.isStopped() || r.writes() != 1 {
			t.Errorf("%.80s on %s: stopped is %v after %d writes", c[1], c[0], r.isStopped(), r.writes())
		}
	}
	for topic, payload := range map[string]string{"/self/safety/auto": `{"enabled":false}`, "/self/safety/auto.enabled": `false`} {
		r := newRig(t, Robot{})
		r.set(engine.Self, safety.Auto{Enabled: true}, false)
		r.publish(topic, payload)
		if auto, _ := engine.Get[safety.Auto](r.world, engine.Self); auto.Enabled {
			t.Errorf("auto is still on after %s on %s", payload, topic)
		}
	}
}

func TestAStopInAnotherEncodingStopsButMotionIsRefused(t *testing.T) {
	r := newRig(t, Robot{})
	r.answerPing()
	r.say(`{"op":"advertise","channels":[{"id":1,"topic":%q,"encoding":"cdr"},{"id":2,"topic":"/stop","encoding":"cdr"}]}`, teleopTopic)
	r.take(websocket.MessageBinary, dataMessage(1, ahead), r.link.ageOfCommands())
	r.take(websocket.MessageBinary, dataMessage(2, "\x00\x01\x00\x00\x01"), r.link.ageOfCommands())
	r.tick(0)
	if r.expectTold("only JSON"); !r.isStopped() || r.writes() != 1 {
		t.Errorf("stopped is %v after %d writes", r.isStopped(), r.writes())
	}
}

func TestNoLimitKeepsAStopOut(t *testing.T) {
	r := newRig(t, Robot{})
	r.answerPing()
	for range maxTeleopRate + 1 {
		r.publish(teleopTopic, ahead)
	}
	if r.expectTold("publish less often"); r.writes() != maxTeleopRate {
		t.Errorf("%d commands were written", r.writes())
	}
	r.say(`{"op":"unadvertise","channelIds":[7]}`)
	for id := range maxAdvertised + 1 {
		r.expectTold("")
		r.say(`{"op":"advertise","channels":[{"id":%d,"topic":"/clicked_point","encoding":"json"}]}`, 100+id)
	}
	r.expectTold("may advertise 256")
	if r.publish("/self/safety/stop", "true"); !r.isStopped() {
		t.Error("the stop was not obeyed")
	}
}

func TestMalformedMessagesAreRefused(t *testing.T) {
	r := newRig(t, Robot{})
	for text, reason := range map[string]string{
		`hello`: "must be a JSON object", `[]`: "must be a JSON object", `{"op":"getParameters"}`: `the op "getParameters"`,
		`{"op":"subscribe","subscriptions":[{"id":-1}]}`:              "subscriptions.id cannot be this number",
		`{"op":"subscribe","subscriptions":[{"id":0,"channelId":9}]}`: "there is no channel 9",
		strings.Repeat(" ", maxMessage+1):                             "128 KiB",
	} {
		r.say("%s", text)
		r.expectTold(reason)
	}
	for message, reason := range map[string]string{"": "the byte 1", "\x02abcd{}": "the byte 1", "\x01\x09\x00\x00\x00{}": "channel 9 is not advertised"} {
		r.take(websocket.MessageBinary, []byte(message), commandAge{})
		r.expectTold(reason)
	}
}

// FuzzClientMessages holds that no message writes anything but a halt, or a teleop without a duration on a fresh link.
func FuzzClientMessages(f *testing.F) {
	const advertise = `{"op":"advertise","channels":[{"id":1,"topic":"/self/drive/teleop","encoding":"json"},{"id":2,"topic":"/self/safety/stop","encoding":"json"},{"id":3,"topic":"/auto","encoding":"json"}]}`
	f.Add(advertise, dataMessage(1, ahead), true)
	f.Add(advertise, dataMessage(1, `{"linear":1,"duration":0}`), false)
	f.Add(advertise, dataMessage(2, `{"engaged":false}`), true)
	f.Add(advertise, dataMessage(3, `{"enabled":true}`), true)
	f.Add(`{"op":"subscribe","subscriptions":[{"id":0,"channelId":1},{"id":0,"channelId":2}]}`, []byte{2}, true)
	f.Add(`{"op":"unsubscribe","subscriptionIds":[0],"channelIds":[1]}`, dataMessage(9, `{"stop":1}`), false)
	f.Fuzz(func(t *testing.T, text string, binary []byte, fresh bool) {
		r := newRig(t, Robot{})
		r.set("seen", drive.Teleop{}, false)
		r.receive(0)
		if fresh {
			r.answerPing()
		}
		r.say("%s", text)
		r.take(websocket.MessageBinary, binary, r.link.ageOfCommands())
		r.receive(time.Millisecond)
		for _, table := range r.world.Tables() {
			for row := range table.Len() {
				value := table.Value(row).Interface()
				teleop, isTeleop := value.(drive.Teleop)
				allowed := value == safety.Stop{Engaged: true} || value == safety.Auto{} || isTeleop && fresh && teleop.Duration == 0
				if entity := table.Entity(row); entity != "seen" && (entity != engine.Self || !allowed) {
					t.Fatalf("%s has %#v", entity, value)
				}
			}
		}
	})
}
