package systemd

import (
	"log/slog"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

func TestEachTickFeedsTheWatchdogOnceAndAHungTickNever(t *testing.T) {
	t.Chdir(t.TempDir()) // a socket's path must be short
	socket, err := net.ListenUnixgram("unixgram", &net.UnixAddr{Name: "notify"})
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	t.Setenv("NOTIFY_SOCKET", "notify")
	t.Setenv("WATCHDOG_USEC", "20000")
	want := func(message string) {
		t.Helper()
		buffer := make([]byte, 4096)
		_ = socket.SetReadDeadline(time.Now().Add(time.Minute))
		n, err := socket.Read(buffer)
		if got := string(buffer[:n]); got != message {
			t.Fatalf("got %q (%v), want %q", got, err, message)
		}
	}

	var n Notifier
	var hungOnce atomic.Bool
	n.Start(Robot{
		Devices: []string{"imu", "base"},
		Working: func(device string) bool { return device == "imu" },
		Hung: func() string {
			if hungOnce.Swap(false) {
				return "plan"
			}
			return ""
		},
		Log: slog.New(slog.DiscardHandler),
	})
	n.Failed(&engine.Failure{System: "look"})
	n.Ticked()
	want("WATCHDOG=1\nSTATUS=running; not working: base; failing: look\nREADY=1")
	hungOnce.Store(true)
	want("STATUS=hung in plan")
	n.Ticked()
	want("WATCHDOG=1\nSTATUS=running; not working: base")
	n.Close()
	want("STOPPING=1")
}

func TestOutsideAServiceTheRobotIsNotAsked(t *testing.T) {
	t.Setenv("NOTIFY_SOCKET", "")
	var n Notifier
	n.Start(Robot{Devices: []string{"imu"}, Working: func(string) bool {
		t.Error("a device was asked about")
		return true
	}})
	n.Ticked()
	n.Close()
}
