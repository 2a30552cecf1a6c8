package buses

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/warthog618/go-gpiocdev/uapi"
	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/drivers"
)

func TestAPinIsFoundByItsNameOrItsPosition(t *testing.T) {
	all := []line{
		{chip: "/dev/gpiochip0", offset: 3, name: "GPIO17"}, {chip: "/dev/gpiochip0", offset: 4},
		{chip: "/dev/gpiochip0", offset: 5, name: "LED"}, {chip: "/dev/gpiochip1", offset: 5, name: "LED"},
	}
	for pin, want := range map[string]line{"GPIO17": all[0], "gpio17": all[0], "17": all[0], "gpiochip0:4": all[1], "gpiochip1:5": all[3]} {
		if got, err := findLine(all, pin); err != nil || got != want {
			t.Errorf("%s is %v (%v)", pin, got, err)
		}
	}
	for pin, want := range map[string]string{"LED": "write gpiochip0:5 or gpiochip1:5", "3": "named pins present: GPIO17", "": "there is no pin"} {
		_, err := findLine(all, pin)
		wantError(t, err, want)
	}
	_, err := fakeBoard(t).Output("GPIO17", false)
	wantError(t, err, "or use --sim")
}

func TestEdgesThatTheKernelDroppedAreReported(t *testing.T) {
	var pipe [2]int
	succeed(t, unix.Pipe2(pipe[:], unix.O_CLOEXEC))
	kernel := os.NewFile(uintptr(pipe[1]), "kernel")
	defer kernel.Close()
	d, err := newDescriptor(pipe[0], "pins")
	succeed(t, err)
	e, got := newEdges(d, []uint32{9, 4}), make([]drivers.Edge, 8)
	for _, timeout := range []time.Duration{0, time.Millisecond} {
		if n, err := e.Read(got, timeout); n != 0 || err != nil {
			t.Fatalf("an empty queue gave %d edges (%v)", n, err)
		}
	}
	succeed(t, binary.Write(kernel, binary.NativeEndian, []uapi.LineEvent{
		{Timestamp: 10, ID: uapi.LineEventRisingEdge, Offset: 4, Seqno: 1},
		{Timestamp: 20, ID: uapi.LineEventFallingEdge, Offset: 9, Seqno: 3},
		{Timestamp: 30, ID: uapi.LineEventRisingEdge, Offset: 9, Seqno: 4},
	}))
	want := []drivers.Edge{{Pin: 1, Rising: true, At: 10}, {At: 20, Lost: true}, {Rising: true, At: 30}}
	if n, err := e.Read(got, 0); err != nil || !slices.Equal(got[:n], want) {
		t.Errorf("got %+v (%v)", got[:n], err)
	}
	succeed(t, errors.Join(e.Close(), e.Close()))
	if _, err := e.Read(got, time.Hour); !errors.Is(err, os.ErrClosed) {
		t.Error(err)
	}
}
