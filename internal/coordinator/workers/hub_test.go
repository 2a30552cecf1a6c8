package workers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/power"
	"github.com/cognet-robot/cognet/types/vision"
)

func steering() Definition {
	return Definition{
		Name: "test/steer", HasAll: []string{"frame", "pose"}, IncludeResources: []string{"battery"},
		Writes: []string{"drive/auto", "preview"}, TimeoutMS: int(patience.Milliseconds()),
	}
}

const forwards = `{"entity_id":"self","set_components":{"drive/auto":{"linear":0.5}}}`

func (r *rig) moving() bool {
	auto, _ := engine.Get[drive.Auto](r.world, engine.Self)
	return auto.Linear != 0
}

func TestWorkerGetsMatchingEntitiesAndItsWritesLand(t *testing.T) {
	d := steering()
	d.Reads, d.Streams, d.Recalls = []string{"body/pose"}, []string{"battery"}, []string{"drive/auto"}
	r := newRig(t, d, 0)
	c := r.attach()
	r.set("frame", "front", vision.Frame{Sequence: 1 << 60, Pixels: []byte{1, 2, 3}})
	r.set("frame", "rear", vision.Frame{})
	r.set("pose", "front", body.Pose{X: 2})
	r.set("battery", engine.Resources, power.Battery{Voltage: 12})

	end := r.start()
	run := c.expect("run")
	for key, want := range map[string]string{
		"entities":  `[{"entity_id":"front","components":{"vision/frame":{"sequence":"1152921504606846976","time":0,"width":0,"height":0,"pixels":"AQID","jpeg":""},"body/pose":{"x":2,`,
		"resources": `{"power/battery":{"voltage":12,`,
		"reads":     `{"body/pose":{"front":{"x":2,`,
		"streams":   `{"power/battery":{"lost":0,"values":[{"entity_id":"world","value":{"voltage":12,`,
		"ages":      `{"vision/frame":{"front":0`,
	} {
		if !strings.HasPrefix(run[key], want) || strings.Contains(run["entities"], "rear") {
			t.Errorf("%s is %s, want %s...", key, run[key], want)
		}
	}
	c.send(`{"type":"result","run":%s,"mutations":[%s]}`, run["run"], forwards)
	if r.wantError(end(), ""); !r.moving() {
		t.Fatal("the write did not land")
	}

	end = r.start()
	if run = c.expect("run"); !strings.HasPrefix(run["recalls"], `{"drive/auto":{"self":{"linear":0.5,`) {
		t.Errorf("recalls is %s", run["recalls"])
	}
	c.send(`{"type":"result","run":%s,"mutations":[{"entity_id":"self","remove_components":["drive/auto"]}]}`, run["run"])
	if r.wantError(end(), ""); r.moving() {
		t.Fatal("the removal did not land")
	}
}

func TestBadAnswerFailsItsRunAndLandsNothing(t *testing.T) {
	after := func(bad string) string {
		return `{"type":"result","run":RUN,"mutations":[` + forwards + `,` + bad + `]}`
	}
	jpeg := func(ref string) string {
		return after(`{"entity_id":"a","set_components":{"preview":{"jpeg":` + ref + `}}}`)
	}
	r := newRig(t, steering(), 0)
	c := r.attach()
	for want, answer := range map[string]string{
		"malformed answer":           `{"type":`,
		`unknown field "mutation"`:   `{"type":"result","run":RUN,"mutation":[]}`,
		"with the number of its run": `{"type":"result","mutations":[` + forwards + `]}`,
		"mutations: expected a list": `{"type":"result","run":RUN,"mutations":{}}`,
		"over its limit":             after(strings.Repeat(" ", maxMessage) + forwards),
		"may hold 10000 mutations":   after(strings.Repeat(`{},`, maxMutations) + `{}`),
		"the model is broken":        `{"type":"result","run":RUN,"error":"the model is broken","mutations":[` + forwards + `]}`,
		"did not declare":            after(`{"entity_id":"self","set_components":{"drive/twist":{}}}`),
		"needs an entity_id":         after(`{"set_components":{"drive/auto":{}}}`),
		"128":                        after(`{"entity_id":"` + strings.Repeat("x", 200) + `","set_components":{"drive/auto":{}}}`),
		"both set and removed":       after(`{"entity_id":"a","set_components":{"drive/auto":{}},"remove_components":["drive/auto"]}`),
		`"a": linear: expected a`:    after(`{"entity_id":"a","set_components":{"drive/auto":{"linear":"NaN"}}}`),
		"not within the 0 bytes":     jpeg(`{"kind":"u8","length":2000000000,"offset":0}`),
		"expected an array of u8":    jpeg(`{"kind":"f32","length":0,"offset":0}`),
		"over the limit of 64 MiB":   `{"type":"result","run":RUN,"arrays":{"bytes":2000000000,"shared_at":0}}`,
		"that was agreed on":         `{"type":"result","run":RUN,"arrays":{"bytes":8,"shared_at":0}}`,
	} {
		end := r.start()
		c.send("%s", strings.Replace(answer, "RUN", c.expect("run")["run"], 1))
		if r.wantError(end(), want); r.moving() {
			t.Fatalf("part of an answer landed despite %q", want)
		}
	}
	end := r.start()
	c.send(`{"type":"result","run":%s,"mutations":[%s]}`, c.expect("run")["run"], forwards)
	if r.wantError(end(), ""); !r.moving() {
		t.Fatal("a good answer did not land after the bad ones")
	}
}

