package foxglove

import (
	"slices"
	"strconv"
	"sync"
	"time"
)

const (
	// oldestPing is how long ago the last answered ping may have been sent, for a command to move the robot.
	oldestPing = 750 * time.Millisecond
	// longestSilence without an answer costs a client its place. It is long, since a stop may be on its way.
	longestSilence = time.Minute

	pingInterval = 100 * time.Millisecond
	maxPings     = 64 // unanswered
	// overdue is how much longer than the quickest round trip values may take before further ones wait.
	overdue = 100 * time.Millisecond

	// Values that wait still go once in trickleInterval while under trickleBytes are unanswered,
	// so that a client which ignores pings can watch a few small topics.
	trickleInterval = time.Second
	trickleBytes    = 16 << 10
)

// link learns from WebSocket pings what the protocol does not say. A ping follows the values
// that were sent before it, and its answer precedes the commands that were sent after it.
// So an answer shows that those values have arrived, and that those commands are newer than the ping.
type link struct {
	mu       sync.Mutex
	pings    []ping // unanswered, oldest first
	answers  int    // the number of the last answered ping; the first has 1
	answered ping
	pingedAt time.Duration
	heardAt  time.Duration // of the last answer, or of the connection

	quickest time.Duration // round trip
	bytes    int64         // of all values ever sent
	valuesAt time.Duration // when some were last sent
	// Further values wait while window bytes are on their way. It is twice the most that the link has carried
	// in time since it was last overdue, so a panel that opens cannot fill a narrow link with pictures.
	window int64
}

type ping struct {
	sent       time.Duration
	bytes      int64 // of all values before it
	onTheirWay int64 // those of them that were not known to have arrived
}

// commandAge is what is known of when a command was sent.
type commandAge struct {
	known bool          // a ping has been answered
	after time.Duration // when that ping was sent
}

func (a commandAge) isFresh(now time.Duration) bool { return a.known && now-a.after <= oldestPing }

// ageOfCommands holds for the commands that are read from now on.
func (l *link) ageOfCommands() commandAge {
	l.mu.Lock()
	defer l.mu.Unlock()
	return commandAge{l.answers > 0, l.answered.sent}
}

// answer takes a pong. The socket numbers its pings from 1, in decimal. Any other pong is
// ignored, since one that was not asked for may have been sent at any time.
func (l *link) answer(payload []byte, now time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	number, err := strconv.Atoi(string(payload))
	if err != nil || number <= l.answers || number > l.answers+len(l.pings) {
		return
	}
	count := number - l.answers // a client may answer only the newest
	p := l.pings[count-1]
	took := now - p.sent
	if l.answers == 0 || took < l.quickest {
		l.quickest = took
	}
	if followsValues := p.bytes > l.answered.bytes; followsValues {
		l.window = max(l.window, 2*p.onTheirWay)
		if took > l.quickest+overdue {
			l.window = 0
		}
	}
	l.pings = slices.Delete(l.pings, 0, count)
	l.answers, l.answered, l.heardAt = number, p, now
}

// hasRoom reports whether values may be sent. It keeps them out of the buffers on the way,
// where they would grow old and hold up the pings.
func (l *link) hasRoom(now time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	onTheirWay := l.bytes - l.answered.bytes
	if onTheirWay == 0 || onTheirWay < trickleBytes && now-l.valuesAt >= trickleInterval {
		return true
	}
	oldest := slices.IndexFunc(l.pings, func(p ping) bool { return p.bytes > l.answered.bytes })
	return onTheirWay < l.window && oldest >= 0 && now-l.pings[oldest].sent <= l.quickest+overdue
}

// endRound counts the bytes of values that were just sent, and reports whether a ping must follow now.
func (l *link) endRound(bytes int, now time.Duration) (sendPing bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if bytes > 0 {
		l.bytes, l.valuesAt = l.bytes+int64(bytes), now
	}
	isFirst := l.answers+len(l.pings) == 0
	if len(l.pings) == maxPings || bytes == 0 && !isFirst && now-l.pingedAt < pingInterval {
		return false
	}
	l.pings = append(l.pings, ping{now, l.bytes, l.bytes - l.answered.bytes})
	l.pingedAt = now
	return true
}

func (l *link) isDead(now time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return now-l.heardAt > longestSilence
}
