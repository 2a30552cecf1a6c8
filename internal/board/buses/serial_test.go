package buses

import (
	"bytes"
	"errors"
	"io"
	"os"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/drivers"
)

// openWithDevice opens a port that another program left with these flags added.
func openWithDevice(t *testing.T, baud int, cflags uint32) (p drivers.Port, device *os.File) {
	device, terminal, err := pty.Open()
	succeed(t, err)
	defer terminal.Close()
	t.Cleanup(func() { device.Close() })
	settings, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
	succeed(t, err)
	settings.Cflag |= cflags
	settings.Iflag |= unix.ISTRIP | unix.IXOFF | unix.INLCR
	succeed(t, unix.IoctlSetTermios(int(terminal.Fd()), unix.TCSETS, settings))
	p, err = New().Serial(terminal.Name(), baud)
	succeed(t, err)
	t.Cleanup(func() { p.Close() })
	return p, device
}

func TestEveryBytePassesUnchangedBothWays(t *testing.T) {
	p, device := openWithDevice(t, 115200, 0)
	sent, got := make([]byte, 256), make([]byte, 256)
	for i := range sent {
		sent[i] = byte(i)
	}
	for _, ends := range [][2]io.ReadWriter{{device, p}, {p, device}} {
		_, err := ends[0].Write(sent)
		succeed(t, err)
		if _, err := io.ReadFull(ends[1], got); err != nil || !bytes.Equal(got, sent) {
			t.Fatalf("got % x (%v)", got, err)
		}
	}
}

func TestAPortIsExclusiveAnd8N1AtAnyRate(t *testing.T) {
	for _, baud := range []int{9600, 1_000_000, 250_000} {
		p, _ := openWithDevice(t, baud, unix.CSTOPB|unix.CRTSCTS|unix.HUPCL)
		settings, err := unix.IoctlGetTermios(p.(*port).fd, unix.TCGETS2)
		succeed(t, err)
		if settings.Ospeed != uint32(baud) || settings.Ispeed != uint32(baud) || settings.Cflag&^unix.CBAUD != unix.CS8|unix.CREAD|unix.CLOCAL|unix.HUPCL {
			t.Errorf("at %d baud the settings are %+v", baud, settings)
		}
		if exclusive, err := unix.IoctlGetUint32(p.(*port).fd, unix.TIOCGEXCL); err != nil || exclusive == 0 {
			t.Errorf("other programs may open the port (%v)", err)
		}
	}
	if _, err := New().Serial(newPTY(t), -1); !errors.Is(err, errors.ErrUnsupported) {
		t.Error(err)
	}
}

func TestAReadEndsAtItsTimeoutAndDiscardedInputIsGone(t *testing.T) {
	p, device := openWithDevice(t, 115200, 0)
	_, err := device.Write([]byte{1, 2})
	succeed(t, err)
	one := make([]byte, 1)
	_, err = p.Read(one)
	succeed(t, errors.Join(err, p.ResetInputBuffer()))
	for _, timeout := range []time.Duration{0, 2 * time.Millisecond} {
		succeed(t, p.SetReadTimeout(timeout))
		began := time.Now()
		if n, err := p.Read(one); n != 0 || err != nil || time.Since(began) < timeout {
			t.Errorf("with a timeout of %v it read %d bytes in %v (%v)", timeout, n, time.Since(began), err)
		}
	}
}

func TestAWaitingReadFailsWhenEitherEndCloses(t *testing.T) {
	for end := range 2 {
		p, device := openWithDevice(t, 115200, 0)
		time.AfterFunc(5*time.Millisecond, func() { []io.Closer{p, device}[end].Close() })
		if _, err := p.Read(make([]byte, 1)); err == nil || errors.Is(err, os.ErrClosed) != (end == 0) {
			t.Errorf("end %d: %v", end, err)
		}
	}
}