func TestLateAnswerNeverLands(t *testing.T) {
	d := steering()
	d.TimeoutMS = 20
	r := newRig(t, d, patience)
	r.wantError(r.start()(), "no worker is attached")
	c := r.attach()
	end := r.start()
	late := c.expect("run")["run"]
	r.wantError(end(), "no answer within its timeout of 20ms")
	r.wantError(r.start()(), "still busy")

	// Neither the late answer nor a repeat of it may pass for a later run's.
	c.send(`{"type":"result","run":%s,"mutations":[%s]}`, late, forwards)
	r.until("the worker is sent another run", func() bool { return !strings.Contains(r.start()(), "still busy") })
	c.expect("run")
	c.send(`{"type":"result","run":%s,"mutations":[%s]}`, late, forwards)
	r.wantError(c.expect("error")["message"], "is not waiting for an answer")
	if r.step(); r.moving() {
		t.Fatal("a late answer landed")
	}
}

func TestDeadWorkerFailsItsRunAndCanBeReplaced(t *testing.T) {
	r := newRig(t, steering(), 0)
	c := r.attach()
	end := r.start()
	c.expect("run")
	r.must(c.socket.CloseNow())
	r.wantError(end(), "the worker disconnected")
	r.until("it is detached", func() bool { return len(r.hub.Connected()) == 0 })

	end = r.start()
	c = r.attach()
	c.send(`{"type":"result","run":%s}`, c.expect("run")["run"])
	r.wantError(end(), "")
}

func TestWorkerThatReadsNothingIsDropped(t *testing.T) {
	d := steering()
	d.TimeoutMS = 20
	r := newRig(t, d, time.Millisecond)
	r.attach()
	r.set("frame", "a", vision.Frame{Pixels: make([]byte, 32<<20)}) // more than a socket buffers
	r.set("pose", "a", body.Pose{})
	if r.start()() == "" {
		t.Fatal("the run worked")
	}
	r.until("it is dropped", func() bool { return strings.Contains(r.log.String(), "the worker hung") })
}

func TestRegistrationIsRefusedWithItsCause(t *testing.T) {
	r := newRig(t, steering(), 0)
	refusal := func(hello, code, want string) {
		t.Helper()
		c := r.dial()
		c.send("%s", hello)
		got := c.expect("error")
		r.wantError(got["code"], code)
		r.wantError(got["message"], want)
	}
	refusal(`hello`, "bad_message", "malformed register")
	refusal(`{"type":"result"}`, "bad_message", "register")
	refusal(`{"type":"register","protocol":2,"novelty":1}`, "bad_protocol", "speaks protocol 1, not 2")
	refusal(`{"type":"register","system":"test/stear"}`, "unknown_system", "did you mean")
	refusal(`{"type":"register","system":"test/steer","definition":{"has_all":["vision/frame"]}}`, "definition_mismatch", "has_all [frame pose]")
	r.hub.OnUnknown(func(_ context.Context, d Definition) error { return fmt.Errorf("%s writes %v", d.Name, d.Writes) })
	refusal(`{"type":"register","system":"a/new","definition":{"writes":["x"]}}`, "check_failed", "a/new writes [x]")
	r.attach()
	refusal(`{"type":"register","system":"test/steer"}`, "already_attached", "already has a worker")
	r.hub.Remove(r.name)
	r.until("its worker is dropped", func() bool { return len(r.hub.Connected()) == 0 })
}

