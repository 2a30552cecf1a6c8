package emulate

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/buses"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

func TestLineFaultsShapeTheReply(t *testing.T) {
	const reply = "0123456789"
	pass := func(faults LineFaults, seed uint64) (request string, soon, later []byte) {
		f := NewLineFilter(seed)
		f.SetFaults(faults)
		request = string(f.Request(0, []byte("ask")))
		f.Reply(0, []byte(reply))
		soon, later = make([]byte, 64), make([]byte, 64)
		return request, soon[:f.Take(0, soon)], later[:f.Take(time.Second, later)]
	}
	for faults, holds := range map[LineFaults]func(request, soon, later string) bool{
		{}:                   func(q, s, _ string) bool { return q == "ask" && s == reply },
		{Silent: true}:       func(q, s, l string) bool { return q+s+l == "" },
		{Mute: true}:         func(q, s, l string) bool { return q+s+l == "ask" },
		{Echo: true}:         func(_, s, _ string) bool { return s == "ask"+reply },
		{Garble: 1}:          func(q, s, _ string) bool { return q != "ask" && len(q) == 3 && s == reply },
		{Corrupt: 1}:         func(_, s, _ string) bool { return s != reply && len(s) == 10 },
		{Drop: 1}:            func(_, s, _ string) bool { return len(s) == 9 },
		{Noise: 1}:           func(_, s, _ string) bool { return len(s) > 10 && s[len(s)-10:] == reply },
		{Delay: time.Second}: func(_, s, l string) bool { return s == "" && l == reply },
		{Split: time.Second}: func(_, s, l string) bool { return s != "" && l != "" && s+l == reply },
	} {
		for seed := range uint64(20) {
			request, soon, later := pass(faults, seed)
			_, again, _ := pass(faults, seed)
			if !holds(request, string(soon), string(later)) || !bytes.Equal(soon, again) {
				t.Fatalf("%+v, seed %d: %q %q %q", faults, seed, request, soon, later)
			}
		}
	}
}

func TestAServedLineReallyGoesAwayAndComesBack(t *testing.T) {
	link := filepath.Join(t.TempDir(), "base")
	line := NewLine(clock.NewReal(), NewArduino(testMotors(1, 2)), 1)
	if err := line.ServePTY(link); err != nil {
		t.Fatal(err)
	}
	defer line.Close()
	converse := func() drivers.Port {
		port, err := buses.New().Serial(link, 57600)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { port.Close() })
		_ = port.SetReadTimeout(30 * time.Second)
		_, _ = port.Write([]byte("b\r"))
		reply := make([]byte, 16)
		if n, err := port.Read(reply); err != nil || string(reply[:n]) != "57600\r\n" {
			t.Fatalf("%q, %v", reply[:n], err)
		}
		return port
	}
	converse().Close()
	port := converse()
	line.Unplug()
	if _, err := os.Lstat(link); err == nil {
		t.Fatal("the link is still there")
	}
	if _, err := port.Read(make([]byte, 1)); err == nil {
		t.Fatal("the old port still reads")
	}
	if err := line.Replug(); err != nil {
		t.Fatal(err)
	}
	converse()
}

func TestServingNeverReplacesAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes")
	if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := NewLine(clock.NewReal(), Chain{}, 1).ServePTY(path)
	if kept, _ := os.ReadFile(path); err == nil || string(kept) != "mine" {
		t.Fatalf("%q, %v", kept, err)
	}
}
