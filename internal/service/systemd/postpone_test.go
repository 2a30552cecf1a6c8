package systemd

import (
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestALongBuildExtendsTheStartAndFeedsNoWatchdog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notify")
	socket, err := net.ListenPacket("unixgram", path)
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	t.Setenv("NOTIFY_SOCKET", path)
	defer postpone(time.Millisecond)()
	for range 2 {
		message := make([]byte, 200)
		n, _, err := socket.ReadFrom(message)
		if text := string(message[:n]); err != nil || !strings.HasPrefix(text, "EXTEND_TIMEOUT_USEC=90000000\n") || strings.Contains(text, "=1") {
			t.Fatalf("got %q, %v", text, err)
		}
	}
}
