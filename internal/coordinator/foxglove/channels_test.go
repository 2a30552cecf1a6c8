package foxglove

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	ranging "github.com/cognet-robot/cognet/types/range"
	"github.com/cognet-robot/cognet/types/vision"
)

func (r *rig) expectTopics(values map[string]string, want ...string) {
	r.Helper()
	if got := slices.Sorted(maps.Keys(values)); !slices.Equal(got, want) {
		r.Errorf("messages on %v, want %v", got, want)
	}
}

func TestChannelsComeAndGoWithEntities(t *testing.T) {
	r := newRig(t, Robot{})
	r.set("b", drive.Auto{Linear: 2}, false)
	r.receive(ms)
	first := r.ids["/b/drive/auto"]
	r.subscribe("/b/drive/auto")

	r.set("a", drive.Auto{Linear: 1}, false) // which moves b's row
	n, values := r.receive(ms)
	if len(n.added) != 1 || len(n.gone) != 0 || values["/b/drive/auto"] != `{"linear":2,"angular":0,"lateral":0}` {
		t.Fatalf("%+v and %v", n, values)
	}
	r.set("b", drive.Auto{}, true)
	if n, values = r.receive(time.Second); !slices.Equal(n.gone, []uint32{first}) || len(values) != 0 {
		t.Fatalf("%+v and %v", n, values)
	}
	r.subscribe("/b/drive/auto")
	r.say(`{"op":"unsubscribe","subscriptionIds":[%d]}`, first)
	r.expectTold("")
	r.set("b", drive.Auto{}, false)
	if _, values = r.receive(ms); r.ids["/b/drive/auto"] == first || len(values) != 0 {
		t.Errorf("it came back as channel %d, with %v", first, values)
	}
}

func TestALateSubscriberGetsEverythingAndOnlyReadingsAreNotRepeated(t *testing.T) {
	lens := &camera.Lens{Width: 640, Height: 480, FX: 500, FY: 500, CX: 319.5, CY: 239.5}
	r := newRig(t, Robot{Cameras: map[string]camera.Config{"eye": {Lens: lens}}, Video: []string{"eye"}})
	r.set("self", body.Pose{X: 1}, false)
	r.set("eye", vision.Preview{Width: 320, Height: 240, JPEG: []byte("small")}, false)
	r.set("eye", vision.Frame{JPEG: []byte("large")}, false)
	r.receive(time.Minute)
	r.subscribe(slices.Collect(maps.Keys(r.ids))...)
	lasting := []string{
		"/eye/vision/frame", "/eye/vision/preview", "/foxglove/eye/calibration", "/foxglove/eye/mount",
		"/foxglove/self/pose", "/foxglove/self/transform", "/self/body/pose",
	}
	_, values := r.receive(ms)
	r.expectTopics(values, slices.Sorted(slices.Values(append(lasting, "/foxglove/eye/image", "/foxglove/eye/video")))...)
	if image := values["/foxglove/eye/image"]; !strings.HasPrefix(image, `{"timestamp":{"sec":1,`) {
		t.Errorf("a picture that is a minute old looks new: %s", image)
	}
	_, values = r.receive(repeatInterval - ms)
	r.expectTopics(values)
	_, values = r.receive(ms)
	r.expectTopics(values, lasting...)
}

func TestTheLastChangeArrivesEvenWithinATopicsPeriod(t *testing.T) {
	r := newRig(t, Robot{})
	r.set("self", body.Pose{}, false)
	r.receive(0)
	r.subscribe("/foxglove/self/pose", "/self/body/pose")
	r.receive(0)
	r.set("self", body.Pose{X: 1}, false)
	r.set("self", body.Pose{X: 2}, false)
	_, values := r.receive(99 * ms)
	r.expectTopics(values, "/self/body/pose")
	if _, values = r.receive(ms); !strings.Contains(values["/foxglove/self/pose"], `"position":{"x":2,`) {
		t.Errorf("got %v", values)
	}
}

func TestLargeArraysAreDigestsAsInARecording(t *testing.T) {
	r := newRig(t, Robot{Full: []string{"vision/frame"}})
	r.set("a", vision.Preview{JPEG: make([]byte, 5000)}, false)
	r.set("a", vision.Frame{Pixels: make([]byte, 5000)}, false)
	r.set("a", ranging.Scan{Ranges: slices.Repeat([]float64{math.Inf(1), math.NaN()}, 500)}, false)
	r.receive(0)
	r.subscribe("/a/vision/preview", "/a/vision/frame", "/a/range/scan")
	_, values := r.receive(0)
	for topic, want := range map[string]string{
		"/a/vision/preview": `"jpeg":{"kind":"u8","length":5000}`, "/a/vision/frame": `"pixels":"AAAA`, "/a/range/scan": `"ranges":["Infinity","NaN",`,
	} {
		if !strings.Contains(values[topic], want) {
			t.Errorf("%s lacks %s: %.200s", topic, want, values[topic])
		}
	}
}

func TestACrowdIsCutShortButNotTheRobotsOwn(t *testing.T) {
	r := newRig(t, Robot{})
	for i := range 700 { // with three topics each
		r.set(engine.Entity(fmt.Sprint("e", i)), body.Pose{}, false)
	}
	r.set("self", drive.Teleop{}, false)
	if n, _ := r.receive(0); len(r.ids) != maxChannels || n.leftOut == nil || r.ids[teleopTopic] == 0 {
		t.Errorf("%d channels, of which teleop is %d, and %v", len(r.ids), r.ids[teleopTopic], n.leftOut)
	}
	r.subscribe(slices.Collect(maps.Keys(r.ids))...)
	r.expectTold("may subscribe to 512")
	if _, values := r.receive(0); len(values) != maxSubscriptions {
		t.Errorf("%d messages", len(values))
	}
}

func TestAChannelHasOneSubscriptionAndAnIDOneChannel(t *testing.T) {
	r := newRig(t, Robot{})
	r.set("self", body.Pose{}, false)
	r.receive(0)
	const subscribe = `{"op":"subscribe","subscriptions":[{"id":%d,"channelId":%d}]}`
	r.say(subscribe, 0, 1)
	r.say(subscribe, 0, 2)
	r.expectTold("id 0 is in use")
	r.say(subscribe, 1, 1)
	r.expectTold("has a subscription already")
	r.say(`{"op":"unsubscribe","subscriptionIds":[0]}`)
	_, values := r.receive(0)
	r.expectTopics(values)
	r.say(subscribe, 0, 1)
	_, values = r.receive(0)
	r.expectTopics(values, "/self/body/pose")
}

func TestTheTickAllocatesNothingAndKeepsNoCopyWithoutAClient(t *testing.T) {
	r := newRig(t, Robot{})
	r.set("self", body.Pose{}, false)
	r.tick(ms)
	r.server.leave()
	r.set("self", body.Pose{X: 1}, false)
	if n := alloctest.Count(100, func() { r.server.Publish(r.world) }); n != 0 {
		t.Errorf("%d allocations", n)
	}
	r.mirror.View(func(_ engine.Stamp, tables []engine.Table) {
		if pose := tables[0].Value(0).Interface(); pose != (body.Pose{}) {
			t.Errorf("%+v was copied for nobody", pose)
		}
	})
}
