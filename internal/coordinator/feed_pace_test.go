package coordinator

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/input"
)

// modelLink is a link with endless buffers, on a clock of its own. The page at its end acknowledges each message at once.
type modelLink struct {
	rate  int // bytes a second
	delay time.Duration

	pace        pace
	now, freeAt time.Duration
	acksDue     []time.Duration
}

// traffic is what a link carried in each second, and the longest that a frame took to reach the page.
type traffic struct {
	frames, pictureBytes int
	longest              time.Duration
}

func (l *modelLink) carry(size int) (took time.Duration) {
	l.freeAt = max(l.freeAt, l.now) + time.Duration(size)*time.Second/time.Duration(l.rate)
	l.acksDue = append(l.acksDue, l.freeAt+2*l.delay)
	return l.freeAt + l.delay - l.now
}

// run offers frames of 2 kB, and more pictures than any link can take.
func (l *modelLink) run(seconds int) (t traffic) {
	for end := l.now + time.Duration(seconds)*time.Second; l.now < end; l.now += frameInterval {
		for ; len(l.acksDue) > 0 && l.acksDue[0] <= l.now; l.acksDue = l.acksDue[1:] {
			l.pace.acknowledge(ack{Count: l.pace.acked + 1}, l.acksDue[0])
		}
		turn := l.pace.turn(l.now)
		if turn.wait {
			continue
		}
		if turn.probe {
			l.pace.sendProbe(l.now)
			l.carry(2)
		}
		l.pace.sendFrame(l.now, turn.share)
		t = traffic{t.frames + 1, t.pictureBytes + turn.share, max(t.longest, l.carry(2000+turn.share))}
	}
	return traffic{t.frames / seconds, t.pictureBytes / seconds, t.longest}
}

func TestThePaceFitsTheLinkWhateverItWasBefore(t *testing.T) {
	const ms = time.Millisecond
	links := map[string]struct {
		rate  int
		delay time.Duration
		worst traffic
	}{
		"wide":            {10e6, ms, traffic{10, 600_000, 10 * ms}},
		"60 kB/s":         {60_000, 5 * ms, traffic{8, 15_000, 200 * ms}},
		"60 kB/s and far": {60_000, 100 * ms, traffic{8, 12_000, 300 * ms}},
		"10 kB/s":         {10_000, 5 * ms, traffic{3, 700, 450 * ms}},
		"long and wide":   {10e6, 450 * ms, traffic{10, 100_000, 460 * ms}},
		"long and narrow": {10_000, 450 * ms, traffic{2, 500, 2000 * ms}},
	}
	for was, before := range links {
		for is, after := range links {
			l := &modelLink{rate: before.rate, delay: before.delay}
			l.run(30)
			l.rate, l.delay = after.rate, after.delay
			l.run(120) // what a long, wide link held takes a minute on a narrow one, to a page that does not reconnect
			got := l.run(30)
			if got.frames < after.worst.frames || got.pictureBytes < after.worst.pictureBytes || got.longest > after.worst.longest {
				t.Errorf("%s, then %s: got %+v, want no worse than %+v", was, is, got, after.worst)
			}
		}
	}
}

func TestAPageThatFallsSilentIsSentNothingAndThenGivenUp(t *testing.T) {
	l := &modelLink{rate: 1e6, delay: time.Millisecond}
	l.run(1)
	l.delay = time.Hour
	l.run(1)
	if len(l.pace.inFlight) > 3 || l.pace.turn(l.now).silent {
		t.Errorf("after a second, %d messages are on their way, and the turn is %+v", len(l.pace.inFlight), l.pace.turn(l.now))
	}
	if !l.pace.turn(l.now + longestSilent).silent {
		t.Error("the page keeps its place")
	}
}

// No acknowledgement can hide a halt, or take the pace beyond its limits.
func FuzzAck(f *testing.F) {
	for _, seed := range []string{
		`{"ack":2,"page_ms":10.5}`, `{"ack":18446744073709551615}`, `{"ack":-1}`, `{"ack":1,"page_ms":1e999}`,
		`{"ack":1,"component":"safety/stop","value":true}`,
	} {
		f.Add([]byte(seed), uint8(3))
	}
	f.Fuzz(func(t *testing.T, text []byte, frames uint8) {
		a, ok := parseAck(text)
		if !ok {
			return
		}
		var c command
		if _ = json.Unmarshal(text, &c); input.AsksForHalt(c.Component, c.Value) {
			t.Fatal("a halt was taken for an acknowledgement")
		}
		var p pace
		for range frames {
			p.sendFrame(0, p.turn(0).share)
		}
		for range 2 {
			p.acknowledge(a, time.Second)
		}
		turn := p.turn(time.Second)
		if p.acked+uint64(len(p.inFlight)) != uint64(frames) || !slices.IsSorted([]int{leastShare, turn.share, mostShare}) {
			t.Fatalf("of %d frames %d are acknowledged and %d on their way, and the share is %d", frames, p.acked, len(p.inFlight), turn.share)
		}
		if _, err := json.Marshal(turn.echo); err != nil {
			t.Fatal(err)
		}
	})
}
