package buses

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/board/evdev"
)

func TestABitmapIsReadInWordsOfEitherSize(t *testing.T) {
	want := []uint16{0x130, 0x131, 0x133, 0x134, 0x136, 0x137, 0x13a, 0x13b, 0x13c, 0x13d, 0x13e} // xpad's
	for size, text := range map[int]string{64: "7cdb000000000000 0 0 0 0", 32: "7cdb0000 0 0 0 0 0 0 0 0 0"} {
		if got := setBits(text, size); !slices.Equal(got, want) {
			t.Errorf("%d bits: got %x", size, got)
		}
	}
}

func FuzzSetBits(f *testing.F) {
	f.Add("7cdb000000000000 0 0 0 0")
	f.Add("1 -1")
	f.Fuzz(func(t *testing.T, text string) {
		for _, size := range []int{32, 64} {
			if got := setBits(text, size); !slices.IsSorted(got) || len(got) > 0 && got[len(got)-1] >= mostInputCodes {
				t.Fatalf("got %v", got)
			}
		}
	})
}

func TestInputDevicesAreListedWithoutBeingOpened(t *testing.T) {
	b := &board{dev: "/no/such/folder", class: t.TempDir()}
	for name, text := range map[string]string{
		"event10/device/name": "Pad Motion Sensors", "event10/device/properties": "40", "event10/device/capabilities/msc": "20",
		"event2/device/name": "Pad", "event2/device/uniq": "a0:b1", "event2/device/id/vendor": "054c", "event2/device/capabilities/abs": "30003",
		"js0/device/name": "Pad",
	} {
		path := filepath.Join(b.class, "input", name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text+"\n"), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	want := []evdev.Device{
		{Path: b.dev + "/input/event2", Name: "Pad", Serial: "a0:b1", Vendor: 0x054c, Axes: []uint16{0, 1, 16, 17}},
		{Path: b.dev + "/input/event10", Name: "Pad Motion Sensors", Properties: []uint16{6}, Misc: []uint16{5}},
	}
	if got, err := b.InputDevices(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := b.InputEvents(want[0].Path); err == nil || !strings.Contains(err.Error(), "a container must be given") {
		t.Errorf("a node that is listed and absent gave %v", err)
	}
}

func TestAQueryMayOnlyReadAndOnlyAsMuchAsFits(t *testing.T) {
	events := &inputEvents{fd: -1, path: "event0"}
	for request, size := range map[uint32]int{0x40044590: 4, 0x80604518: 95, 0x80004518: 0} {
		if err := events.Query(request, make([]byte, size)); err == nil || !strings.Contains(err.Error(), "not one that reads") {
			t.Errorf("%#x gave %v", request, err)
		}
	}
}
