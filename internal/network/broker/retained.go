package broker

import "iter"

// retainedStore holds each topic's retained message. The robot's own do not
// count towards its limits, so that its status is never the one left out.
type retainedStore struct {
	topics map[string]retainedMessage
	count  int
	bytes  int
}

type retainedMessage struct {
	*message
	counted bool
}

// put replaces a topic's message, or with an empty one clears it. If there is
// no room it reports false, and the old message goes all the same.
func (r *retainedStore) put(m *message, fromRobot bool) bool {
	if old := r.topics[m.topic]; old.counted {
		r.count--
		r.bytes -= old.size()
	}
	delete(r.topics, m.topic)
	if len(m.payload) == 0 {
		return true
	}
	if !fromRobot {
		if r.count == maxTopics || r.bytes+m.size() > maxRetained {
			return false
		}
		r.count++
		r.bytes += m.size()
	}
	if r.topics == nil {
		r.topics = map[string]retainedMessage{}
	}
	r.topics[m.topic] = retainedMessage{m, !fromRobot}
	return true
}

func (r *retainedStore) matching(filter string) iter.Seq[*message] {
	return func(yield func(*message) bool) {
		for topic, kept := range r.topics {
			if matches(filter, topic) && !yield(kept.message) {
				return
			}
		}
	}
}
