package gamepad

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/board/evdev"
)

type manualClock struct{ now time.Duration }

func (c *manualClock) Now() time.Duration    { return c.now }
func (c *manualClock) Sleep(d time.Duration) { c.now += d }

// client reads the emulator by the numbers of Linux's headers alone.
type client struct {
	manualClock
	*Pad
	t     *testing.T
	linux map[string]uint32
}

func newClient(t *testing.T, model Model) *client {
	c := &client{t: t}
	data, err := os.ReadFile("../../../../drivers/gamepad/testdata/linux_abi.json")
	if err != nil || json.Unmarshal(data, &c.linux) != nil {
		t.Fatal("the vectors cannot be read", err)
	}
	c.Pad = New(c, model, int(c.linux["sizeof(struct input_event)"]))
	return c
}

func (c *client) open(path string) evdev.Events {
	node, err := c.InputEvents(path)
	if err != nil {
		c.t.Fatal(err)
	}
	return node
}

func (c *client) event(kind, code string, value int32) change {
	return change{uint16(c.linux[kind]), uint16(c.linux[code]), value}
}

func (c *client) read(node evdev.Events) (events []change) {
	data := make([]byte, 8192)
	n, err := node.Read(data)
	if err != nil {
		c.t.Fatal(err)
	}
	for one := range slices.Chunk(data[:n], node.EventSize()) {
		at := one[c.linux["offsetof(struct input_event,type)"]:]
		events = append(events, change{binary.LittleEndian.Uint16(at), binary.LittleEndian.Uint16(at[2:]), int32(binary.LittleEndian.Uint32(at[4:]))})
	}
	return events
}

func (c *client) want(node evdev.Events, want ...change) {
	c.t.Helper()
	if got := c.read(node); !slices.Equal(got, want) {
		c.t.Errorf("got %v, want %v", got, want)
	}
}

func (c *client) axis(node evdev.Events, name string) (got [3]int32) {
	answer := make([]byte, c.linux["sizeof(struct input_absinfo)"])
	if err := node.Query(c.linux["EVIOCGABS("+name+")"], answer); err != nil {
		c.t.Fatal(err)
	}
	_, _ = binary.Decode(answer, binary.LittleEndian, &got) // the answer is long enough
	return got
}

func TestOnlyChangesAreSentAndTheStateMustBeAskedFor(t *testing.T) {
	c := newClient(t, Models[0])
	if got := c.axis(c.open("/dev/input/event0"), "ABS_X"); got != [3]int32{0, 0, 255} {
		t.Errorf("before its first report a stick is %v", got)
	}
	c.Press(c.model.LeftBumper, true)
	node, report := c.open("/dev/input/event0"), c.event("EV_SYN", "SYN_REPORT", 0)
	c.Sleep(time.Second)
	c.want(node)
	if stick, trigger := c.axis(node, "ABS_X"), c.axis(node, "ABS_RZ"); stick[0] != 128 || trigger[0] != 0 {
		t.Errorf("at rest a stick is %v, and a trigger %v", stick, trigger)
	}
	c.Push(LeftY, 1)
	c.want(node, c.event("EV_ABS", "ABS_Y", 0), report)

	c.Press(c.model.Face[1], true)
	keys, want := make([]byte, 96), make([]byte, 96)
	want[c.linux["BTN_TL"]/8] = 1<<(c.linux["BTN_TL"]%8) | 1<<(c.linux["BTN_EAST"]%8)
	if err := node.Query(c.linux["EVIOCGKEY(96)"], keys); err != nil || !slices.Equal(keys, want) {
		t.Errorf("the keys are % x: %v", keys, err)
	}
	c.want(node, report) // asking has taken the press from the queue
}

func TestOutOfRangeTheHeartbeatCeasesAndTheNodesStayFor20Seconds(t *testing.T) {
	c := newClient(t, Models[0])
	node, motion := c.open("/dev/input/event0"), c.open("/dev/input/event1")
	c.Sleep(4 * time.Millisecond)
	c.want(motion, c.event("EV_MSC", "MSC_TIMESTAMP", 4000), c.event("EV_SYN", "SYN_REPORT", 0))
	c.read(node)
	c.OutOfRange(true)
	c.Push(LeftY, 1)
	c.Sleep(19 * time.Second)
	c.want(node)
	c.want(motion)
	c.Sleep(time.Second)
	if _, err := node.Read(make([]byte, 24)); !errors.Is(err, syscall.ENODEV) {
		t.Errorf("got %v", err)
	}
	c.OutOfRange(false)
	if devices, _ := c.InputDevices(); len(devices) != 2 || devices[1].Path != "/dev/input/event2" {
		t.Errorf("it came back as %+v", devices)
	}
}

func TestASlowReaderLosesEvents(t *testing.T) {
	c := newClient(t, Models[1])
	node := c.open("/dev/input/event0")
	for i := range 70 {
		c.Push(LeftX, float64(i%2))
	}
	if got := c.read(node); len(got) > 20 || got[0] != c.event("EV_SYN", "SYN_DROPPED", 0) {
		t.Errorf("got %v", got)
	}
}
