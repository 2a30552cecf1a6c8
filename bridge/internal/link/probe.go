package link

import "time"

// A broker answers in order. So once it has answered a probe, whatever arrives
// afterwards left it after that probe was sent, which bounds a message's age
// without any clock but ours. The probe is an UNSUBSCRIBE from a topic that we
// never subscribed to: it needs no permission, and no other client sees it.
const probeTopic = "cognet/probe"

func (l *Link) probeInterval() time.Duration { return min(l.options.MaxDelay/4, time.Second) }

func (l *Link) probe() {
	for {
		sent := int64(time.Since(l.born))
		l.probed.Store(sent)
		stalled := time.AfterFunc(l.options.Timeout, func() { l.fail(ErrStalled) })
		token := l.clients[0].Unsubscribe(probeTopic)
		select {
		case <-token.Done():
		case <-l.Done():
		}
		stalled.Stop()
		prompt := time.Since(l.born)-time.Duration(sent) < l.probeInterval()/2
		if l.Err() == nil && token.Error() == nil {
			l.receiving.Lock()
			l.answer = answer{sent, l.main.messages.Load(), prompt}
			l.prove()
			l.receiving.Unlock()
			l.probed.Store(0)
		}
		// After a slow answer, the whole pause lets a broker that was itself frozen
		// pass on its old messages while they still count as old.
		hurry := l.hurry
		if !prompt {
			hurry = nil
		}
		select {
		case <-hurry:
		case <-time.After(l.probeInterval()):
		case <-l.Done():
			return
		}
	}
}

// ProbeSoon asks for a probe ahead of its time, so that messages are known to be
// newer than this moment as soon as they can be. It never blocks.
func (l *Link) ProbeSoon() {
	select {
	case l.hurry <- struct{}{}:
	default:
	}
}

// answer is a probe's. The client hands it over ahead of the messages that came
// just before it, so it proves nothing until they have been received.
type answer struct {
	sent  int64
	after int64 // that many messages
	// A slow answer may come from a broker that was frozen, and has yet to read
	// what other clients sent it meanwhile. Only the next one vouches for those.
	prompt bool
}

func (l *Link) prove() {
	if l.answer.sent == 0 || l.received < l.answer.after {
		return
	}
	if l.floor = l.proven.Swap(l.answer.sent); l.answer.prompt {
		l.floor = l.answer.sent
	}
	l.answer = answer{}
}

// Proven is a time by which the link is known to have worked: what was
// published before it has reached the broker, and what the broker had sent by
// then has been received.
func (l *Link) Proven() time.Time {
	// The client lets a probe pass the few outgoing messages in its own hands.
	return l.born.Add(time.Duration(l.proven.Load()) - l.probeInterval()/2)
}

// Late reports whether a message arriving now would be marked Late.
func (l *Link) Late() bool { return l.silence() > l.options.MaxDelay }

func (l *Link) silence() time.Duration { return time.Since(l.born) - time.Duration(l.proven.Load()) }

// Congested reports whether the broker is slow to answer. More messages would
// only grow old in the socket's buffer, and hold up the probes.
func (l *Link) Congested() bool {
	sent := time.Duration(l.probed.Load())
	return sent != 0 && time.Since(l.born)-sent > l.probeInterval()
}
