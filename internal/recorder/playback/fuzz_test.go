package playback

import (
	"bytes"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

type handClock struct{ now time.Duration }

func (c *handClock) Now() time.Duration    { return c.now }
func (c *handClock) Sleep(d time.Duration) { c.now += d }

// A capture comes from a stranger, so its entries may be in any order.
func FuzzPlayer(f *testing.F) {
	f.Add([]byte(`{"op":"connect"}
{"op":"open","bus":"serial","name":"a"}
{"op":"earlier","count":3}
{"op":"command","command":{}}
{"op":"write","time_ns":5,"poll_ns":4,"bus":"serial","name":"a","sent":"01"}
{"op":"read","time_ns":6,"bus":"serial","name":"a","got":"020304","error":"x"}
{"op":"gap"}
{"op":"disconnect","time_ns":90000}`))
	f.Fuzz(func(t *testing.T, lines []byte) {
		var entries []*wire.Entry
		for line := range bytes.Lines(lines) {
			if e, err := wire.Decode(line); err == nil {
				entries = append(entries, e)
			}
		}
		script, err := NewScript(entries)
		if err != nil {
			return
		}
		clock := &handClock{script.Start}
		p := NewPlayer(script, clock)
		p.begin(wire.Connect)
		port, err := p.Buses(nil).Serial("a", 0)
		for i := 0; i < 20 && err == nil; i++ {
			p.begin(polled)
			_, _ = port.SetReadTimeout(time.Duration(i)), port.ResetInputBuffer()
			sent, _ := port.Write([]byte{1})
			if got, _ := port.Read(make([]byte, 2)); sent < 0 || sent > 1 || got > 2 {
				t.Fatalf("wrote %d of 1 and read %d of 2", sent, got)
			}
		}
		if p.Finish(); clock.now < script.Start || clock.now > script.End {
			t.Fatalf("the clock is at %v, outside %v to %v", clock.now, script.Start, script.End)
		}
	})
}
