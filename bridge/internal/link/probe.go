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
		sent := int64(time.Since(l.opened))
		l.probed.Store(sent)
		stalled := time.AfterFunc(l.options.Timeout, func() { l.fail(errStalled) })
		token := l.clients[0].Unsubscribe(probeTopic)
		select {
		case <-token.Done():
		case <-l.Done():
		}
		stalled.Stop()
		prompt := time.Since(l.opened)-time.Duration(sent) < l.probeInterval()/2
		if l.Err() == nil && token.Error() == nil {
			l.receiving.Lock()
			l.answer = answer{sent, l.main.messages.Load(), prompt}
			l.applyAnswer()
			l.receiving.Unlock()
			l.probed.Store(0)
		}
		// After a slow answer, ProbeSoon does not shorten the pause. The broker may have been
		// frozen, and its old messages must arrive while they still count as old.
		probeNow := l.probeNow
		if !prompt {
			probeNow = nil
		}
		select {
		case <-probeNow:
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
	case l.probeNow <- struct{}{}:
	default:
	}
}

// answer is the broker's answer to a probe. The MQTT client reports it before the messages
// that arrived just ahead of it, so it counts only once those have been received.
type answer struct {
	sent  int64
	after int64 // it counts once this many messages have been received
	// prompt is false for a slow answer. That may come from a broker that was frozen, and has
	// yet to read what other clients sent it meanwhile. Those messages are known to have been
	// passed on only at the next answer.
	prompt bool
}

func (l *Link) applyAnswer() {
	if l.answer.sent == 0 || l.received < l.answer.after {
		return
	}
	l.earliestLeft = l.proven.Swap(l.answer.sent)
	if l.answer.prompt {
		l.earliestLeft = l.answer.sent
	}
	l.answer = answer{}
}

// Proven is a time by which the link is known to have worked: what was
// published before it has reached the broker, and what the broker had sent by
// then has been received.
func (l *Link) Proven() time.Time {
	// The MQTT client may send a probe ahead of a few messages that it has queued, so leave a margin.
	return l.opened.Add(time.Duration(l.proven.Load()) - l.probeInterval()/2)
}

// Late reports whether a message arriving now would be marked Late.
func (l *Link) Late() bool { return l.silence() > l.options.MaxDelay }

func (l *Link) silence() time.Duration { return time.Since(l.opened) - time.Duration(l.proven.Load()) }

// Congested reports whether the broker is slow to answer. More messages would
// only grow old in the socket's buffer, and hold up the probes.
func (l *Link) Congested() bool {
	sent := time.Duration(l.probed.Load())
	return sent != 0 && time.Since(l.opened)-sent > l.probeInterval()
}
