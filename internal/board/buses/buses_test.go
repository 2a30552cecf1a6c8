package buses

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/gpio/gpioreg"
	"periph.io/x/conn/v3/i2c"
	"periph.io/x/conn/v3/i2c/i2ctest"

	"github.com/cognet-robot/cognet/drivers"
)

func newPTY(t *testing.T) string {
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer slave.Close()
	t.Cleanup(func() { master.Close() })
	return slave.Name()
}

func mustOpen(t *testing.T, path string) drivers.Port {
	t.Helper()
	p, err := New().Serial(path, 115200)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return p
}

func touch(t *testing.T, path string) string {
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}

func TestNoChildInheritsAnOpenPort(t *testing.T) {
	path := newPTY(t)
	mustOpen(t, path)
	checkChild(t, path)
}

func checkChild(t *testing.T, path string) {
	if held, err := exec.Command("ls", "-l", "/proc/self/fd/").Output(); err != nil || strings.Contains(string(held), path+"\n") {
		t.Errorf("%v: the child holds %s", err, held)
	}
}

func TestNoChildInheritsAPortEvenWhileItIsBeingOpened(t *testing.T) {
	path, done := newPTY(t), make(chan struct{})
	go func() {
		defer close(done)
		for range 20 {
			checkChild(t, path)
		}
	}()
	for {
		p, err := New().Serial(path, 115200)
		if err != nil {
			t.Error(err)
			<-done
			return
		}
		p.Close()
		select {
		case <-done:
			return
		default:
		}
	}
}

func TestABusyPortNamesItsHolderAndKeepsItsSettings(t *testing.T) {
	path := newPTY(t)
	first := mustOpen(t, path)
	_, err := New().Serial(path, 9600)
	wantError(t, err, fmt.Sprintf("in use by buses.test (pid %d)", os.Getpid()))
	if settings, err := unix.IoctlGetTermios(first.(*port).fd, unix.TCGETS); err != nil || settings.Cflag&unix.CBAUD != unix.B115200 {
		t.Fatalf("%+v, %v", settings, err)
	}
	first.Close()
	mustOpen(t, path)
}

func TestAWriteThatNobodyReadsFails(t *testing.T) {
	p := mustOpen(t, newPTY(t))
	if _, err := p.Write(make([]byte, 1<<20)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatal(err)
	}
	p.Close()
	if _, err := p.Write([]byte{1}); !errors.Is(err, os.ErrClosed) {
		t.Fatal(err)
	}
}

func TestAWrongPathListsThePortsPresent(t *testing.T) {
	b := &board{dev: t.TempDir()}
	_, err := b.Serial(b.dev+"/ttyACM0", 9600)
	wantError(t, err, "does not exist (no serial ports are present)")
	stable := b.dev + "/serial/by-id/usb-claw"
	if err := errors.Join(os.MkdirAll(filepath.Dir(stable), 0o700), os.Symlink(touch(t, b.dev+"/ttyACM1"), stable)); err != nil {
		t.Fatal(err)
	}
	_, err = b.Serial(touch(t, b.dev+"/ttyTHS1"), 9600)
	wantError(t, err, "is not a serial port (serial ports present: "+stable+", "+b.dev+"/ttyTHS1)")
}

func TestAForbiddenPortSaysWhichGroupToJoin(t *testing.T) {
	path := touch(t, filepath.Join(t.TempDir(), "ttyUSB0"))
	wantError(t, new(board).explain(path, unix.EACCES), "udev rule")
	_ = os.Chown(path, -1, 20) // root's own group would not do; anyone else's does
	if err := os.Chmod(path, 0o660); err != nil {
		t.Fatal(err)
	}
	wantError(t, new(board).explain(path, unix.EACCES), "sudo usermod -aG ")
}

func TestAnI2CBusIsFoundWhenItAppearsAndThenShared(t *testing.T) {
	b := &board{dev: t.TempDir(), openI2C: func(int) (i2c.BusCloser, error) { return &i2ctest.Playback{}, nil }}
	other := touch(t, b.dev+"/i2c-0")
	_, err := b.I2C("1")
	wantError(t, err, "i2c-1 does not exist (I2C buses present: "+other+")")
	_, err = b.I2C("")
	wantError(t, err, "give its number")
	path := touch(t, b.dev+"/i2c-1")
	first, _ := b.I2C("1")
	for _, name := range []string{"I2C1", "/dev/i2c-1"} {
		if bus, err := b.I2C(name); err != nil || bus != first {
			t.Fatalf("%s: %v", name, err)
		}
	}
	if err := os.Rename(other, path); err != nil { // the adapter is replugged
		t.Fatal(err)
	}
	if bus, err := b.I2C("1"); err != nil || bus == first {
		t.Fatalf("the old adapter is still used: %v", err)
	}
}

type line17 struct{ gpio.PinIO }

func (line17) Name() string { return "LINE17" }

func TestAPinThatTheProgramRegisteredIsFoundUnderOneNameOnly(t *testing.T) {
	if err := errors.Join(gpioreg.Register(line17{gpio.INVALID}), gpioreg.RegisterAlias("HEADER11", "LINE17")); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = gpioreg.Unregister("HEADER11"), gpioreg.Unregister("LINE17") })
	b := &board{dev: t.TempDir()}
	for range 2 { // a device that is reopened asks again
		if _, err := b.Pin("LINE17"); err != nil {
			t.Fatal(err)
		}
	}
	_, err := b.Pin("HEADER11")
	wantError(t, err, "HEADER11 is the same pin as LINE17")
}

type countedBus struct {
	i2c.Bus
	closed int
}

func (c *countedBus) Close() error {
	c.closed++
	return nil
}

func TestAnUnpluggedI2CAdapterIsClosedAtOnce(t *testing.T) {
	bus := &countedBus{}
	b := &board{dev: t.TempDir(), openI2C: func(int) (i2c.BusCloser, error) { return bus, nil }}
	path := touch(t, b.dev+"/i2c-1")
	if _, err := b.I2C("1"); err != nil || os.Remove(path) != nil {
		t.Fatal(err)
	}
	for range 2 {
		_, err := b.I2C("1")
		if wantError(t, err, "does not exist"); bus.closed != 1 {
			t.Fatalf("it was closed %d times", bus.closed)
		}
	}
}
