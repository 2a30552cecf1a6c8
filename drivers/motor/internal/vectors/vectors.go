// Package vectors lets the tests in each protocol's folder play the requests
// and replies of testdata/vectors.json.
package vectors

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

type vector struct {
	Name           string
	Request, Reply hexBytes
}

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

func load(t testing.TB, section string) (vectors []vector) {
	data, err := os.ReadFile("../testdata/vectors.json")
	var file map[string]json.RawMessage
	err = errors.Join(err, json.Unmarshal(data, &file), json.Unmarshal(file[section], &vectors))
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

// canned is a port that answers anything with one reply.
type canned struct {
	drivers.Port
	written, reply []byte
}

func (c *canned) Write(p []byte) (int, error) {
	c.written = append(c.written, p...)
	return len(p), nil
}

func (c *canned) Read(p []byte) (int, error) {
	n := copy(p, c.reply)
	c.reply = c.reply[n:]
	return n, nil
}

func (*canned) SetReadTimeout(time.Duration) error { return nil }
func (*canned) ResetInputBuffer() error            { return nil }

func cannedLink(reply []byte) (*protocol.Link, *canned) {
	port := &canned{reply: reply}
	return protocol.NewLink(port, clock.NewVirtual(), 115200, 50*time.Millisecond), port
}

// Play has the driver make one vector's exchange, and says what it should make of the reply.
type Play struct {
	Do   func(*protocol.Link) any
	Want string
}

// PlayAll checks a driver against every vector in a section, but for those that it never sends.
func PlayAll(t *testing.T, section string, plays map[string]Play, neverSent ...string) {
	for _, v := range load(t, section) {
		p, ok := plays[v.Name]
		if !ok {
			if !slices.Contains(neverSent, v.Name) {
				t.Errorf("%s is not played", v.Name)
			}
			continue
		}
		link, port := cannedLink(v.Reply)
		if got := fmt.Sprint(p.Do(link)); got != p.Want || !bytes.Equal(port.written, v.Request) {
			t.Errorf("%s: sent %x and got %s, want %x and %s", v.Name, port.written, got, v.Request, p.Want)
		}
	}
}

// Seed starts a fuzz target from the replies in a section.
func Seed(f *testing.F, section string) {
	for _, v := range load(f, section) {
		f.Add([]byte(v.Reply))
	}
}

// FuzzProbe checks that no bytes make a probe fail, panic or wait for ever.
func FuzzProbe(f *testing.F, section string, p protocol.Prober) {
	Seed(f, section)
	f.Fuzz(func(t *testing.T, received []byte) {
		link, _ := cannedLink(received)
		if _, err := p.Probe(link); err != nil {
			t.Fatal(err)
		}
	})
}
