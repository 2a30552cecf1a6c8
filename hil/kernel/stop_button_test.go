//go:build guest

package kernel

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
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
}

// namedLine is on a chip with edges and names, as a Pi's is.
func namedLine(t *testing.T) button {
	registers, remove := connectGPIOCard(t)
	t.Cleanup(remove)
	removeWithPinsOpen := func() {
		newer := openPins(t, "OUT0", "IIN8")
		var older func()
		onAnotherThread(func() {
			hideVersion2(t)
			older = openPins(t, "OUT1", "IIN9")
		})
		remove()
		newer()
		older()
	}
	return button{"{pin: IIN0}", func(on bool) { registers[lowInputs] = levels(on) }, removeWithPinsOpen}
}

// openPins returns a function that wants both to have failed.
func openPins(t *testing.T, outputPin, edgePin string) (wantFailed func()) {
	output, err := board().Output(outputPin, false)
	must(t, err)
	edges, err := board().Edges(gpio.PullNoChange, edgePin)
	must(t, err)
	return func() {
		defer output.Close()
		defer edges.Close()
		if _, err := edges.Read(make([]drivers.Edge, 1), 0); err == nil || output.Set(true) == nil {
			t.Errorf("a chip that is gone still has %s or %s (%v)", outputPin, edgePin, err)
		}
	}
}

// numberedLine has no name and no edges, and goes by the kernel's number for it.
func numberedLine(t *testing.T) button {
	connectGPIOCard(t) // it is gpiochip0
	var pressed atomic.Bool
	adapter := connect(t, buttonPort, usb.GPIOBoard(func() uint16 { return uint16(levels(pressed.Load())) }), "/dev/gpiochip1")
	var base string
	within(t, time.Second, "its second chip", func() bool {
		chips, _ := filepath.Glob("/sys/class/gpio/gpiochip*")
		for _, chip := range chips {
			if label, _ := os.ReadFile(chip + "/label"); strings.Contains(string(label), "gpio b") {
				base = strings.TrimPrefix(filepath.Base(chip), "gpiochip")
			}
		}
		return base != ""
	})
	return button{"{pin: GPIO" + base + ", pull: external}", pressed.Store, adapter.unplug}
}

// levels are those of a chip's first eight lines, with the button on the first.
func levels(pressed bool) byte {
	if pressed {
		return 0xFE
	}
	return 0x01
}

func TestAPressWhileTheProgramIsHeldUpStopsTheWheels(t *testing.T) {
	onBothVersions(t, func(t *testing.T) {
		b := connectBase(t)
		registers, _ := connectGPIOCard(t)
		interrupt := interrupter(t, registers)
		registers[highInputs] = levels(false) // the card's driver writes to the low inputs at each interrupt
		r := runBase(t, "buttons.button={pin: IIN8}")
		b.drive(r, lasting)
		for _, pressed := range []bool{false, true} {
			must(t, r.process.Signal(syscall.SIGSTOP))
			time.Sleep(10 * time.Millisecond)
			for _, level := range []bool{pressed, false} {
				if registers[highInputs] = levels(level); pressed {
					interrupt()
				}
				time.Sleep(20 * time.Millisecond)
			}
			must(t, r.process.Signal(syscall.SIGCONT))
			time.Sleep(300 * time.Millisecond)
			if status := last[safety.Status](r, "self/safety/status"); status.Latched != pressed {
				t.Fatalf("with a press being %v, the status is %+v", pressed, status)
			}
		}
		b.staysUndriven()
		if last[safety.Button](r, "button/safety/button").Pressed {
			t.Error("the pin is still low, so its edges were not needed")
		}
	})
}

func TestTheButtonStopsTheWheels(t *testing.T) {
	t.Run("numbered", func(t *testing.T) { onBothVersions(t, func(t *testing.T) { testButton(t, numberedLine) }) })
	t.Run("named", func(t *testing.T) { testButton(t, namedLine) })
}

func testButton(t *testing.T, wire func(*testing.T) button) {
	b, button := connectBase(t), wire(t)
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
	r.becomes("button", device.Lost, time.Second)
}
