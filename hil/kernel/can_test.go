//go:build guest

package kernel

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
)

func ip(t *testing.T, arguments string) {
	t.Helper()
	if said, err := exec.Command("ip", strings.Fields(arguments)...).CombinedOutput(); err != nil {
		t.Fatalf("ip %s: %v: %s", arguments, err, said)
	}
}

// addCAN makes a virtual interface, can0, which is down.
func addCAN(t *testing.T) {
	ip(t, "link add can0 type vcan")
	t.Cleanup(func() { ip(t, "link delete can0") })
}

func TestCANFramesReachEveryOtherConnection(t *testing.T) {
	addCAN(t)
	if _, err := board().CAN("can0"); err == nil || !strings.Contains(err.Error(), "can0 is down") {
		t.Fatalf("an interface that is down gave %v", err)
	}
	ip(t, "link set can0 up")
	host, err := board().CAN("can0")
	must(t, err)
	defer host.Close()
	node, err := board().CAN("can0")
	must(t, err)
	defer node.Close()
	for _, sent := range []drivers.CANFrame{
		{ID: 0x7FF, Len: 8, Data: [8]byte{1, 2, 3, 4, 5, 6, 7, 8}},
		{ID: 0x1FFFFFFF, Extended: true, Len: 1, Data: [8]byte{9}},
		{ID: 9, Remote: true, Len: 8},
		{},
	} {
		late := make(chan error)
		time.AfterFunc(10*time.Millisecond, func() { late <- host.Send(sent) })
		if got, ok, err := node.Receive(time.Second); !ok || got != sent {
			t.Errorf("%+v came as %+v (%v)", sent, got, err)
		}
		must(t, <-late)
	}
	if got, ok, err := host.Receive(10 * time.Millisecond); ok || err != nil {
		t.Errorf("the sender heard %+v (%v)", got, err)
	}

	ip(t, "link set can0 down")
	if _, _, err := node.Receive(time.Second); err == nil || host.Send(drivers.CANFrame{}) == nil {
		t.Errorf("an interface that went down still works (%v)", err)
	}
}