func TestLargeArraysCrossAsOneBinaryMessage(t *testing.T) {
	d := steering()
	d.Reads = []string{"vision/frame"}
	r := newRig(t, d, 0)
	c := r.attach()
	pixels := bytes.Repeat([]byte{1, 2, 3}, 2001)
	r.set("frame", "a", vision.Frame{Pixels: pixels})
	r.set("pose", "a", body.Pose{})
	end := r.start()
	run := c.expect("run")
	_, arrays, err := c.socket.Read(c.ctx)
	const ref = `{"kind":"u8","length":6003,"offset":0}`
	if r.must(err); !bytes.Equal(arrays, pixels) || !strings.Contains(run["entities"], ref) || !strings.Contains(run["reads"], ref) {
		t.Fatalf("got %d bytes with %v", len(arrays), run)
	}
	c.send(`{"type":"result","run":%s,"arrays":{"bytes":4},"mutations":[{"entity_id":"a","set_components":{"preview":{"jpeg":{"kind":"u8","length":2,"offset":1}}}}]}`, run["run"])
	r.must(c.socket.Write(c.ctx, websocket.MessageBinary, []byte{6, 7, 8, 9}))
	r.wantError(end(), "")
	if got, _ := engine.Get[vision.Preview](r.world, "a"); !bytes.Equal(got.JPEG, []byte{7, 8}) {
		t.Errorf("got %v", got.JPEG)
	}

	r.set("frame", "a", vision.Frame{Pixels: make([]byte, maxArrays+1)})
	r.wantError(r.start()(), "over the limit of 64 MiB")
}

func TestSharedMemoryLeavesHeldSlotsAloneAndNoFileBehind(t *testing.T) {
	r := newRig(t, steering(), 0)
	c := r.dial()
	c.send(`{"type":"register","system":"test/steer","shared_memory":true}`)
	var offer memoryOffer
	r.must(json.Unmarshal([]byte(c.expect("registered")["shared_memory"]), &offer))
	memory, err := os.Open(offer.Path)
	r.must(err)
	defer memory.Close()
	c.send(`{"type":"ready","shared_memory":true}`)
	r.untilAttached()
	if _, err := os.Stat(offer.Path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the file is still there: %v", err)
	}

	r.set("pose", "a", body.Pose{})
	var held []int64
	for i := range memorySlots + 1 {
		r.set("frame", "a", vision.Frame{Pixels: slices.Repeat([]byte{byte(i + 1)}, 5000)})
		end, run := r.start(), c.expect("run")
		var where placement
		if r.must(json.Unmarshal([]byte(run["arrays"]), &where)); (where.SharedAt == nil) != (i == memorySlots) {
			t.Fatalf("with %d slots held, arrays is %s", i, run["arrays"])
		} else if where.SharedAt != nil {
			held = append(held, *where.SharedAt)
		}
		c.send(`{"type":"result","run":%s,"held":%s}`, run["run"], strings.ReplaceAll(fmt.Sprint(held), " ", ","))
		r.wantError(end(), "")
	}
	for i, at := range held {
		last := make([]byte, 1)
		if _, err := memory.ReadAt(last, at+4999); err != nil || int(last[0]) != i+1 {
			t.Errorf("slot %d holds %v, %v", i, last, err)
		}
	}
}

func FuzzResult(f *testing.F) {
	f.Add(`{"mutations":[`+forwards+`]}`, []byte{})
	f.Add(`{"mutations":[{"entity_id":"a","set_components":{"preview":{"jpeg":{"kind":"u8","length":2,"offset":1}}}}]}`, []byte{1, 2, 3})
	f.Fuzz(func(t *testing.T, text string, arrays []byte) {
		answer := result{arrays: arrays}
		if decodeStrictly([]byte(text), &answer) != nil {
			return
		}
		w, err := engine.New(engine.Options{
			Components: engine.Exported(drive.Auto{}, vision.Preview{}),
			OnFailure: func(failure *engine.Failure) {
				if failure.Stack != "" {
					t.Error(failure.Error, failure.Stack)
				}
			},
		}, engine.Dynamic{
			Definition: engine.Definition{Name: "a/b", Writes: steering().Writes, Schedule: engine.Schedule{On: []string{engine.Clock}}},
			Func:       func(_ engine.Tick, a engine.Access) error { return applyResult(&answer, a) },
		})
		if err != nil {
			t.Fatal(err)
		}
		w.Step(0)
	})
}
