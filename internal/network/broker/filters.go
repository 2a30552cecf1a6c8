package broker

import "strings"

func validFilter(filter string) bool {
	levels := strings.Split(filter, "/")
	for i, level := range levels {
		wildcard := level == "+" || level == "#" && i == len(levels)-1
		if !wildcard && strings.ContainsAny(level, "+#") {
			return false
		}
	}
	return filter != ""
}

// hidden reports whether a topic is out of reach of a wildcard in the first level.
func hidden(topic string) bool { return strings.HasPrefix(topic, "$") }

// matches reports whether a valid filter covers a topic.
func matches(filter, topic string) bool {
	if hidden(topic) && !hidden(filter) {
		return false
	}
	for filter != "#" {
		want, filterRest, filterGoesOn := strings.Cut(filter, "/")
		level, topicRest, topicGoesOn := strings.Cut(topic, "/")
		switch {
		case want != "+" && want != level:
			return false
		case !topicGoesOn:
			return !filterGoesOn || filterRest == "#"
		case !filterGoesOn:
			return false
		}
		filter, topic = filterRest, topicRest
	}
	return true
}

// filterTree holds subscriptions by their levels, so that a message costs nothing
// for those that it does not match.
type filterTree struct {
	below    map[string]*filterTree
	sessions map[*session]byte // whose filter ends here, with its QoS
}

func (t *filterTree) add(filter string, s *session, qos byte) {
	for level := range strings.SplitSeq(filter, "/") {
		if t.below == nil {
			t.below = map[string]*filterTree{}
		}
		if t.below[level] == nil {
			t.below[strings.Clone(level)] = &filterTree{} // it may outlive this filter
		}
		t = t.below[level]
	}
	if t.sessions == nil {
		t.sessions = map[*session]byte{}
	}
	t.sessions[s] = qos
}

// remove takes the levels of a filter that was added.
func (t *filterTree) remove(levels []string, s *session) {
	if len(levels) == 0 {
		delete(t.sessions, s)
		return
	}
	next := t.below[levels[0]]
	next.remove(levels[1:], s)
	if len(next.below) == 0 && len(next.sessions) == 0 {
		delete(t.below, levels[0])
	}
}

// match returns each session that subscribes to a topic, with its highest QoS.
func (t *filterTree) match(topic string) map[*session]byte {
	found := map[*session]byte{}
	t.search(topic, !hidden(topic), found)
	return found
}

func (t *filterTree) search(topic string, wildcards bool, found map[*session]byte) {
	level, rest, goesOn := strings.Cut(topic, "/")
	branches := [2]*filterTree{t.below[level]}
	if wildcards {
		t.below["#"].collect(found)
		branches[1] = t.below["+"]
	}
	for _, next := range branches {
		switch {
		case next == nil:
		case goesOn:
			next.search(rest, true, found)
		default:
			next.collect(found)
			next.below["#"].collect(found) // a/# covers a itself
		}
	}
}

func (t *filterTree) collect(found map[*session]byte) {
	if t == nil {
		return
	}
	for s, qos := range t.sessions {
		found[s] = max(found[s], qos)
	}
}
