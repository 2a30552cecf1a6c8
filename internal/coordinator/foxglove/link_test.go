package foxglove

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"
)

const ms = time.Millisecond

func TestFreshnessCountsFromWhenThePingWasSent(t *testing.T) {
	var l link
	l.endRound(0, 100*ms)
	if l.ageOfCommands().isFresh(110 * ms) {
		t.Error("fresh before any answer")
	}
	l.answer([]byte("1"), 840*ms)
	if age := l.ageOfCommands(); !age.isFresh(850*ms) || age.isFresh(851*ms) {
		t.Errorf("%+v should be fresh until 850 ms", age)
	}
}

func TestOnlyTheAnswerToAPingCounts(t *testing.T) {
	var l link
	for i := range 3 {
		l.endRound(0, time.Duration(i+1)*time.Second)
	}
	l.answer([]byte("2"), 3*time.Second)
	for _, pong := range []string{"", "heartbeat", "0", "-1", "1", "2", "4", "99999999999999999999"} {
		if l.answer([]byte(pong), 3*time.Second); l.ageOfCommands() != (commandAge{true, 2 * time.Second}) {
			t.Fatalf("the pong %q gave %+v", pong, l.ageOfCommands())
		}
	}
}

// runLink offers a link of some length and width a small value in each round, and from picturesFrom on a picture instead.
// Of the last ten seconds, it returns how many pictures went, the longest that one took, and whether commands were always fresh.
func runLink(roundTrip, perPicture, picturesFrom time.Duration) (pictures int, longest time.Duration, fresh bool) {
	const settled, end = 10 * time.Second, 20 * time.Second
	const small, picture = 200, 60_000 // bytes
	var l link
	var answersAt []time.Duration
	var freeAt time.Duration
	fresh = true
	for now, answers := time.Duration(0), 0; now < end; now += roundInterval {
		for ; answers < len(answersAt) && answersAt[answers] <= now; answers++ {
			l.answer([]byte(strconv.Itoa(answers+1)), answersAt[answers])
		}
		bytes := 0
		if now > 0 && l.hasRoom(now) {
			bytes = small
			if now >= picturesFrom {
				bytes = picture
			}
			freeAt = max(freeAt, now) + perPicture*time.Duration(bytes)/picture
		}
		if l.endRound(bytes, now) {
			answersAt = append(answersAt, max(freeAt, now)+roundTrip)
		}
		if now >= settled {
			pictures, longest = pictures+bytes/picture, max(longest, freeAt-now)
			fresh = fresh && l.ageOfCommands().isFresh(now)
		}
	}
	return pictures, longest, fresh
}

func TestALongLinkGetsEveryRoundAndDrives(t *testing.T) {
	if values, _, fresh := runLink(600*ms, ms, 0); values != 500 || !fresh {
		t.Errorf("%d values in 10 s, and fresh is %v", values, fresh)
	}
}

func TestPicturesDoNotQueueOnANarrowLinkEvenWhenTheirPanelOpens(t *testing.T) {
	for _, roundTrip := range []time.Duration{ms, 30 * ms, 80 * ms, 100 * ms} {
		for _, perPicture := range []time.Duration{150 * ms, 200 * ms, 300 * ms} { // the last is 200 kB/s
			for _, from := range []time.Duration{0, 11 * time.Second} {
				if pictures, longest, fresh := runLink(roundTrip, perPicture, from); pictures < 20 || longest > perPicture+ms || !fresh {
					t.Errorf("%v long and %v a picture, from %v: %d went, one took %v, and fresh is %v", roundTrip, perPicture, from, pictures, longest, fresh)
				}
			}
		}
	}
}

func TestASilentClientGetsATrickleAndThenLosesItsPlace(t *testing.T) {
	var l link
	now, pings, bytes := time.Duration(0), 0, 0
	for ; !l.isDead(now); now += roundInterval {
		sent := 0
		if l.hasRoom(now) {
			sent = 1 << 10
		}
		if bytes += sent; l.endRound(sent, now) {
			pings++
		}
	}
	if now != longestSilence+roundInterval || pings != maxPings || bytes != trickleBytes {
		t.Errorf("it was kept for %v, and sent %d pings and %d bytes", now, pings, bytes)
	}
}

func TestRefusalsAreToldAtALimitedRate(t *testing.T) {
	r := newRefusals()
	tell := func(now time.Duration, reasons ...string) []string {
		for _, reason := range reasons {
			r.add(errors.New(reason))
		}
		return r.take(now)
	}
	got := [][]string{tell(0, "a", "a", "b"), tell(999*ms, "a", "c"), tell(time.Second, "a", "c")}
	if fmt.Sprint(got) != "[[a b] [c] [a]]" {
		t.Errorf("told %v", got)
	}
	var flood []string
	for i := range 1000 {
		flood = append(flood, strconv.Itoa(i))
	}
	if told := slices.Concat(tell(time.Minute, flood...), tell(time.Minute+999*ms, "more")); len(told) != maxStatuses {
		t.Errorf("told %v within a second", told)
	}
}
