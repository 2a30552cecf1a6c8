//go:build guest

package kernel

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/kernel/internal/usb"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/safety"
)

// button is wired to a pin of a GPIO chip.
type button struct {
	settings   string
	press      func(on bool)
	removeChip func()
	// tellsLoss is whether periph can tell a chip that is gone from a press.
	tellsLoss bool
}

// namedLine is reached through /dev/gpiochipN, as on a Pi 5.
func namedLine(t *testing.T) button {
	registers, remove := connectGPIOCard(t)
	t.Cleanup(remove)
	removeWithPinsOpen := func() {
		output, err := board().Output("OUT0", false)
		must(t, err)
		defer output.Close()
		edges, err := board().Edges(gpio.PullNoChange, "IIN8")
		must(t, err)
		defer edges.Close()
		remove()
		if _, err := edges.Read(make([]drivers.Edge, 1), 0); err == nil || output.Set(true) == nil {
			t.Errorf("a chip that is gone still has edges or outputs (%v)", err)
		}
	}
	return button{"{pin: IIN0}", func(on bool) { registers[lowInputs] = levels(on) }, removeWithPinsOpen, true}
}

// numberedLine has no name, so periph reaches it through /sys/class/gpio.
func numberedLine(t *testing.T) button {
	var pressed atomic.Bool
	adapter := connect(t, buttonPort, usb.GPIOBoard(func() uint16 { return uint16(levels(pressed.Load())) }), "/dev/gpiochip1")
	var chips []string
	within(t, time.Second, "its entry in sysfs", func() bool {
		chips, _ = filepath.Glob("/sys/class/gpio/gpiochip*")
		return len(chips) == 2
	})
	for _, chip := range chips {
		if label, _ := os.ReadFile(chip + "/label"); strings.Contains(string(label), "gpio b") {
			return button{"{pin: GPIO" + strings.TrimPrefix(filepath.Base(chip), "gpiochip") + ", pull: external}", pressed.Store, adapter.unplug, false}
		}
	}
	t.Fatalf("port B is not among %v", chips)
	return button{}
}

// levels are those of a chip's first eight lines, with the button on the first.
func levels(pressed bool) byte {
	if pressed {
		return 0xFE
	}
	return 0x01
}

func TestTheButtonStopsTheWheels(t *testing.T) {
	for _, chip := range []struct {
		name string
		wire func(*testing.T) button
	}{{"gpiochip", namedLine}, {"sysfs", numberedLine}} {
		t.Run(chip.name, func(t *testing.T) {
			b, button := connectBase(t), chip.wire(t)
			button.press(false)
			r := runBase(t, "buttons.button="+button.settings)
			b.drive(r, lasting)
			button.press(true)
			within(t, 100*time.Millisecond, "a stop on a press", b.undriven)
			button.press(false)
			b.staysUndriven()
			if status := last[safety.Status](r, "self/safety/status"); !status.Latched {
				t.Errorf("the stop did not latch: %+v", status)
			}

			r.Send(topics+"self/safety/stop/set", `{"engaged":false}`)
			b.drive(r, lasting)
			button.removeChip()
			within(t, 600*time.Millisecond, "a stop when the chip is gone", b.undriven) // a read may hang, and is stale after 500 ms
			if button.tellsLoss {
				r.becomes("button", device.Lost, time.Second)
			}
		})
	}
}
