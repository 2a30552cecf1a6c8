package buses

import (
	"testing"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/drivers"
)

func TestAnInterfaceThatIsDownSaysHowToRaiseIt(t *testing.T) {
	_, err := fakeBoard(t).CAN("can0")
	wantError(t, err, "can0 is down: run sudo ip link set can0 up")
}

func TestAFrameHasTheKernelsLayout(t *testing.T) {
	frame := drivers.CANFrame{ID: 0x1234567, Extended: true, Len: 2, Data: [8]byte{0xAA, 0xBB}}
	want := [unix.CAN_MTU]byte{0x67, 0x45, 0x23, 0x81, 2, 0, 0, 0, 0xAA, 0xBB} // on a little-endian board
	if got := encodeCAN(frame); got != want {
		t.Errorf("got % x", got)
	}
}

func FuzzDecodeCAN(f *testing.F) {
	f.Add([]byte{0xFF, 0xFF, 0xFF, 0xFF, 0xFF})
	f.Add([]byte{0x23, 0x71, 0, 0, 1, 0, 0, 0, 1, 2})
	f.Fuzz(func(t *testing.T, data []byte) {
		var raw [unix.CAN_MTU]byte
		copy(raw[:], data)
		frame := decodeCAN(raw)
		if frame.Len > 8 || frame.ID>>29 != 0 || !frame.Extended && frame.ID>>11 != 0 || decodeCAN(encodeCAN(frame)) != frame {
			t.Fatalf("% x is %+v", raw, frame)
		}
	})
}
