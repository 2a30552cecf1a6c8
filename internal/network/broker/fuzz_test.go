package broker

import (
	"bytes"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"
)

// script is a connection that says some bytes, and discards the answers.
type script struct {
	net.Conn
	says io.Reader
}

func (s script) Read(p []byte) (int, error)     { return s.says.Read(p) }
func (script) Write(p []byte) (int, error)      { return len(p), nil }
func (script) Close() error                     { return nil }
func (script) RemoteAddr() net.Addr             { return &net.TCPAddr{} }
func (script) SetReadDeadline(time.Time) error  { return nil }
func (script) SetWriteDeadline(time.Time) error { return nil }
func (script) ProtectIfRoom()                   {}
func (script) Exempt()                          {}

// Whatever two clients say in turn, the broker's accounts balance.
func FuzzClients(f *testing.F) {
	const (
		lasting   = "\x10\x0d\x00\x04MQTT\x04\x00\x00\x00\x00\x01a"
		withWill  = "\x10\x13\x00\x04MQTT\x04\x2e\x00\x00\x00\x01b\x00\x01t\x00\x01w"
		subscribe = "\x82\x0c\x00\x01\x00\x01#\x02\x00\x03+/t\x01"
		publish   = "\x35\x06\x00\x01t\x00\x01x"
		answers   = "\x62\x02\x00\x01\x50\x02\x00\x01\x70\x02\x00\x01\x40\x02\x00\x02\xa2\x05\x00\x02\x00\x01#\xc0\x00\xe0\x00"
	)
	f.Add([]byte(lasting+subscribe+publish), []byte(withWill+publish))
	f.Add([]byte(withWill+subscribe), []byte(lasting+subscribe+publish+answers))
	f.Add([]byte("GET / HTTP/1.1\r\n\r\n"), []byte("\x10\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		b := newBroker(Options{})
		for _, says := range [][]byte{first, second, first} {
			b.serve(script{says: bytes.NewReader(says)})
		}
		for len(b.departed) > 0 {
			b.departed[0].forget()
		}
		left := []int{len(b.clients), len(b.sessions), len(b.subscriptions.below), b.filterBytes, b.backlogBytes}
		for _, amount := range left {
			if amount != 0 {
				t.Fatalf("left over: %v", left)
			}
		}
		if !b.largePackets.TryAcquire(maxLargePackets) {
			t.Fatal("a large packet's share was not returned")
		}
	})
}

// Live and retained messages are matched in different ways, which must agree.
func FuzzFilters(f *testing.F) {
	for _, seed := range [][2]string{{"a/#", "a"}, {"+/+", "/"}, {"#", "$a"}, {"$a/+", "$a/b"}, {"a/+/#", "a"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, filter, topic string) {
		if !validFilter(filter) || checkMessage(topic, 0) != nil {
			return
		}
		var tree filterTree
		tree.add(filter, nil, 0)
		if live := len(tree.match(topic)) == 1; live != matches(filter, topic) {
			t.Fatalf("the tree says %v", live)
		}
		if tree.remove(strings.Split(filter, "/"), nil); len(tree.below) > 0 {
			t.Fatal("the filter is still there")
		}
	})
}

func FuzzPublicAddress(f *testing.F) {
	f.Add("ws://host:80/mqtt", "?token=")
	f.Add("wss://[::1]", "/")
	f.Add("tcp://host", "#")
	f.Fuzz(func(t *testing.T, address, lead string) {
		public := PublicAddress(address)
		if PublicAddress(public) != public {
			t.Fatalf("%q changes again", public)
		}
		if strings.Contains(address, "://") && strings.ContainsAny(lead, "/?#") && PublicAddress(address+lead+"one") != PublicAddress(address+lead+"two") {
			t.Fatal("the token shows")
		}
	})
}

// lateData times out once, as a socket does when the process wakes from a freeze.
type lateData struct{ reads int }

func (l *lateData) Read(p []byte) (int, error) {
	if l.reads++; l.reads == 1 {
		return 0, os.ErrDeadlineExceeded
	}
	return copy(p, "stop"), nil
}

func TestWhatWaitedOutAFreezeIsStillRead(t *testing.T) {
	reader := timedReader{conn: script{says: new(lateData)}, silence: time.Hour}
	if n, err := reader.Read(make([]byte, 4)); n != 4 {
		t.Fatal(err)
	}
}
