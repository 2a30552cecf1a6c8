package robot

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/board/buses"
)

// fakeSystemd listens as systemd does, and tells robots of this test where.
func fakeSystemd(t *testing.T) *net.UnixConn {
	t.Helper()
	folder, err := os.MkdirTemp("", "notify") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(folder) })
	address := &net.UnixAddr{Net: "unixgram", Name: filepath.Join(folder, "socket")}
	conn, err := net.ListenUnixgram("unixgram", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	t.Setenv("NOTIFY_SOCKET", address.Name)
	t.Setenv("WATCHDOG_USEC", "20000")
	return conn
}

func nextNotice(t *testing.T, systemd *net.UnixConn) string {
	t.Helper()
	buffer := make([]byte, 4096)
	_ = systemd.SetReadDeadline(time.Now().Add(time.Minute))
	n, err := systemd.Read(buffer)
	if err != nil {
		t.Fatal(err)
	}
	return string(buffer[:n])
}

func awaitNotice(t *testing.T, systemd *net.UnixConn, text string) string {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; {
		notice := nextNotice(t, systemd)
		if strings.Contains(notice, text) {
			return notice
		}
		if time.Now().After(deadline) {
			t.Fatalf("systemd never heard %q; the last was %q", text, notice)
		}
	}
}

// startService runs a robot whose motor controller is not plugged in.
func startService(t *testing.T, beforeRun func(system string)) *Robot {
	t.Helper()
	config, err := Parse("robot.yaml", []byte(`
motors: {base: {protocol: roboclaw, port: `+filepath.Join(t.TempDir(), "absent")+`, joints: {left: {id: 1, counts_per_turn: 100}}}}
mqtt: {broker: off}
api: {listen: off}
record: {enabled: false}
`), Extensions{})
	if err != nil {
		t.Fatal(err)
	}
	r, err := New(config, Options{Buses: buses.New(), StateDir: t.TempDir(), BeforeRun: beforeRun})
	if err == nil {
		err = r.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Stop() })
	return r
}

func TestTheWatchdogIsFedOnlyWhileTicksComplete(t *testing.T) {
	systemd := fakeSystemd(t)
	var hang sync.Mutex
	r := startService(t, func(system string) {
		if system == "control/guard" {
			hang.Lock()
			defer hang.Unlock()
		}
	})
	if notice, want := awaitNotice(t, systemd, "WATCHDOG"), "WATCHDOG=1\nSTATUS=running; not working: base\nREADY=1"; notice != want {
		t.Fatalf("the first tick gave %q, want %q", notice, want)
	}

	hang.Lock()
	release := sync.OnceFunc(hang.Unlock)
	defer release()
	awaitNotice(t, systemd, "STATUS=hung in control/guard")
	for range 10 {
		if notice := nextNotice(t, systemd); strings.Contains(notice, "WATCHDOG") {
			t.Fatalf("a hung robot sent %q", notice)
		}
	}
	release()
	awaitNotice(t, systemd, "WATCHDOG=1")

	go func() { _ = r.Stop() }()
	awaitNotice(t, systemd, "STOPPING=1")
}

func TestTheStatusNamesAFailingSystemWhileItFails(t *testing.T) {
	systemd := fakeSystemd(t)
	var mended atomic.Bool
	startService(t, func(system string) {
		if system == "control/guard" && !mended.Load() {
			panic("broken")
		}
	})
	awaitNotice(t, systemd, "; failing: control/guard")
	mended.Store(true)
	awaitNotice(t, systemd, "WATCHDOG=1")
	for deadline := time.Now().Add(time.Minute); strings.Contains(nextNotice(t, systemd), "failing"); {
		if time.Now().After(deadline) {
			t.Fatal("the status still names the system")
		}
	}
}

// fillQueue sends messages until a new sender finds no room.
func fillQueue(t *testing.T, systemd *net.UnixConn) {
	for full := false; !full; {
		conn, err := net.Dial("unixgram", systemd.LocalAddr().String())
		if err != nil {
			t.Fatal(err)
		}
		_ = conn.SetWriteDeadline(time.Now().Add(time.Second))
		_, err = conn.Write([]byte("STATUS=filling the queue"))
		full = err != nil
		conn.Close()
	}
}

func TestASystemdThatReadsNothingHoldsUpNeitherTicksNorShutdown(t *testing.T) {
	systemd := fakeSystemd(t)
	fillQueue(t, systemd)
	var ticks atomic.Int32
	enough := make(chan struct{})
	r := startService(t, func(system string) {
		if system == "control/guard" && ticks.Add(1) == 10 {
			close(enough)
		}
	})
	<-enough
	if err := r.Stop(); err != nil {
		t.Fatal(err)
	}
}
