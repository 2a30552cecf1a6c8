//go:build guest

package kernel

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/warthog618/go-gpiocdev/uapi"
	"golang.org/x/sys/unix"
	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
)

// The registers of a PCI-IDIO-16.
const (
	lowOutputs      = 0 // OUT0 to OUT7
	lowInputs       = 1 // IIN0 to IIN7
	highInputs      = 5 // IIN8 to IIN15
	interruptStatus = 6
)

// connectGPIOCard makes a GPIO chip with named lines. Debian's kernel has no
// gpio-sim, so the driver of a PCI-IDIO-16 is bound to a card that has plain
// memory where that one has its registers.
//
// On Linux 6.1 it can be bound only once: a second time it reports no edges, or
// crashes the kernel. So only the button's test removes it, and that test's file
// comes last in the alphabet.
func connectGPIOCard(t *testing.T) (registers []byte, remove func()) {
	const card, driver = "0000:00:05.0", "/sys/bus/pci/drivers/pci-idio-16/"
	if _, err := os.Stat(driver + card); err != nil {
		must(t, os.WriteFile("/sys/bus/pci/devices/"+card+"/driver_override", []byte("pci-idio-16"), 0))
		must(t, os.WriteFile(driver+"bind", []byte(card), 0))
	}
	memory, err := os.OpenFile("/sys/bus/pci/devices/"+card+"/resource2", os.O_RDWR, 0)
	must(t, err)
	defer memory.Close()
	registers, err = unix.Mmap(int(memory.Fd()), 0, os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	must(t, err)
	return registers, sync.OnceFunc(func() { must(t, os.WriteFile(driver+"unbind", []byte(card), 0)) })
}

// interrupter returns a function that makes the GPIO card report an edge on each
// watched line. Memory raises no interrupt, so it sends a byte through a serial
// card that shares the GPIO card's.
func interrupter(t *testing.T, registers []byte) func() {
	ports, _ := filepath.Glob("/sys/bus/pci/devices/0000:00:09.0/tty/*")
	if len(ports) != 1 {
		t.Fatalf("the serial card has the ports %v", ports)
	}
	port, err := os.OpenFile("/dev/"+filepath.Base(ports[0]), os.O_WRONLY|unix.O_NOCTTY, 0)
	must(t, err)
	t.Cleanup(func() { port.Close() })
	return func() {
		registers[interruptStatus] = 7
		_, err := port.Write([]byte{0})
		must(t, err)
		time.Sleep(200 * time.Microsecond) // for the kernel's thread, which reads the level
		registers[interruptStatus] = 0
	}
}

func TestAnOutputPinIsDrivenAndOutlastsItsDriver(t *testing.T) { onBothVersions(t, testOutput) }

func testOutput(t *testing.T) {
	registers, _ := connectGPIOCard(t)
	registers[lowOutputs] = 0
	want := func(levels byte) {
		t.Helper()
		if registers[lowOutputs] != levels {
			t.Fatalf("the outputs are %08b, and should be %08b", registers[lowOutputs], levels)
		}
	}
	pin, err := board().Output("OUT2", true)
	must(t, err)
	want(0b100)
	must(t, pin.Set(false))
	want(0)
	must(t, pin.Set(true))
	must(t, pin.Close())
	want(0b100)

	pin, err = board().Output("gpiochip0:2", false)
	must(t, err)
	defer pin.Close()
	want(0)
}

func TestEdgesAreStampedQueuedAndCounted(t *testing.T) { onBothVersions(t, testEdges) }

func testEdges(t *testing.T) {
	registers, _ := connectGPIOCard(t)
	interrupt := interrupter(t, registers)
	registers[highInputs] = 0
	edges, err := board().Edges(gpio.PullNoChange, "IIN8")
	must(t, err)
	defer edges.Close()
	got := make([]drivers.Edge, 2*drivers.EdgeQueue)
	read := func() []drivers.Edge {
		t.Helper()
		n, err := edges.Read(got, 50*time.Millisecond)
		must(t, err)
		return got[:n]
	}
	if early := read(); len(early) > 0 {
		t.Fatalf("there are edges before any change: %+v", early)
	}

	for _, level := range []byte{1, 0} {
		registers[highInputs] = level
		interrupt()
		if high, err := edges.High(0); err != nil || high != (level == 1) {
			t.Errorf("the level %d reads as %v (%v)", level, high, err)
		}
		time.Sleep(100 * time.Millisecond)
	}
	pulse := read()
	if len(pulse) != 2 || !pulse[0].Rising || pulse[1].Rising || pulse[0].Lost || pulse[1].Lost {
		t.Fatalf("the pulse is %+v", pulse)
	}
	near(t, "the pulse's length", (pulse[1].At - pulse[0].At).Seconds(), 0.1, 0.005)

	for range drivers.EdgeQueue + 10 {
		registers[highInputs] ^= 1
		interrupt()
	}
	if flood := read(); len(flood) != drivers.EdgeQueue || !flood[0].Lost || flood[1].Lost {
		t.Errorf("a flood left %d edges, from %+v", len(flood), got[:2])
	}
}

func TestAPullIsAskedOfTheKernel(t *testing.T) {
	onBothVersions(t, func(t *testing.T) {
		connectGPIOCard(t)
		chip, err := os.Open("/dev/gpiochip0")
		must(t, err)
		defer chip.Close()
		for pull, want := range map[gpio.Pull]uapi.LineFlag{
			gpio.PullDown: uapi.LineFlagBiasPullDown, gpio.PullUp: uapi.LineFlagBiasPullUp, gpio.Float: uapi.LineFlagBiasDisabled, gpio.PullNoChange: 0,
		} {
			edges, err := board().Edges(pull, "IIN8")
			must(t, err)
			var info uapi.LineInfo
			onAnotherThread(func() { info, err = uapi.GetLineInfo(chip.Fd(), 24) })
			must(t, errors.Join(err, edges.Close()))
			if !info.Flags.IsUsed() || info.Flags&uapi.LineFlagBiasMask != want {
				t.Errorf("for %v the line has the flags %#x", pull, info.Flags)
			}
		}
	})
}
